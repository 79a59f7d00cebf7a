package account

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// SessionLifetime is how long a sign-in lasts. Using a session does not extend it, so
// that viewing a page needs no write to the database.
const SessionLifetime = 90 * 24 * time.Hour

// Credentials are what the sign-in form sends, and from where.
type Credentials struct {
	Login       string // or the account's mail address
	Password    string
	BrowserZone string
	ClientIP    string
}

var (
	errWrongPassword = model.Refuse(model.KindUnauthorized, "The login or password is wrong.")
	errSuspended     = model.Refuse(model.KindUnauthorized, "This account is suspended. Ask an administrator.")
)

// SignIn starts a session for the right password.
func (s *Accounts) SignIn(ctx context.Context, in Credentials) (access.Session, error) {
	user, err := s.passwordOwner(ctx, in)
	if err != nil {
		return access.Session{}, err
	}
	if user.SuspendedAt != 0 {
		return access.Session{}, errSuspended
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (access.Session, error) { return StartSession(ctx, tx, user.ID, in.BrowserZone) })
}

// passwordOwner finds the account that the credentials are for. Among accounts that share an address, the password decides.
func (s *Accounts) passwordOwner(ctx context.Context, in Credentials) (model.User, error) {
	users, err := s.usersByLoginOrEmail(ctx, in.Login)
	if err != nil {
		return model.User{}, err
	}
	if len(users) == 0 {
		users = []model.User{{Login: in.Login}}
	}
	var owners []model.User
	for _, user := range users {
		switch err := s.checkPassword(ctx, user, in.Password, in.ClientIP); {
		case err == nil:
			owners = append(owners, user)
		case !errors.Is(err, errWrongPassword):
			return model.User{}, err
		}
	}
	switch len(owners) {
	case 0:
		return model.User{}, errWrongPassword
	case 1:
		return owners[0], nil
	default:
		logins := model.Map(owners, func(user model.User) string { return user.Login })
		return model.User{}, model.Refuse(model.KindUnauthorized, "The accounts %s share this address and password. Sign in with the login of the one that you want.", rules.List(logins))
	}
}

func (s *Accounts) usersByLoginOrEmail(ctx context.Context, name string) ([]model.User, error) {
	name = strings.TrimSpace(name)
	if row, err := s.db.UserByLogin(ctx, name); !db.Missing(err) {
		return []model.User{model.User(row)}, model.Wrap(err, "look up an account by its login")
	}
	return usersWithEmail(ctx, s.db.Queries, name)
}

// StartSession signs someone in. If their account has no time zone yet, it takes the browser's.
func StartSession(ctx context.Context, tx *db.Tx, user model.UserID, browserZone string) (access.Session, error) {
	if zone, err := input.ParseZone(browserZone); err == nil {
		if err := tx.InitTimezone(ctx, zone, user); err != nil {
			return access.Session{}, fmt.Errorf("set the time zone of user %d: %w", user, err)
		}
	}
	token, hash := access.NewToken("")
	return access.Session{Token: token}, model.Wrap(tx.InsertSession(ctx, hash, user, tx.Now.Add(SessionLifetime)), "start a session for user %d", user)
}

// SignOut ends a session.
func (s *Accounts) SignOut(ctx context.Context, session access.Session) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return model.Wrap(tx.DeleteSession(ctx, access.HashToken(session.Token)), "end a session")
	})
}

// StartForgeSession starts a session for an account that a forge has vouched for, unless it is suspended.
func StartForgeSession(ctx context.Context, tx *db.Tx, id model.UserID, browserZone string) (access.Session, error) {
	user, err := tx.UserByID(ctx, id)
	if err != nil {
		return access.Session{}, fmt.Errorf("read user %d: %w", id, err)
	}
	if user.SuspendedAt != 0 {
		return access.Session{}, errSuspended
	}
	return StartSession(ctx, tx, id, browserZone)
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
