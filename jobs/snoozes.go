package jobs

import (
	"context"

	"belfry/app/hub/inbox"
	"belfry/app/model"
	"belfry/db"
)

// Snoozes is the queue that ends snoozes. It has one lane.
func Snoozes(inboxes *inbox.Inboxes) Queue {
	nextEnd := func(ctx context.Context, q *db.Queries) (model.Time, error) { return db.OrZero(q.NextSnoozeEnd(ctx)) }
	return oneLane(db.SnoozeQueue, nextEnd, inboxes.EndSnoozes)
}
