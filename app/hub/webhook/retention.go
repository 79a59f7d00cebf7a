package webhook

import (
	"context"
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/db"
)

const (
	// pruneBatch is small because deleting a delivery also deletes its attempts.
	pruneBatch = 200
	// pruneBytes ends a batch early, since deleting a relayed body takes as long as reading it.
	pruneBytes = 8 << 20
)

// PruneWebhooks deletes one batch of old data: finished deliveries that are past the retention,
// attempt counts that are too old for the chart, and replaced secrets that no longer sign.
func (e *Endpoints) PruneWebhooks(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, e.db, func(tx *db.Tx) (bool, error) {
		if more, err := pruneDeliveries(ctx, tx, tx.Now.Add(-e.cfg.LogRetention)); more || err != nil {
			return true, err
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

func pruneDeliveries(ctx context.Context, tx *db.Tx, finishedBefore model.Time) (more bool, err error) {
	rows, err := tx.OldWebhookDeliveries(ctx, finishedBefore, pruneBatch)
	if err != nil {
		return true, fmt.Errorf("list old webhook deliveries: %w", err)
	}
	var size int64
	for _, row := range rows {
		if err := tx.DeleteWebhookDelivery(ctx, row.ID); err != nil {
			return true, fmt.Errorf("prune webhook delivery %d: %w", row.ID, err)
		}
		if size += row.RelayedSize; size >= pruneBytes {
			return true, nil
		}
	}
	return len(rows) == pruneBatch, nil
}
