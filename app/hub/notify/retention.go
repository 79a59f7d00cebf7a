package notify

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

const pruneSlice = 500

// PruneDeliveries deletes one slice of the finished deliveries that are past
// their retention and of the mutes that have ended, and tells whether there may be more.
func (s *Notifier) PruneDeliveries(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (bool, error) {
		deliveries, err := tx.PruneDeliveries(ctx, tx.Now.Add(-s.cfg.LogRetention), pruneSlice)
		if err != nil {
			return false, fmt.Errorf("prune the delivery log: %w", err)
		}
		// A system mail gets this old only if the mail server was taken out of the configuration.
		if err := tx.PruneSystemMails(ctx, tx.Now.Add(-max(s.cfg.LogRetention, s.cfg.GiveUpAfter))); err != nil {
			return false, fmt.Errorf("prune system mail: %w", err)
		}
		mutes, err := tx.PruneMutes(ctx, tx.Now, pruneSlice)
		return max(deliveries, mutes) == pruneSlice, model.Wrap(err, "prune ended mutes")
	})
}

// PrunePushReceipts deletes some of the receipts that no retry has needed for
// as long as the log is kept, and tells whether there may be more.
func (s *Notifier) PrunePushReceipts(ctx context.Context) (bool, error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (bool, error) {
		pruned, err := tx.PrunePushReceipts(ctx, tx.Now.Add(-s.cfg.LogRetention), pruneSlice)
		return pruned >= pruneSlice, model.Wrap(err, "prune push receipts")
	})
}

// PruneDestinations deletes some of the removed destinations that the log no longer names, and tells whether there may be more.
func (s *Notifier) PruneDestinations(ctx context.Context) (bool, error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (bool, error) {
		pruned, err := tx.PruneDestinations(ctx, pruneSlice)
		return pruned >= pruneSlice, model.Wrap(err, "prune removed destinations")
	})
}

// PruneNotices deletes the notices that were dismissed long ago. They are few, so there is never more.
func (s *Notifier) PruneNotices(ctx context.Context) (more bool, err error) {
	return false, s.db.Write(ctx, func(tx *db.Tx) error {
		return model.Wrap(tx.PruneNotices(ctx, tx.Now.Add(-s.cfg.HistoryRetention)), "prune dismissed notices")
	})
}
