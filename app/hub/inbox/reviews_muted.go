package inbox

import (
	"context"
	"slices"

	"belfry/app/model"
)

// setMutedBotsApart moves the pull requests that a bot opened to found.Muted, if the person has muted that bot or all bots.
func (s *Inboxes) setMutedBotsApart(ctx context.Context, user model.User, found model.ReviewsFound) (model.ReviewsFound, error) {
	if found.ByBots == 0 {
		return found, nil
	}
	mutes, err := s.notifier.Mutes(ctx, user)
	if err != nil {
		return found, err
	}
	mutes = slices.DeleteFunc(mutes, func(m model.Mute) bool { return m.Subject != model.MuteBots && m.Subject != model.MuteActor })
	isMuted := func(pull model.Thread) bool {
		bot, isByBot := found.Bots[pull.AuthorID]
		return isByBot && slices.ContainsFunc(mutes, func(m model.Mute) bool { return m.Covers(model.Event{Actor: bot}) })
	}
	found.Muted.Requests, found.Requests = partition(found.Requests, func(r model.RequestedReview) bool { return isMuted(r.Thread) })
	found.Muted.Changed, found.Changed = partition(found.Changed, func(p model.ChangedPull) bool { return isMuted(p.Thread) })
	found.ByBots -= found.Muted.Count()
	return found, nil
}

// partition moves what fits out of the list, in place.
func partition[T any](list []T, fits func(T) bool) (fitting, others []T) {
	others = list[:0]
	for _, item := range list {
		if fits(item) {
			fitting = append(fitting, item)
		} else {
			others = append(others, item)
		}
	}
	return fitting, others
}
