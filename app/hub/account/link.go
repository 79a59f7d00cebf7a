package account

import (
	"context"
	"fmt"
	"time"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// linkPurpose is what a one-time link does, and the first segment of its path.
type linkPurpose string

const (
	setupLink    linkPurpose = "setup"
	passwordLink linkPurpose = "password"
)

const linkLifetime = 7 * 24 * time.Hour

var errLinkGone = model.Refuse(model.KindNotFound, "This link has been used or has expired. Ask for a new one.")

// addLink makes a link that works once, and returns its address.
func (s *Accounts) addLink(ctx context.Context, tx *db.Tx, purpose linkPurpose, user model.User, lifetime time.Duration) (string, error) {
	token, hash := access.NewToken("")
	err := tx.InsertLink(ctx, db.InsertLinkParams{
		Hash: hash, Purpose: string(purpose), UserID: user.ID, Email: user.Email, ExpiresAt: tx.Now.Add(lifetime),
	})
	if err != nil {
		return "", fmt.Errorf("store a %s link: %w", purpose, err)
	}
	return s.cfg.BaseURL + "/" + string(purpose) + "/" + token, nil
}

func (s *Accounts) validLink(ctx context.Context, q *db.Queries, purpose linkPurpose, token string) (db.Link, error) {
	link, err := q.LiveLink(ctx, access.HashToken(token), string(purpose), s.db.Now())
	if db.Missing(err) {
		return link, errLinkGone
	}
	return link, model.Wrap(err, "read a %s link", purpose)
}

// useLink checks a link and deletes it, together with the person's other links for the same purpose.
func (s *Accounts) useLink(ctx context.Context, tx *db.Tx, purpose linkPurpose, token string) (db.Link, error) {
	link, err := s.validLink(ctx, tx.Queries, purpose, token)
	if err != nil {
		return link, err
	}
	return link, model.Wrap(tx.DeleteLinks(ctx, link.Purpose, link.UserID), "delete the %s links of user %d", purpose, link.UserID)
}

// revokeLinks ends all of an account's one-time links.
func revokeLinks(ctx context.Context, tx *db.Tx, user model.UserID) error {
	if err := tx.DeleteUserLinks(ctx, user); err != nil {
		return fmt.Errorf("revoke the links of user %d: %w", user, err)
	}
	return endInvitationNotice(ctx, tx, user)
}

// PasswordLink makes a link that sets an account's password.
func (s *Accounts) PasswordLink(ctx context.Context, user model.User) (string, error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (string, error) {
		return s.addLink(ctx, tx, passwordLink, user, linkLifetime)
	})
}

// PasswordLinkUser is the account whose password a link sets.
func (s *Accounts) PasswordLinkUser(ctx context.Context, token string) (model.User, error) {
	link, err := s.validLink(ctx, s.db.Queries, passwordLink, token)
	if err != nil {
		return model.User{}, err
	}
	row, err := s.db.UserByID(ctx, link.UserID)
	return model.User(row), model.Wrap(err, "read user %d", link.UserID)
}

// SetPasswordByLink sets a password, ends the account's sessions and starts a new one.
func (s *Accounts) SetPasswordByLink(ctx context.Context, token, password, browserZone string) (access.Session, error) {
	// Hashing is slow, so a stranger without a link must not get that far.
	if _, err := s.validLink(ctx, s.db.Queries, passwordLink, token); err != nil {
		return access.Session{}, err
	}
	hash, err := s.hashPassword(password)
	if err != nil {
		return access.Session{}, err
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (access.Session, error) {
		link, err := s.useLink(ctx, tx, passwordLink, token)
		if err != nil {
			return access.Session{}, err
		}
		return replacePassword(ctx, tx, link.UserID, hash, browserZone)
	})
}
