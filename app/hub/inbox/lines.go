package inbox

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

func (s *Inboxes) inboxView(user model.User, filter model.InboxFilter) db.InboxView {
	return db.InboxView{InboxFilter: filter, UserID: user.ID, Now: s.db.Now()}
}

// Inbox lists the lines of someone's inbox that a filter picks, newest first.
func (s *Inboxes) Inbox(ctx context.Context, user model.User, filter model.InboxFilter, paging model.Paging) (model.Page[model.InboxLine], error) {
	lines, err := s.db.InboxLines(ctx, s.inboxView(user, filter), paging)
	return lines, model.Wrap(err, "list the inbox of user %d", user.ID)
}

// InboxNewest is the position of the newest line in someone's inbox. Read it before the lines,
// so that an action on everything up to that position cannot touch a line that was not shown.
func (s *Inboxes) InboxNewest(ctx context.Context, user model.User) (int64, error) {
	newest, err := s.db.NewestPosition(ctx, user.ID)
	return newest, model.Wrap(err, "read the newest inbox position of user %d", user.ID)
}

// CountInbox is the number of lines that a filter picks.
func (s *Inboxes) CountInbox(ctx context.Context, user model.User, filter model.InboxFilter) (int, error) {
	tallies, err := s.tallies(ctx, user, filter)
	return model.CountLines(tallies), err
}

func (s *Inboxes) tallies(ctx context.Context, user model.User, filter model.InboxFilter) ([]model.InboxTally, error) {
	tallies, err := s.db.InboxTallies(ctx, s.inboxView(user, filter))
	return tallies, model.Wrap(err, "count the inbox of user %d", user.ID)
}

// Arrivals counts the lines of a view that lie above a position.
func (s *Inboxes) Arrivals(ctx context.Context, user model.User, filter model.InboxFilter, after int64) ([]model.InboxTally, error) {
	filter.After = after
	return s.tallies(ctx, user, filter)
}

// Badge is the number of unread lines in someone's inbox that are neither muted nor snoozed.
func (s *Inboxes) Badge(ctx context.Context, user model.User) (int, error) {
	count, err := s.badges.Count(ctx, s.db.Queries, user.ID, s.db.Now())
	return count, model.Wrap(err, "count the badge of user %d", user.ID)
}

// inBadge picks the lines that count in the badge and fit a query.
func inBadge(query string) model.InboxFilter {
	return model.InboxFilter{Box: model.BoxInbox, Unread: true, Unmuted: true, Query: query}
}
