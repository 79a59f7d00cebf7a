package inbox

import (
	"context"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// Subscription says why someone hears of a thread, if they do.
func (s *Inboxes) Subscription(ctx context.Context, user model.User, thread model.Thread) (subscription model.Subscription, err error) {
	own, err := s.db.OwnReasons(ctx, thread.ID, user.ID)
	if err != nil {
		return subscription, err
	}
	for _, reasons := range own {
		subscription.Reasons |= reasons
	}
	watched, err := s.Watching(ctx, user, thread.Repo.ID)
	if err != nil {
		return subscription, err
	}
	if watched.Has(thread.Kind) {
		subscription.Reasons |= model.Reasons(model.ReasonWatching)
	}
	subscription.IsUnsubscribed, err = s.db.IsUnsubscribed(ctx, thread.ID, user.ID)
	return subscription, err
}

// Subscribe makes someone hear of a thread, also after they unsubscribed. They
// watch it and do not take part in it, since taking part gives access.
func (s *Inboxes) Subscribe(ctx context.Context, user model.User, thread model.ThreadID) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if _, err := access.ThreadFor(ctx, tx.Queries, user, thread); err != nil {
			return err
		}
		if err := tx.AddParticipant(ctx, thread, user.Person().ID, model.Reasons(model.ReasonWatching)); err != nil {
			return err
		}
		return tx.DeleteUnsubscribe(ctx, thread, user.ID)
	})
}

// Unsubscribe ends a thread's mail and push for someone. Nothing that happens
// on the thread undoes it, and what is addressed to them still reaches the inbox.
func (s *Inboxes) Unsubscribe(ctx context.Context, user model.User, thread model.ThreadID) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if _, err := access.ThreadFor(ctx, tx.Queries, user, thread); err != nil {
			return err
		}
		return tx.InsertUnsubscribe(ctx, thread, user.ID)
	})
}
