package hub

import (
	"context"
	"errors"
	"time"

	"belfry/app/model"
	"belfry/db"
)

const (
	pruneSlice        = 500
	threadPruneSlice  = 50  // few, since each takes its rows along
	webhookPruneSlice = 200 // each takes its attempts along
	// A thread outlives its history, so that a late comment still reaches those who took part.
	threadRetentions = 2
)

// InboxPruner is a chore that walks through the threads, some in each run, and deletes
// their old lines, notifications and events. What is unread, saved or snoozed stays,
// and so does what a delivery or its log still needs.
func (h *Hub) InboxPruner() func(context.Context) (more bool, err error) {
	var last model.ThreadID
	return func(ctx context.Context) (bool, error) {
		before := h.Now().Add(-h.cfg.HistoryRetention)
		threads, err := h.db.ThreadsWithOldEvents(ctx, int64(last), before, threadPruneSlice)
		if err != nil {
			return false, err
		}
		for _, thread := range threads {
			if more, err := h.pruneInboxes(ctx, thread, before); err != nil || more {
				return more, err
			}
			last = thread
		}
		if len(threads) < threadPruneSlice {
			last = 0
		}
		return last != 0, nil
	}
}

func (h *Hub) pruneInboxes(ctx context.Context, thread model.ThreadID, before model.Time) (more bool, err error) {
	return db.Writing(ctx, h.db, func(tx *db.Tx) (bool, error) {
		for _, prune := range []func(context.Context, model.ThreadID, model.Time, int64) (int64, error){
			tx.PruneLines, tx.PruneNotifications, tx.PruneEvents,
		} {
			if rows, err := prune(ctx, thread, before, pruneSlice); err != nil || rows == pruneSlice {
				return true, err
			}
		}
		return false, nil
	})
}

// PruneThreads deletes one slice of the old check results, of the forges' threads
// that ended long ago, and the notices that were dismissed long ago.
func (h *Hub) PruneThreads(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, h.db, func(tx *db.Tx) (bool, error) {
		old := tx.Now.Add(-h.cfg.HistoryRetention)
		if checks, err := tx.PruneChecks(ctx, old, pruneSlice); err != nil || checks == pruneSlice {
			return true, err
		}
		ancient := tx.Now - threadRetentions*(tx.Now-old)
		repos, err := tx.PruneForgeThreads(ctx, ancient, threadPruneSlice)
		for _, repo := range repos {
			err = errors.Join(err, tx.SetRepoPruned(ctx, repo, ancient))
		}
		return len(repos) == threadPruneSlice, errors.Join(err, tx.PruneNotices(ctx, old))
	})
}

// PruneDeliveries deletes one slice of the finished deliveries that are past
// their retention and of the mutes that have ended, and tells whether there may be more.
func (h *Hub) PruneDeliveries(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, h.db, func(tx *db.Tx) (bool, error) {
		deliveries, err := tx.PruneDeliveries(ctx, tx.Now.Add(-h.cfg.LogRetention), pruneSlice)
		if err != nil {
			return false, err
		}
		// Only letters that have lost their mail server grow so old.
		if err := tx.PruneLetters(ctx, tx.Now.Add(-max(h.cfg.LogRetention, h.cfg.GiveUpAfter))); err != nil {
			return false, err
		}
		mutes, err := tx.PruneMutes(ctx, tx.Now, pruneSlice)
		return max(deliveries, mutes) == pruneSlice, err
	})
}

// PrunePushReceipts deletes some of the receipts that no retry has needed for
// as long as the log is kept, and tells whether there may be more.
func (h *Hub) PrunePushReceipts(ctx context.Context) (bool, error) {
	return db.Writing(ctx, h.db, func(tx *db.Tx) (bool, error) {
		pruned, err := tx.PrunePushReceipts(ctx, tx.Now.Add(-h.cfg.LogRetention), pruneSlice)
		return pruned >= pruneSlice, err
	})
}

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

// PruneCredentials deletes the sessions, links and idempotency keys that have
// expired, and tells whether there may be more.
func (h *Hub) PruneCredentials(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, h.db, func(tx *db.Tx) (bool, error) {
		keys, err := tx.PruneIdempotencyKeys(ctx, tx.Now)
		return keys > 0, errors.Join(err, tx.PruneSessions(ctx, tx.Now), tx.PruneLinks(ctx, tx.Now))
	})
}
