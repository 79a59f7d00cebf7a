package inbox

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

const (
	pruneBatch       = 500
	threadPruneBatch = 50
)

// InboxPruner is a chore that walks through the threads, some in each run, and deletes
// their old lines, notifications and events. What is unread, saved or snoozed stays,
// and so does what a delivery or its log still needs.
func (s *Inboxes) InboxPruner() func(context.Context) (more bool, err error) {
	var last model.ThreadID
	return func(ctx context.Context) (bool, error) {
		before := s.db.Now().Add(-s.cfg.HistoryRetention)
		threads, err := s.db.ThreadsWithOldEvents(ctx, int64(last), before, threadPruneBatch)
		if err != nil {
			return false, fmt.Errorf("list the threads with old events: %w", err)
		}
		for _, thread := range threads {
			if more, err := s.pruneInboxes(ctx, thread, before); err != nil || more {
				return more, err
			}
			last = thread
		}
		if len(threads) < threadPruneBatch {
			last = 0
		}
		return last != 0, nil
	}
}

func (s *Inboxes) pruneInboxes(ctx context.Context, thread model.ThreadID, before model.Time) (more bool, err error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (bool, error) {
		for _, prune := range []func(context.Context, model.ThreadID, model.Time, int64) (int64, error){
			tx.PruneLines, tx.PruneNotifications, tx.PruneEvents,
		} {
			rows, err := prune(ctx, thread, before, pruneBatch)
			if err != nil {
				return true, fmt.Errorf("prune the history of thread %d: %w", thread, err)
			}
			if rows == pruneBatch {
				return true, nil
			}
		}
		return false, nil
	})
}
