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
		Drain: func(ctx context.Context, lane Lane) error {
			// A sync can take minutes and is done again at start, so a shutdown cuts it short.
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			go func() {
				select {
				case <-lane.Stopping:
					cancel()
				case <-ctx.Done():
				}
			}()
			if err := forges.SyncIfDue(ctx, model.ConnectionID(lane.ID)); !lane.IsStopping() {
				return err
			}
			return nil
		},
	}
}
