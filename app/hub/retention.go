package hub

import (
	"context"
	"errors"

	"belfry/app/model"
	"belfry/db"
)

const (
	historyRowSlice    = 500
	historyThreadSlice = 50 // few, since each takes its rows along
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
		threads, err := h.db.ThreadsWithOldEvents(ctx, int64(last), before, historyThreadSlice)
		if err != nil {
			return false, err
		}
		for _, thread := range threads {
			if more, err := h.pruneInboxes(ctx, thread, before); err != nil || more {
				return more, err
			}
			last = thread
		}
		if len(threads) < historyThreadSlice {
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
			if rows, err := prune(ctx, thread, before, historyRowSlice); err != nil || rows == historyRowSlice {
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
		if checks, err := tx.PruneChecks(ctx, old, historyRowSlice); err != nil || checks == historyRowSlice {
			return true, err
		}
		ancient := tx.Now - threadRetentions*(tx.Now-old)
		repos, err := tx.PruneForgeThreads(ctx, ancient, historyThreadSlice)
		for _, repo := range repos {
			err = errors.Join(err, tx.SetRepoPruned(ctx, repo, ancient))
		}
		return len(repos) == historyThreadSlice, errors.Join(err, tx.PruneNotices(ctx, old))
	})
}

// hushIfPruned keeps a change quiet if Belfry may have announced it and forgotten that since.
func (a *applying) hushIfPruned(repo model.Repo) error {
	isPruned, err := a.tx.IsPrunedPast(a.ctx, repo.ID, a.at)
	a.isQuiet = a.isQuiet || isPruned
	return err
}
