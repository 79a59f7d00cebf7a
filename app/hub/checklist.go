package hub

import (
	"context"
	"math"

	"belfry/app/model"
	"belfry/db"
)

// IsNewcomer tells whether someone has nothing in any part of their inbox.
func (h *Hub) IsNewcomer(ctx context.Context, user model.User) (bool, error) {
	has, err := h.db.HasInboxLines(ctx, user.ID)
	return !has, err
}

// Checklist says which of the first steps someone has taken.
func (h *Hub) Checklist(ctx context.Context, user model.User) (list model.Checklist, err error) {
	settings, err := h.NotificationSettings(ctx, user)
	if err != nil {
		return list, err
	}
	list.HasHours, list.HasBrowser = settings.Schedule.IsSet(), settings.HasBrowser
	list.CanMail, list.CanPush = h.CanSend(model.Email), h.CanSend(model.Push)
	if list.IsWatching, err = h.db.WatchesAnything(ctx, user.ID); err != nil {
		return list, err
	}
	repos, err := h.Repos(ctx, user, model.Paging{Before: math.MaxInt64, Limit: 1})
	if err != nil {
		return list, err
	}
	hasCompany, err := h.db.HasOtherUsers(ctx, user.ID)
	if err != nil {
		return list, err
	}
	list.HasRepos, list.IsAlone = len(repos.Items) > 0, !hasCompany
	list.Forges, err = h.forgeTies(ctx, user)
	return list, err
}

func (h *Hub) forgeTies(ctx context.Context, user model.User) ([]model.ForgeTie, error) {
	rows, err := h.db.ForgeTies(ctx, user.ID)
	return each(rows, func(r db.ForgeTiesRow) model.ForgeTie {
		return model.ForgeTie{Connection: model.Connection{ID: r.ID, Name: r.Name, Kind: r.Kind, URL: r.URL}, IsTied: r.IsTied}
	}), err
}
