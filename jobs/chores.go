package jobs

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// Chore is work that comes round by the clock, the first time at start.
type Chore struct {
	Name  string
	Every time.Duration
	// Run does one small slice, and tells whether there is more.
	Run func(ctx context.Context) (more bool, err error)
}

// Chores is the queue in which each chore is a lane.
func Chores(database *db.DB, chores ...Chore) Queue {
	dueAt := make([]atomic.Int64, len(chores))
	return Queue{
		Name:    db.ChoreQueue,
		Workers: 1,
		Due: func(_ context.Context, _ *db.Queries, now model.Time) (lanes []int64, next model.Time, _ error) {
			for lane := range chores {
				if at := model.Time(dueAt[lane].Load()); at <= now {
					lanes = append(lanes, int64(lane))
				} else {
					next = next.Earlier(at)
				}
			}
			return lanes, next, nil
		},
		NextDue: func(_ context.Context, _ *db.Queries, lane int64) (model.Time, error) {
			return model.Time(dueAt[lane].Load()), nil
		},
		Drain: func(ctx context.Context, lane Lane) error {
			chore, next := chores[lane.ID], database.Now()
			more, err := chore.Run(ctx)
			if err != nil {
				return fmt.Errorf("%s: %w", chore.Name, err)
			}
			if !more {
				next = next.Add(chore.Every)
			}
			dueAt[lane.ID].Store(int64(next))
			return nil
		},
	}
}
