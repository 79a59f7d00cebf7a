package hub

import (
	"context"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// NewToken is an API token at its one showing.
type NewToken struct {
	ID     int64
	Secret string
}

// CreateToken makes an API token for an account.
func (h *Hub) CreateToken(ctx context.Context, user model.User, name string) (NewToken, error) {
	name, err := input.ParseLine("name", name)
	if err != nil {
		return NewToken{}, err
	}
	secret, hash := newToken("belfry_")
	return db.Writing(ctx, h.db, func(tx *db.Tx) (NewToken, error) {
		id, err := tx.InsertToken(ctx, user.ID, name, hash, tx.Now)
		return NewToken{ID: id, Secret: secret}, err
	})
}

// UserOfToken is who an API token belongs to.
func (h *Hub) UserOfToken(ctx context.Context, token string) (model.User, error) {
	row, err := h.db.UserByToken(ctx, hashToken(token))
	if db.Missing(err) {
		return model.User{}, model.Refuse(model.KindUnauthorized, "Authorization: the token is not valid")
	}
	return model.User(row), err
}

// Sudo is the account that an administrator asks to act as.
func (h *Hub) Sudo(ctx context.Context, admin model.User, login string) (model.User, error) {
	if !admin.IsAdmin {
		return model.User{}, model.Refuse(model.KindUnauthorized, "Sudo: only an administrator may act as someone else")
	}
	user, err := h.User(ctx, login)
	if model.KindOf(err) == model.KindNotFound {
		return user, model.NotFound("Sudo: user " + quote(login))
	}
	if user.SuspendedAt != 0 {
		return model.User{}, model.Refuse(model.KindUnauthorized, "Sudo: %s is suspended", user.Login)
	}
	return user, err
}

// RevokeToken ends one of an account's API tokens.
func (h *Hub) RevokeToken(ctx context.Context, user model.User, id int64) error {
	return h.db.Write(ctx, func(tx *db.Tx) error {
		deleted, err := tx.DeleteToken(ctx, id, user.ID)
		if err == nil && deleted == 0 {
			return model.NotFound("token")
		}
		return err
	})
}
