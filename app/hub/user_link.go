package hub

import (
	"context"
	"time"

	"golang.org/x/crypto/bcrypt"

	"belfry/app/model"
	"belfry/db"
)

// linkPurpose is what a one-time link does, and the first segment of its path.
type linkPurpose string

const (
	setupLink    linkPurpose = "setup"
	passwordLink linkPurpose = "password"
)

const (
	linkLifetime      = 7 * 24 * time.Hour
	minPasswordLength = 8
	maxPasswordLength = 72 // bytes; all that bcrypt reads
)

var errLinkGone = model.Refuse(model.KindNotFound, "This link has been used or has expired. Ask for a new one.")

// addLink makes a link that works once, and returns its address.
func (h *Hub) addLink(ctx context.Context, tx *db.Tx, purpose linkPurpose, user model.User, lifetime time.Duration) (string, error) {
	token, hash := newToken("")
	err := tx.InsertLink(ctx, db.InsertLinkParams{
		Hash: hash, Purpose: string(purpose), UserID: user.ID, Email: user.Email, ExpiresAt: tx.Now.Add(lifetime),
	})
	return h.cfg.BaseURL + "/" + string(purpose) + "/" + token, err
}

func (h *Hub) liveLink(ctx context.Context, q *db.Queries, purpose linkPurpose, token string) (db.Link, error) {
	link, err := q.LiveLink(ctx, hashToken(token), string(purpose), h.Now())
	if db.Missing(err) {
		return link, errLinkGone
	}
	return link, err
}

// useLink spends a link, and with it the person's others of that purpose.
func (h *Hub) useLink(ctx context.Context, tx *db.Tx, purpose linkPurpose, token string) (db.Link, error) {
	link, err := h.liveLink(ctx, tx.Queries, purpose, token)
	if err != nil {
		return link, err
	}
	return link, tx.DeleteLinks(ctx, link.Purpose, link.UserID)
}

// PasswordLink makes a link that sets an account's password.
func (h *Hub) PasswordLink(ctx context.Context, user model.User) (string, error) {
	return db.Writing(ctx, h.db, func(tx *db.Tx) (string, error) {
		return h.addLink(ctx, tx, passwordLink, user, linkLifetime)
	})
}

// PasswordLinkUser is the account whose password a link sets.
func (h *Hub) PasswordLinkUser(ctx context.Context, token string) (model.User, error) {
	link, err := h.liveLink(ctx, h.db.Queries, passwordLink, token)
	if err != nil {
		return model.User{}, err
	}
	row, err := h.db.UserByID(ctx, link.UserID)
	return model.User(row), err
}

// SetPasswordByLink sets a password, ends the account's sessions and starts a new one.
func (h *Hub) SetPasswordByLink(ctx context.Context, token, password, browserZone string) (Session, error) {
	// Hashing is slow, so a stranger without a link must not get that far.
	if _, err := h.liveLink(ctx, h.db.Queries, passwordLink, token); err != nil {
		return Session{}, err
	}
	hash, err := h.hashPassword(password)
	if err != nil {
		return Session{}, err
	}
	return db.Writing(ctx, h.db, func(tx *db.Tx) (Session, error) {
		link, err := h.useLink(ctx, tx, passwordLink, token)
		if err != nil {
			return Session{}, err
		}
		return replacePassword(ctx, tx, link.UserID, hash, browserZone)
	})
}

func (h *Hub) hashPassword(password string) ([]byte, error) {
	if len([]rune(password)) < minPasswordLength {
		return nil, model.Invalid("password", "needs at least %d characters", minPasswordLength)
	}
	if len(password) > maxPasswordLength {
		return nil, model.Invalid("password", "has %d bytes; the limit is %d", len(password), maxPasswordLength)
	}
	return bcrypt.GenerateFromPassword([]byte(password), h.passwordCost)
}
