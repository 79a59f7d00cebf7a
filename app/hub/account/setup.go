package account

import (
	"context"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// SetupLink makes the link that creates the first administrator. Once there
// is an account, there is no such link and the result is empty.
func (s *Accounts) SetupLink(ctx context.Context) (string, error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (string, error) {
		inUse, err := hasUsers(ctx, tx.Queries)
		if err != nil {
			return "", err
		}
		if inUse {
			return "", nil
		}
		return s.addLink(ctx, tx, setupLink, model.User{}, linkLifetime)
	})
}

// IsSetUp tells whether there is any account.
func (s *Accounts) IsSetUp(ctx context.Context) (bool, error) { return hasUsers(ctx, s.db.Queries) }

func hasUsers(ctx context.Context, q *db.Queries) (bool, error) {
	has, err := q.HasUsers(ctx)
	return has, model.Wrap(err, "check whether any account exists")
}

// CheckSetupLink tells whether a first-run link still works.
func (s *Accounts) CheckSetupLink(ctx context.Context, token string) error {
	return s.checkSetupLink(ctx, s.db.Queries, token)
}

func (s *Accounts) checkSetupLink(ctx context.Context, q *db.Queries, token string) error {
	inUse, err := hasUsers(ctx, q)
	if err != nil {
		return err
	}
	if inUse {
		return model.Refuse(model.KindNotFound, "Belfry is already set up. Sign in instead.")
	}
	_, err = s.validLink(ctx, q, setupLink, token)
	return err
}

// SetUp creates the first administrator and signs them in. The zone in the
// input is their browser's.
func (s *Accounts) SetUp(ctx context.Context, token string, in NewUser) (access.Session, error) {
	if err := s.CheckSetupLink(ctx, token); err != nil {
		return access.Session{}, err
	}
	a, err := s.parseAccount(NewUser{Login: in.Login, Email: in.Email, IsAdmin: true})
	if err != nil {
		return access.Session{}, err
	}
	if a.passwordHash, err = s.hashPassword(in.Password); err != nil {
		return access.Session{}, err
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (access.Session, error) {
		if err := s.checkSetupLink(ctx, tx.Queries, token); err != nil {
			return access.Session{}, err
		}
		if err := tx.DeleteLinks(ctx, string(setupLink), 0); err != nil {
			return access.Session{}, fmt.Errorf("delete the setup links: %w", err)
		}
		user, err := Add(ctx, tx, a)
		if err != nil {
			return access.Session{}, err
		}
		return StartSession(ctx, tx, user.ID, in.Timezone)
	})
}
