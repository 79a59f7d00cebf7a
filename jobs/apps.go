package jobs

import (
	"context"

	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/db"
)

// AppChecks is the queue in which each connection with a GitHub App is a lane.
func AppChecks(forges *connection.Forges) Queue {
	return Queue{
		Name:    db.AppQueue,
		Workers: 2,
		Due:     connection.DueAppChecks,
		NextDue: connection.NextAppCheck,
		Drain: cutShortAtShutdown(func(ctx context.Context, lane int64) error {
			return forges.CheckAppIfDue(ctx, model.ConnectionID(lane))
		}),
	}
}
