package inbox

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/model"
)

// SetMutedBotsApart moves the pull requests that a bot opened to found.Muted, if the person has muted that bot or all bots.
func (s *Inboxes) SetMutedBotsApart(ctx context.Context, user model.User, found model.ReviewsFound) (model.ReviewsFound, error) {
	if found.ByBots == 0 {
		return found, nil
	}
	mutes, err := s.notifier.Mutes(ctx, user)
	if err != nil {
		return found, err
	}
	mutes = slices.DeleteFunc(mutes, func(m model.Mute) bool { return m.Subject != model.MuteBots && m.Subject != model.MuteActor })
	isMuted := func(pull model.Thread) (bool, error) {
		author, err := s.db.Person(ctx, pull.AuthorID)
		if err != nil {
			return false, fmt.Errorf("read the author of thread %d: %w", pull.ID, err)
		}
		return author.IsBot && slices.ContainsFunc(mutes, func(m model.Mute) bool { return m.Covers(model.Event{Actor: author}) }), nil
	}
	found.Muted.Requests, found.Requests, err = partition(found.Requests, func(r model.RequestedReview) (bool, error) { return isMuted(r.Thread) })
	if err != nil {
		return found, err
	}
	found.Muted.Changed, found.Changed, err = partition(found.Changed, func(p model.ChangedPull) (bool, error) { return isMuted(p.Thread) })
	found.ByBots -= found.Muted.Count()
	return found, err
}

func partition[T any](list []T, fits func(T) (bool, error)) (fitting, others []T, err error) {
	for _, item := range list {
		switch ok, err := fits(item); {
		case err != nil:
			return nil, nil, err
		case ok:
			fitting = append(fitting, item)
		default:
			others = append(others, item)
		}
	}
	return fitting, others, nil
}
