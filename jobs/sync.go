package jobs

import (
	"context"

	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/db"
)

// Syncs is the queue of full syncs, in which each connection with an API token is a lane.
func Syncs(forges *connection.Forges) Queue {
	return syncQueue(db.ForgeQueue, connection.FullSyncs, forges.RunFullSync)
}

// PartialSyncs has lanes of its own, so that no event waits behind a full sync.
func PartialSyncs(forges *connection.Forges) Queue {
	return syncQueue(db.PartialSyncQueue, connection.PartialSyncs, forges.RunPartialSync)
}

func syncQueue(name db.Queue, schedule connection.SyncSchedule, run func(context.Context, model.ConnectionID) error) Queue {
	return Queue{
		Name:    name,
		Workers: 8,
		Due:     schedule.Due,
		NextDue: schedule.Next,
		Drain:   cutShortAtShutdown(func(ctx context.Context, lane int64) error { return run(ctx, model.ConnectionID(lane)) }),
	}
}

// Erasures erases the excerpts of connections that have turned them off.
func Erasures(forges *connection.Forges) Queue {
	return oneLane(db.ErasureQueue, connection.NextErasure, forges.EraseExcerpts)
}
