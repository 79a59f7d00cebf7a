package jobs

import (
	"context"
	"errors"

	"belfry/app/hub/paths"
	"belfry/app/model"
	"belfry/db"
)

const (
	// pathReadsAtOnce is how many pull requests are read from one forge at a time.
	pathReadsAtOnce = 6
	// Searches and retries get only some of those places, so that they cannot hold up an event.
	unhurriedPathReads = 2
)

// Paths is the queue that reads the paths that pull requests change. Each connection is a lane.
func Paths(reader *paths.PathReader) Queue {
	return Queue{
		Name:    db.PathQueue,
		Workers: 64, // A lane mostly waits for its forge.
		Due:     paths.DueLanes,
		NextDue: paths.LaneDue,
		Drain: func(ctx context.Context, lane Lane) error {
			run := pathRun{reader: reader, lane: lane, inFlight: map[model.ThreadID]bool{}, ended: make(chan pathRead)}
			return cutShortAtShutdown(run.drain)(ctx, lane)
		},
	}
}

// pathRun drains one connection.
type pathRun struct {
	reader    *paths.PathReader
	lane      Lane
	inFlight  map[model.ThreadID]bool
	unhurried int // of those in flight
	ended     chan pathRead
}

type pathRead struct {
	paths.Task
	err error
}

// drain starts nothing new after an error, and returns when no read is in flight.
func (r *pathRun) drain(ctx context.Context, connection int64) (err error) {
	for {
		if err == nil && !r.lane.IsStopping() {
			err = r.startReads(ctx, model.ConnectionID(connection))
		}
		if len(r.inFlight) == 0 {
			return err
		}
		select {
		case read := <-r.ended:
			delete(r.inFlight, read.Pull)
			if !read.IsUrgent {
				r.unhurried--
			}
			err = errors.Join(err, read.err)
		case <-r.lane.More:
		}
	}
}

func (r *pathRun) startReads(ctx context.Context, connection model.ConnectionID) error {
	tasks, err := r.reader.PathTasks(ctx, connection, 2*pathReadsAtOnce) // Those in flight are among them.
	for _, task := range tasks {
		if r.inFlight[task.Pull] || len(r.inFlight) == pathReadsAtOnce || !task.IsUrgent && r.unhurried == unhurriedPathReads {
			continue
		}
		if r.inFlight[task.Pull] = true; !task.IsUrgent {
			r.unhurried++
		}
		go func() {
			r.ended <- pathRead{task, guarded(func() error { return r.reader.ReadPaths(ctx, task.Pull) })}
		}()
	}
	return err
}
