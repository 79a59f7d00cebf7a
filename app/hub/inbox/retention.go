package inbox

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

const (
	pruneSlice       = 500
	threadPruneSlice = 50
)

// InboxPruner is a chore that walks through the threads, some in each run, and deletes
// their old lines, notifications and events. What is unread, saved or snoozed stays,
// and so does what a delivery or its log still needs.
func (s *Inboxes) InboxPruner() func(context.Context) (more bool, err error) {
	var last model.ThreadID
	return func(ctx context.Context) (bool, error) {
		before := s.db.Now().Add(-s.cfg.HistoryRetention)
		threads, err := s.db.ThreadsWithOldEvents(ctx, int64(last), before, threadPruneSlice)
		if err != nil {
			return false, err
		}
		for _, thread := range threads {
			if more, err := s.pruneInboxes(ctx, thread, before); err != nil || more {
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

func (s *Inboxes) pruneInboxes(ctx context.Context, thread model.ThreadID, before model.Time) (more bool, err error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (bool, error) {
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
