package inbox

import (
	"context"
	"fmt"
	"math"

	"belfry/app/model"
	"belfry/db"
)

// IsNewcomer tells whether someone has nothing in any part of their inbox.
func (s *Inboxes) IsNewcomer(ctx context.Context, user model.User) (bool, error) {
	has, err := s.db.HasInboxLines(ctx, user.ID)
	return !has, model.Wrap(err, "check whether user %d has inbox lines", user.ID)
}

// Checklist says which of the first steps someone has taken.
func (s *Inboxes) Checklist(ctx context.Context, user model.User) (list model.Checklist, err error) {
	settings, err := s.notifier.NotificationSettings(ctx, user)
	if err != nil {
		return list, err
	}
	list.HasHours, list.HasBrowser, list.HasDestination = settings.Schedule.IsSet(), settings.HasBrowser, len(settings.Destinations) > 0
	list.CanMail, list.CanPush = s.notifier.CanSend(model.Email), s.notifier.CanSend(model.Push)
	if list.IsWatching, err = s.db.WatchesAnything(ctx, user.ID); err != nil {
		return list, fmt.Errorf("check whether user %d watches anything: %w", user.ID, err)
	}
	repos, err := s.db.ReadableRepos(ctx, user.ID, math.MaxInt64, 1)
	if err != nil {
		return list, fmt.Errorf("list the repositories of user %d: %w", user.ID, err)
	}
	hasOthers, err := s.db.HasOtherUsers(ctx, user.ID)
	if err != nil {
		return list, fmt.Errorf("check whether other accounts exist: %w", err)
	}
	if list.HasOwnToken, err = s.db.HasOwnToken(ctx, user.ID); err != nil {
		return list, fmt.Errorf("check whether user %d has a forge token: %w", user.ID, err)
	}
	list.HasRepos, list.IsAlone = len(repos) > 0, !hasOthers
	list.Forges, err = s.forgeLinks(ctx, user)
	return list, err
}

func (s *Inboxes) forgeLinks(ctx context.Context, user model.User) ([]model.ForgeLink, error) {
	rows, err := s.db.ForgeLinks(ctx, user.ID)
	if err != nil {
		return nil, fmt.Errorf("list the forge links of user %d: %w", user.ID, err)
	}
	return model.Map(rows, func(r db.ForgeLinksRow) model.ForgeLink {
		return model.ForgeLink{Connection: model.Connection{ID: r.ID, Name: r.Name, Kind: r.Kind, URL: r.URL}, IsLinked: r.IsLinked}
	}), nil
}
