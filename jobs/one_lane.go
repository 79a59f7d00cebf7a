package jobs

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// oneLane is a queue with a single lane. nextDue says when there is more, or none.
func oneLane(name db.Queue, nextDue func(context.Context, *db.Queries) (model.Time, error), drain func(context.Context) error) Queue {
	return Queue{
		Name:    name,
		Workers: 1,
		Due: func(ctx context.Context, q *db.Queries, now model.Time) ([]int64, model.Time, error) {
			next, err := nextDue(ctx, q)
			if err != nil {
				return nil, 0, err
			}
			if next == 0 || next > now {
				return nil, next, nil
			}
			return []int64{0}, 0, nil
		},
		NextDue: func(ctx context.Context, q *db.Queries, _ int64) (model.Time, error) { return nextDue(ctx, q) },
		Drain:   func(ctx context.Context, _ Lane) error { return drain(ctx) },
	}
}
