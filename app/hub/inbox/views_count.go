package inbox

import (
	"context"
	"fmt"
	"math"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/db"
)

// The sidebar tests only so many unread lines against the views, the newest, so that its cost does not grow with the inbox.
const maxLinesForSidebar = 500

// CountViews gives each view its number of unread lines, counted like the badge.
func (s *Inboxes) CountViews(ctx context.Context, user model.User, views ...model.View) ([]model.CountedView, error) {
	return s.countViews(ctx, user, views, math.MaxInt32)
}

// SidebarViews is CountViews for all of someone's views. In a very full inbox, some counts are only lower bounds.
func (s *Inboxes) SidebarViews(ctx context.Context, user model.User) ([]model.CountedView, error) {
	views, err := s.Views(ctx, user)
	if err != nil {
		return nil, err
	}
	return s.countViews(ctx, user, views, maxLinesForSidebar+1)
}

func (s *Inboxes) countViews(ctx context.Context, user model.User, views []model.View, mostLines int) ([]model.CountedView, error) {
	if len(views) == 0 {
		return nil, nil
	}
	filters := model.Map(views, func(view model.View) filter.Filter { return filter.Of(view.Filter) })
	counts, read, err := s.db.CountByFilter(ctx, s.inboxView(user, inBadge("")), filters, mostLines)
	if err != nil {
		return nil, fmt.Errorf("count the views of user %d: %w", user.ID, err)
	}
	counted := make([]model.CountedView, len(views))
	for i, view := range views {
		counted[i] = model.CountedView{View: view, Unread: counts[i], MayBeMore: read == mostLines}
		if counted[i].MayBeMore && db.IsCountedByPile(filters[i]) {
			if counted[i].Unread, err = s.CountInbox(ctx, user, inBadge(view.Filter)); err != nil {
				return nil, err
			}
			counted[i].MayBeMore = false
		}
	}
	return counted, nil
}
