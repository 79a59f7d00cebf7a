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

// Erasures erases the excerpts of connections that have turned them off.
func Erasures(forges *connection.Forges) Queue {
	return oneLane(db.ErasureQueue, connection.NextErasure, forges.EraseExcerpts)
}
