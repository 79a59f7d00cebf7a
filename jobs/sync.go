package jobs

import (
	"context"

	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/db"
)

// Syncs is the queue in which each connection with an API token is a lane.
func Syncs(forges *connection.Forges) Queue {
	return Queue{
		Name:    db.ForgeQueue,
		Workers: 8,
		Due:     connection.DueSyncs,
		NextDue: connection.NextSync,
		Drain: cutShortAtShutdown(func(ctx context.Context, lane int64) error {
			return forges.SyncIfDue(ctx, model.ConnectionID(lane))
		}),
	}
}
