package hub

import (
	"context"

	"belfry/app/model"
)

// InboxLine is one thread in someone's inbox.
type InboxLine struct {
	model.Notification // the one that gives the sentence
	Position           model.EventID
	Count              int64
	IsUnread           bool
}

// Inbox lists the lines of someone's inbox, newest first.
func (h *Hub) Inbox(ctx context.Context, user model.User, paging model.Paging) (model.Page[InboxLine], error) {
	rows, err := h.db.InboxLines(ctx, user.ID, model.EventID(paging.Before), paging.Limit+1)
	if err != nil {
		return model.Page[InboxLine]{}, err
	}
	lines := make([]InboxLine, len(rows))
	for i, row := range rows {
		event, err := h.db.Event(ctx, row.ShownEventID)
		if err != nil {
			return model.Page[InboxLine]{}, err
		}
		to := model.Recipient{UserID: user.ID, Reason: row.Reason, IsAddressed: row.IsAddressed, Team: row.Team}
		lines[i] = InboxLine{model.Notification{Event: event, Recipient: to}, row.EventID, row.Total, row.IsUnread}
	}
	return model.NewPage(lines, paging, func(l InboxLine) int64 { return int64(l.Position) }), nil
}

// Badge is the number of unread lines in someone's inbox.
func (h *Hub) Badge(ctx context.Context, user model.User) (int, error) {
	count, err := h.db.UnreadLines(ctx, user.ID)
	return int(count), err
}
