package webhook

import (
	"context"
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// pruneBatch is small because deleting a delivery also deletes its attempts.
const pruneBatch = 200

// PruneWebhooks deletes one batch of old data: finished deliveries that are past the retention,
// attempt counts that are too old for the chart, and replaced secrets that no longer sign.
func (e *Endpoints) PruneWebhooks(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, e.db, func(tx *db.Tx) (bool, error) {
		deliveries, err := tx.PruneWebhookDeliveries(ctx, tx.Now.Add(-e.cfg.LogRetention), pruneBatch)
		if err != nil {
			return true, fmt.Errorf("prune webhook deliveries: %w", err)
		}
		if deliveries == pruneBatch {
			return true, nil
		}
		tallies, err := tx.PruneWebhookTallies(ctx, tx.Now.Add(-(chartDays+1)*24*time.Hour), pruneBatch)
		if err != nil {
			return true, fmt.Errorf("prune webhook attempt counts: %w", err)
		}
		if tallies >= pruneBatch {
			return true, nil
		}
		return false, model.Wrap(tx.PruneReplacedSecrets(ctx, tx.Now.Add(-rotationOverlap)), "delete replaced webhook secrets")
	})
}
