package hub

import (
	"context"
	"time"

	"belfry/db"
)

// Few, since each takes its attempts along.
const webhookPruneSlice = 200

// PruneWebhooks deletes one slice of the finished deliveries that are past
// the retention, of the counts that have left the chart, and of replaced secrets.
func (h *Hub) PruneWebhooks(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, h.db, func(tx *db.Tx) (bool, error) {
		deliveries, err := tx.PruneWebhookDeliveries(ctx, tx.Now.Add(-h.cfg.LogRetention), webhookPruneSlice)
		if err != nil || deliveries == webhookPruneSlice {
			return true, err
		}
		tallies, err := tx.PruneWebhookTallies(ctx, tx.Now.Add(-(chartDays+1)*24*time.Hour), webhookPruneSlice)
		if err != nil || tallies >= webhookPruneSlice {
			return true, err
		}
		return false, tx.ForgetOldWebhookSecrets(ctx, tx.Now.Add(-rotationOverlap))
	})
}
