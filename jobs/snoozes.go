package jobs

import (
	"context"

	"belfry/app/hub/inbox"
	"belfry/app/model"
	"belfry/db"
)

// Snoozes is the queue that ends snoozes. It has one lane.
func Snoozes(inboxes *inbox.Inboxes) Queue {
	return Queue{
		Name:    db.SnoozeQueue,
		Workers: 1,
		Due: func(ctx context.Context, q *db.Queries, now model.Time) ([]int64, model.Time, error) {
			next, err := db.OrZero(q.NextSnoozeEnd(ctx))
			if next == 0 || next > now {
				return nil, next, err
			}
			return []int64{0}, 0, err
		},
		NextDue: func(ctx context.Context, q *db.Queries, _ int64) (model.Time, error) {
			return db.OrZero(q.NextSnoozeEnd(ctx))
		},
		Drain: func(ctx context.Context, _ Lane) error { return inboxes.EndSnoozes(ctx) },
	}
}
