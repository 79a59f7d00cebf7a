package jobs

import (
	"context"

	"belfry/db"
)

// Purges is the queue that removes the rows of what has been deleted, a slice at a time. It has one lane.
func Purges(database *db.DB) Queue {
	return oneLane(db.PurgeQueue, db.NextPurge, func(ctx context.Context) error {
		return database.Write(ctx, func(tx *db.Tx) error { return tx.Purge(ctx) })
	})
}
