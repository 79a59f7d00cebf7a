package hub

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// Subscription says why someone hears of a thread, if they do.
func (h *Hub) Subscription(ctx context.Context, user model.User, thread model.Thread) (s model.Subscription, err error) {
	own, err := h.db.OwnReasons(ctx, thread.ID, user.ID)
	if err != nil {
		return s, err
	}
	for _, reasons := range own {
		s.Reasons |= reasons
	}
	watched, err := h.Watching(ctx, user, thread.Repo.ID)
	if err != nil {
		return s, err
	}
	if watched.Has(thread.Kind) {
		s.Reasons |= model.Reasons(model.ReasonWatching)
	}
	s.IsUnsubscribed, err = h.db.IsUnsubscribed(ctx, thread.ID, user.ID)
	return s, err
}

// Subscribe makes someone hear of a thread, also after they unsubscribed. They
// watch it and do not take part in it, since taking part gives access.
func (h *Hub) Subscribe(ctx context.Context, user model.User, thread model.ThreadID) error {
	return h.db.Write(ctx, func(tx *db.Tx) error {
		if _, err := threadFor(ctx, tx.Queries, user, thread); err != nil {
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
func (h *Hub) Unsubscribe(ctx context.Context, user model.User, thread model.ThreadID) error {
	return h.db.Write(ctx, func(tx *db.Tx) error {
		if _, err := threadFor(ctx, tx.Queries, user, thread); err != nil {
			return err
		}
		return tx.InsertUnsubscribe(ctx, thread, user.ID)
	})
}
