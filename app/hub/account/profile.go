package account

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// AccountDetails describes an account, for its owner or an administrator.
func (s *Accounts) AccountDetails(ctx context.Context, user model.User) (details model.AccountDetails, err error) {
	if details.Profile, err = s.profile(ctx, user); err != nil {
		return details, err
	}
	if details.PendingEmail, err = s.PendingEmail(ctx, user); err != nil {
		return details, err
	}
	if details.PendingMail, err = s.linkMail(ctx, user.ID, confirmLink); err != nil {
		return details, err
	}
	if details.EmailSharers, err = s.emailSharers(ctx, user); err != nil {
		return details, err
	}
	if details.Sessions, err = s.db.CountSessions(ctx, user.ID, s.db.Now()); err != nil {
		return details, fmt.Errorf("count the sessions of user %d: %w", user.ID, err)
	}
	tokens, err := s.db.TokensOf(ctx, user.ID)
	if err != nil {
		return details, fmt.Errorf("list the API tokens of user %d: %w", user.ID, err)
	}
	details.Tokens = model.Map(tokens, func(t db.TokensOfRow) model.APIToken { return model.APIToken(t) })
	return details, nil
}

func (s *Accounts) profile(ctx context.Context, user model.User) (model.Profile, error) {
	hasPassword, err := s.db.HasPassword(ctx, user.ID)
	if err != nil {
		return model.Profile{}, fmt.Errorf("check whether user %d has a password: %w", user.ID, err)
	}
	rows, err := s.db.ForgeIdentitiesOf(ctx, user.ID)
	if err != nil {
		return model.Profile{}, fmt.Errorf("list the forge accounts of user %d: %w", user.ID, err)
	}
	mail, err := s.linkMail(ctx, user.ID, passwordLink)
	if err != nil {
		return model.Profile{}, err
	}
	return model.Profile{User: user, HasPassword: hasPassword, PasswordMail: mail, Identities: model.Map(rows, func(r db.ForgeIdentitiesOfRow) model.LinkedIdentity {
		return model.LinkedIdentity{PersonID: r.ID, ForgeID: r.ForgeID, Login: r.Login, Connection: r.Name, Kind: r.Kind}
	})}, nil
}

// PasswordCheck is the password that someone types again before a sensitive change, with their
// IP address for the limit on attempts.
type PasswordCheck struct{ Password, ClientIP string }

// confirmPassword verifies the password that was typed again. An account that has no password always passes.
func (s *Accounts) confirmPassword(ctx context.Context, user model.User, check PasswordCheck) error {
	hasPassword, err := s.db.HasPassword(ctx, user.ID)
	if err != nil {
		return fmt.Errorf("check whether user %d has a password: %w", user.ID, err)
	}
	if !hasPassword {
		return nil
	}
	err = s.checkPassword(ctx, user, check.Password, check.ClientIP)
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

// lockOut ends an account's sessions and revokes its one-time links. A password link would start
// a new session, and a confirmation link would change the address to which resets are mailed.
func lockOut(ctx context.Context, tx *db.Tx, user model.UserID) error {
	if err := tx.DeleteUserSessions(ctx, user); err != nil {
		return fmt.Errorf("end the sessions of user %d: %w", user, err)
	}
	return revokeLinks(ctx, tx, user)
}

// SignOutEverywhere ends all of an account's sessions. Its API tokens go on working.
func (s *Accounts) SignOutEverywhere(ctx context.Context, user model.User) error {
	return s.db.Write(ctx, func(tx *db.Tx) error { return lockOut(ctx, tx, user.ID) })
}

// DeleteOwnAccount deletes the account of someone who has typed its login and its password.
func (s *Accounts) DeleteOwnAccount(ctx context.Context, user model.User, typed string, check PasswordCheck) error {
	if err := CheckTypedName(typed, user.Login); err != nil {
		return err
	}
	if err := s.confirmPassword(ctx, user, check); err != nil {
		return err
	}
	return s.DeleteUser(ctx, user.Login)
}

// CheckTypedName guards a deletion that cannot be undone: the person must have typed the name of what is deleted.
func CheckTypedName(typed, name string) error {
	if !strings.EqualFold(strings.TrimSpace(typed), name) {
		return model.Invalid("confirm", "type %s to confirm", name)
	}
	return nil
}
