package hub

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

func (h *Hub) inboxView(user model.User, filter model.InboxFilter) db.InboxView {
	return db.InboxView{InboxFilter: filter, UserID: user.ID, Now: h.Now()}
}

// Inbox lists the lines of someone's inbox that a filter picks, newest first.
func (h *Hub) Inbox(ctx context.Context, user model.User, filter model.InboxFilter, paging model.Paging) (model.Page[model.InboxLine], error) {
	return h.db.InboxLines(ctx, h.inboxView(user, filter), paging)
}

// InboxNewest is the position through which someone's inbox reaches now. Ask
// for it before the lines, so that it never covers one that was not shown.
func (h *Hub) InboxNewest(ctx context.Context, user model.User) (int64, error) {
	return h.db.NewestPosition(ctx, user.ID)
}

// CountInbox is the number of lines that a filter picks.
func (h *Hub) CountInbox(ctx context.Context, user model.User, filter model.InboxFilter) (count int, err error) {
	tallies, err := h.db.InboxTallies(ctx, h.inboxView(user, filter))
	for _, tally := range tallies {
		count += tally.Lines
	}
	return count, err
}

// Badge is the number of unread lines in someone's inbox that are neither muted nor snoozed.
func (h *Hub) Badge(ctx context.Context, user model.User) (int, error) {
	return h.CountInbox(ctx, user, model.InboxFilter{Box: model.BoxInbox, Unread: true, Unmuted: true})
}

// InboxOverview is a page of lines with the counts that stand around it.
func (h *Hub) InboxOverview(ctx context.Context, user model.User, filter model.InboxFilter, paging model.Paging) (o model.InboxOverview, err error) {
	if o.Newest, err = h.InboxNewest(ctx, user); err != nil {
		return o, err
	}
	if o.Lines, err = h.Inbox(ctx, user, filter, paging); err != nil {
		return o, err
	}
	if o.Matches, err = h.db.InboxTallies(ctx, h.inboxView(user, filter)); err != nil {
		return o, err
	}
	o.InBox = o.Matches
	if whole := (model.InboxFilter{Box: filter.Box}); filter != whole {
		if o.InBox, err = h.db.InboxTallies(ctx, h.inboxView(user, whole)); err != nil {
			return o, err
		}
	}
	if o.Saved, err = h.CountInbox(ctx, user, model.InboxFilter{Box: model.BoxSaved}); err != nil {
		return o, err
	}
	o.Snoozed, err = h.CountInbox(ctx, user, model.InboxFilter{Box: model.BoxSnoozed})
	return o, err
}

// ReadThread marks read all that someone has heard of a thread, because they opened it.
func (h *Hub) ReadThread(ctx context.Context, user model.User, id model.ThreadID) (model.Thread, error) {
	return db.Writing(ctx, h.db, func(tx *db.Tx) (model.Thread, error) {
		thread, err := threadFor(ctx, tx.Queries, user, id)
		if err != nil {
			return thread, err
		}
		if err := tx.ReadNotifications(ctx, id, user.ID); err != nil {
			return thread, err
		}
		h.nudgeInboxes(tx, model.Recipient{UserID: user.ID})
		return thread, tx.ReadLine(ctx, id, user.ID)
	})
}
