package account

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// NewToken is an API token that was just made. Only its hash is stored, so the secret cannot be shown again.
type NewToken struct {
	ID     int64
	Secret string
}

// CreateToken makes an API token for an account.
func (s *Accounts) CreateToken(ctx context.Context, user model.User, name string) (NewToken, error) {
	name, err := input.ParseLine("name", name)
	if err != nil {
		return NewToken{}, err
	}
	secret, hash := access.NewToken("belfry_")
	return db.Writing(ctx, s.db, func(tx *db.Tx) (NewToken, error) {
		id, err := tx.InsertToken(ctx, user.ID, name, hash, tx.Now)
		return NewToken{ID: id, Secret: secret}, model.Wrap(err, "create an API token for user %d", user.ID)
	})
}

// APIToken finds one of an account's API tokens.
func (s *Accounts) APIToken(ctx context.Context, user model.User, id int64) (model.APIToken, error) {
	tokens, err := s.apiTokens(ctx, user.ID)
	if err != nil {
		return model.APIToken{}, err
	}
	if i := slices.IndexFunc(tokens, func(t model.APIToken) bool { return t.ID == id }); i >= 0 {
		return tokens[i], nil
	}
	return model.APIToken{}, model.NotFound("token")
}

func (s *Accounts) apiTokens(ctx context.Context, user model.UserID) ([]model.APIToken, error) {
	rows, err := s.db.TokensOf(ctx, user)
	return model.Map(rows, func(row db.TokensOfRow) model.APIToken { return model.APIToken(row) }), model.Wrap(err, "list the API tokens of user %d", user)
}

// RevokeToken ends one of an account's API tokens.
func (s *Accounts) RevokeToken(ctx context.Context, user model.User, id int64) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		deleted, err := tx.DeleteToken(ctx, id, user.ID)
		if err != nil {
			return fmt.Errorf("revoke API token %d: %w", id, err)
		}
		if deleted == 0 {
			return model.NotFound("token")
		}
		return nil
	})
}
