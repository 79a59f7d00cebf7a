package inbox

import (
	"context"
	"fmt"

	"belfry/app/filter"
	"belfry/app/hub/access"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// Subscription gives the reasons for which someone is notified about a thread, if there are any.
func (s *Inboxes) Subscription(ctx context.Context, user model.User, thread model.Thread) (subscription model.Subscription, err error) {
	own, err := s.db.OwnReasons(ctx, thread.ID, user.ID)
	if err != nil {
		return subscription, fmt.Errorf("read why user %d follows thread %d: %w", user.ID, thread.ID, err)
	}
	for _, reasons := range own {
		subscription.Reasons |= reasons
	}
	watched, err := s.Watching(ctx, user, thread.Repo.ID)
	if err != nil {
		return subscription, err
	}
	listed, err := db.OrZero(s.db.TokenThreadOf(ctx, thread.ID, user.ID))
	if err != nil {
		return subscription, fmt.Errorf("check whether the forge notifies user %d of thread %d: %w", user.ID, thread.ID, err)
	}
	subscription.IsByForge = listed.ID != 0 && subscription.Reasons == 0 && !watched.Has(thread.Kind)
	if subscription.Reasons == 0 && !watched.Has(thread.Kind) && !subscription.IsByForge {
		if subscription.FollowedBy, subscription.UnreadPathsFor, err = s.followedBy(ctx, user, thread); err != nil {
			return subscription, err
		}
	}
	if watched.Has(thread.Kind) || subscription.IsByForge || subscription.FollowedBy != "" {
		subscription.Reasons |= model.Reasons(model.ReasonWatching)
	}
	subscription.IsUnsubscribed, err = s.db.IsUnsubscribed(ctx, thread.ID, user.ID)
	return subscription, model.Wrap(err, "check whether user %d unsubscribed from thread %d", user.ID, thread.ID)
}

// followedBy is the filter of someone's first follow rule that matches a thread. A rule that
// asks about events, or about paths that are not known, counts once they have heard of the thread.
func (s *Inboxes) followedBy(ctx context.Context, user model.User, thread model.Thread) (followedBy, unreadPathsFor string, err error) {
	list, err := notify.RulesOf(ctx, s.db.Queries, user.ID)
	if err != nil || len(list) == 0 {
		return "", "", err
	}
	facts, err := s.db.Facts(ctx, thread)
	if err != nil {
		return "", "", fmt.Errorf("read the facts of thread %d: %w", thread.ID, err)
	}
	hasHeard, err := s.db.WasNotifiedOf(ctx, thread.ID, user.ID)
	if err != nil {
		return "", "", fmt.Errorf("check whether user %d was notified about thread %d: %w", user.ID, thread.ID, err)
	}
	subject := filter.Subject{Facts: facts, OldestPaths: model.PathsOutdated}.For(rules.AsFollower(user.ID, ""))
	for _, rule := range list {
		switch answer := rule.Terms.Match(&subject); {
		case !rule.Follows(thread.IsDraft):
		case answer == filter.Yes, answer == filter.Maybe && hasHeard:
			return rule.Filter, "", nil
		case answer == filter.Maybe && facts.Paths.Age == model.PathsUnread && rule.Terms.Uses(filter.Path):
			unreadPathsFor = rule.Filter
		}
	}
	return "", unreadPathsFor, nil
}

// Subscribe has someone notified about a thread, even if they unsubscribed before. Their reason
// is "watching" and not "participating", because participating would give them access to the thread.
func (s *Inboxes) Subscribe(ctx context.Context, user model.User, thread model.ThreadID) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if _, err := access.ThreadFor(ctx, tx.Queries, user, thread); err != nil {
			return err
		}
		if err := tx.AddParticipant(ctx, thread, user.Person().ID, model.Reasons(model.ReasonWatching)); err != nil {
			return fmt.Errorf("subscribe user %d to thread %d: %w", user.ID, thread, err)
		}
		return notify.SetUnsubscribed(ctx, tx, user.ID, thread, false)
	})
}

// Unsubscribe ends a thread's mail, push and chat for someone. Nothing that happens
// on the thread undoes it, and what is addressed to them still reaches the inbox.
func (s *Inboxes) Unsubscribe(ctx context.Context, user model.User, thread model.ThreadID) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if _, err := access.ThreadFor(ctx, tx.Queries, user, thread); err != nil {
			return err
		}
		return notify.SetUnsubscribed(ctx, tx, user.ID, thread, true)
	})
}
