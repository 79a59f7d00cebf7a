package account

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/crypto/bcrypt"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

const (
	minPasswordLength = 8
	maxPasswordLength = 72 // bytes; all that bcrypt reads
)

func (s *Accounts) hashPassword(password string) ([]byte, error) {
	if len([]rune(password)) < minPasswordLength {
		return nil, model.Invalid("password", "needs at least %d characters", minPasswordLength)
	}
	if len(password) > maxPasswordLength {
		return nil, model.Invalid("password", "has %d bytes; the limit is %d", len(password), maxPasswordLength)
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), s.passwordCost)
	return hash, model.Wrap(err, "hash a password")
}

// checkPassword verifies a password. A wrong one counts against the sign-in limit.
func (s *Accounts) checkPassword(ctx context.Context, user model.User, password, clientIP string) error {
	key := attemptKey(input.Keyword(user.Login), clientIP)
	if !s.signIns.try(key, s.db.Now()) {
		return model.Refuse(model.KindTooMany, "Too many failed sign-ins: the limit is %d a minute. Wait a minute and try again.", maxAttempts)
	}
	hash, err := s.db.PasswordHash(ctx, user.ID)
	if db.Missing(err) {
		// Take as long as a comparison, so that the time does not tell who has an account.
		_, _ = bcrypt.GenerateFromPassword(nil, s.passwordCost)
		return errWrongPassword
	}
	if err != nil {
		return fmt.Errorf("read the password hash of user %d: %w", user.ID, err)
	}
	if len(password) > maxPasswordLength || bcrypt.CompareHashAndPassword(hash, []byte(password)) != nil {
		return errWrongPassword
	}
	s.signIns.refund(key)
	return nil
}

func (s *Accounts) hasPassword(ctx context.Context, user model.UserID) (bool, error) {
	has, err := s.db.HasPassword(ctx, user)
	return has, model.Wrap(err, "check whether user %d has a password", user)
}

// PasswordCheck is the password that someone types again before a sensitive change, with their
// IP address for the limit on attempts.
type PasswordCheck struct{ Password, ClientIP string }

// confirmPassword verifies the password that was typed again. An account that has no password always passes.
func (s *Accounts) confirmPassword(ctx context.Context, user model.User, check PasswordCheck) error {
	if has, err := s.hasPassword(ctx, user.ID); err != nil || !has {
		return err
	}
	err := s.checkPassword(ctx, user, check.Password, check.ClientIP)
	if errors.Is(err, errWrongPassword) {
		return model.Invalid("current_password", "is not your password")
	}
	return err
}

// ChangePassword sets a password. It ends the account's sessions and starts a new one.
func (s *Accounts) ChangePassword(ctx context.Context, user model.User, check PasswordCheck, password string) (access.Session, error) {
	if err := s.confirmPassword(ctx, user, check); err != nil {
		return access.Session{}, err
	}
	hash, err := s.hashPassword(password)
	if err != nil {
		return access.Session{}, err
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (access.Session, error) { return replacePassword(ctx, tx, user.ID, hash, "") })
}

func replacePassword(ctx context.Context, tx *db.Tx, user model.UserID, hash []byte, browserZone string) (access.Session, error) {
	if err := tx.SetPassword(ctx, user, hash); err != nil {
		return access.Session{}, fmt.Errorf("set the password of user %d: %w", user, err)
	}
	if err := lockOut(ctx, tx, user); err != nil {
		return access.Session{}, err
	}
	return StartSession(ctx, tx, user, browserZone)
}
