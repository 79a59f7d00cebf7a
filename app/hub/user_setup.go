package hub

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// SetupLink makes the link that creates the first administrator. Once there
// is an account, there is no such link and the result is empty.
func (h *Hub) SetupLink(ctx context.Context) (string, error) {
	return db.Writing(ctx, h.db, func(tx *db.Tx) (string, error) {
		if inUse, err := tx.HasUsers(ctx); inUse || err != nil {
			return "", err
		}
		return h.addLink(ctx, tx, setupLink, model.User{}, linkLifetime)
	})
}

// IsSetUp tells whether there is any account.
func (h *Hub) IsSetUp(ctx context.Context) (bool, error) { return h.db.HasUsers(ctx) }

// CheckSetupLink tells whether a first-run link still works.
func (h *Hub) CheckSetupLink(ctx context.Context, token string) error {
	return h.checkSetupLink(ctx, h.db.Queries, token)
}

func (h *Hub) checkSetupLink(ctx context.Context, q *db.Queries, token string) error {
	inUse, err := q.HasUsers(ctx)
	if inUse {
		return model.Refuse(model.KindNotFound, "Belfry is already set up. Sign in instead.")
	}
	if err == nil {
		_, err = h.liveLink(ctx, q, setupLink, token)
	}
	return err
}

// SetUp creates the first administrator and signs them in. The zone in the
// input is their browser's.
func (h *Hub) SetUp(ctx context.Context, token string, in NewUser) (Session, error) {
	if err := h.CheckSetupLink(ctx, token); err != nil {
		return Session{}, err
	}
	a, err := h.parseAccount(NewUser{Login: in.Login, Email: in.Email, IsAdmin: true})
	if err != nil {
		return Session{}, err
	}
	if a.passwordHash, err = h.hashPassword(in.Password); err != nil {
		return Session{}, err
	}
	return db.Writing(ctx, h.db, func(tx *db.Tx) (Session, error) {
		if err := h.checkSetupLink(ctx, tx.Queries, token); err != nil {
			return Session{}, err
		}
		if err := tx.DeleteLinks(ctx, string(setupLink), 0); err != nil {
			return Session{}, err
		}
		user, err := addAccount(ctx, tx, a)
		if err != nil {
			return Session{}, err
		}
		return startSession(ctx, tx, user.ID, in.Timezone)
	})
}
