package webhook

import (
	"context"
	"time"

	"belfry/db"
)

const pruneSlice = 200 // each delivery takes its attempts along

// PruneWebhooks deletes one slice of the finished deliveries that are past
// the retention, of the counts that have left the chart, and of replaced secrets.
func (s *Endpoints) PruneWebhooks(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (bool, error) {
		deliveries, err := tx.PruneWebhookDeliveries(ctx, tx.Now.Add(-s.cfg.LogRetention), pruneSlice)
		if err != nil || deliveries == pruneSlice {
			return true, err
		}
		tallies, err := tx.PruneWebhookTallies(ctx, tx.Now.Add(-(chartDays+1)*24*time.Hour), pruneSlice)
		if err != nil || tallies >= pruneSlice {
			return true, err
		}
		return false, tx.ForgetOldWebhookSecrets(ctx, tx.Now.Add(-rotationOverlap))
	})
}
