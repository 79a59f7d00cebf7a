package inbox

import (
	"context"
	"fmt"
	"math"
	"slices"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// ReadThread marks someone's line and notifications for a thread as read, because they opened it.
func (s *Inboxes) ReadThread(ctx context.Context, user model.User, id model.ThreadID) (model.Thread, error) {
	return s.ReadShown(ctx, user, id, math.MaxInt64)
}

// ReadShown is ReadThread for a line that was shown up to an event. One that has had news since stays as it is.
func (s *Inboxes) ReadShown(ctx context.Context, user model.User, id model.ThreadID, last model.EventID) (model.Thread, error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (model.Thread, error) {
		thread, err := access.ThreadFor(ctx, tx.Queries, user, id)
		if err != nil {
			return thread, err
		}
		if news, err := tx.CountNotificationsAfter(ctx, id, user.ID, last); err != nil || news > 0 {
			return thread, model.Wrap(err, "count the news of thread %d for user %d", id, user.ID)
		}
		if err := tx.ReadNotifications(ctx, id, user.ID); err != nil {
			return thread, fmt.Errorf("mark the notifications of thread %d read for user %d: %w", id, user.ID, err)
		}
		s.live.NudgeInboxes(tx, model.Recipient{UserID: user.ID})
		wasUnread, err := tx.ReadLine(ctx, id, user.ID)
		if err != nil || wasUnread == 0 {
			return thread, model.Wrap(err, "mark the line of thread %d read for user %d", id, user.ID)
		}
		return thread, access.MarkOnForge(ctx, tx, user.ID, model.MarkedRead, id)
	})
}

// OpenLine reads someone's line for the reading pane, and changes nothing. If all of it is read, the event from counts as the first unread.
func (s *Inboxes) OpenLine(ctx context.Context, user model.User, id model.ThreadID, from model.EventID) (line model.OpenLine, err error) {
	q := s.db.Queries
	if line.Thread, err = access.ThreadFor(ctx, q, user, id); err != nil {
		return line, err
	}
	row, err := db.OrZero(q.LineOf(ctx, id, user.ID))
	if err != nil {
		return line, fmt.Errorf("read the line of thread %d for user %d: %w", id, user.ID, err)
	}
	first, err := db.OrZero(q.FirstUnread(ctx, id, user.ID, from))
	line.Box, line.IsSaved, line.LastEvent, line.FirstUnread = model.Box(row.Box), row.IsSaved, row.EventID, first.Event.Model(line.Thread, model.Person{})
	return line, model.Wrap(err, "find what user %d has not read of thread %d", user.ID, id)
}

// PaneNews answers the poll of an open reading pane. It counts only what is news to the reader, so not their own reply.
func (s *Inboxes) PaneNews(ctx context.Context, user model.User, shown model.PaneVersion) (news model.PaneNews, err error) {
	thread, err := s.access.ThreadByID(ctx, user, shown.Thread)
	if model.KindOf(err) == model.KindNotFound {
		return model.PaneNews{IsGone: true}, nil
	}
	if err != nil {
		return news, err
	}
	news.HasNewHead = thread.Kind == model.Pull && !slices.Contains(shown.Heads, thread.HeadSHA)
	news.Notifications, err = s.db.CountNotificationsAfter(ctx, thread.ID, user.ID, shown.LastEvent)
	return news, model.Wrap(err, "count the news of thread %d for user %d", thread.ID, user.ID)
}
