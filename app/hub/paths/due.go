package paths

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// Task is a pull request whose paths are due to be read.
type Task struct {
	Pull model.ThreadID
	// IsUrgent says that something waits for them, and that no try has failed yet.
	IsUrgent bool
}

// PathTasks lists at most so many of a connection's due reads, in the order in which to make them.
func (s *PathReader) PathTasks(ctx context.Context, connection model.ConnectionID, most int) ([]Task, error) {
	rows, err := s.db.DuePathReads(ctx, connection, s.db.Now(), int64(most))
	return model.Map(rows, func(row db.DuePathReadsRow) Task {
		return Task{Pull: row.ThreadID, IsUrgent: row.IsAwaited && row.Failures == 0}
	}), model.Wrap(err, "list the paths to read on connection %d", connection)
}

// DueLanes lists the connections that have paths to read now, and says when the next read after now is due.
func DueLanes(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error) {
	connections, err := q.PathLanes(ctx)
	if err != nil {
		return nil, 0, fmt.Errorf("list the connections with paths to read: %w", err)
	}
	for _, c := range connections {
		at, err := nextRead(ctx, q, c, 0)
		if at != 0 && at <= now { // A slow read may keep the lane running past its next one.
			lanes = append(lanes, int64(c))
			at, err = nextRead(ctx, q, c, now)
		}
		if err != nil {
			return nil, 0, err
		}
		next = next.Earlier(at)
	}
	return lanes, next, nil
}

// LaneDue is when a connection next has paths to read, or zero.
func LaneDue(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
	return nextRead(ctx, q, model.ConnectionID(lane), 0)
}

func nextRead(ctx context.Context, q *db.Queries, connection model.ConnectionID, after model.Time) (model.Time, error) {
	at, err := q.NextPathRead(ctx, connection, int64(after))
	return model.Time(at), model.Wrap(err, "find the next paths to read on connection %d", connection)
}
