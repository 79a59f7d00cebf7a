package hub

import (
	"context"
	"strings"
	"time"

	"golang.org/x/crypto/bcrypt"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// SessionLifetime is how long a sign-in lasts. Use does not prolong it, so reading never writes.
const SessionLifetime = 90 * 24 * time.Hour

// Session is the secret that a signed-in browser keeps.
type Session struct{ Token string }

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
func (h *Hub) SignIn(ctx context.Context, in Credentials) (Session, error) {
	user, err := h.userByLoginOrEmail(ctx, in.Login)
	if err != nil {
		return Session{}, err
	}
	if user.ID == 0 {
		user.Login = in.Login
	}
	if err := h.checkPassword(ctx, user, in.Password, in.ClientIP); err != nil {
		return Session{}, err
	}
	if user.SuspendedAt != 0 {
		return Session{}, errSuspended
	}
	return db.Writing(ctx, h.db, func(tx *db.Tx) (Session, error) { return startSession(ctx, tx, user.ID, in.BrowserZone) })
}

// userByLoginOrEmail gives the zero user when nobody, or more than one, answers to name.
func (h *Hub) userByLoginOrEmail(ctx context.Context, name string) (model.User, error) {
	name = strings.TrimSpace(name)
	if row, err := h.db.UserByLogin(ctx, name); !db.Missing(err) {
		return model.User(row), err
	}
	rows, err := h.db.UsersByEmail(ctx, name)
	if len(rows) != 1 {
		return model.User{}, err
	}
	return model.User(rows[0]), nil
}

// checkPassword counts against the sign-in limit.
func (h *Hub) checkPassword(ctx context.Context, user model.User, password, clientIP string) error {
	who := attemptKey(input.Keyword(user.Login), clientIP)
	if !h.signIns.try(who, h.Now()) {
		return model.Refuse(model.KindTooMany, "Too many failed sign-ins: the limit is %d a minute. Wait a minute and try again.", maxAttempts)
	}
	hash, err := h.db.PasswordHash(ctx, user.ID)
	if db.Missing(err) {
		// Take as long as a comparison, so that the time does not tell who has an account.
		_, _ = bcrypt.GenerateFromPassword(nil, h.passwordCost)
		return errWrongPassword
	}
	if err != nil {
		return err
	}
	if len(password) > maxPasswordLength || bcrypt.CompareHashAndPassword(hash, []byte(password)) != nil {
		return errWrongPassword
	}
	h.signIns.forgive(who)
	return nil
}

// startSession also learns the person's zone from their browser, the first time.
func startSession(ctx context.Context, tx *db.Tx, user model.UserID, browserZone string) (Session, error) {
	if zone, err := input.ParseZone(browserZone); err == nil {
		if err := tx.InitTimezone(ctx, zone, user); err != nil {
			return Session{}, err
		}
	}
	token, hash := newToken("")
	return Session{Token: token}, tx.InsertSession(ctx, hash, user, tx.Now.Add(SessionLifetime))
}

// UserOfSession is who a session belongs to: the zero user, if it has ended.
func (h *Hub) UserOfSession(ctx context.Context, session Session) (model.User, error) {
	row, err := db.OrZero(h.db.UserBySession(ctx, hashToken(session.Token), h.Now()))
	return model.User(row), err
}

// SignOut ends a session.
func (h *Hub) SignOut(ctx context.Context, session Session) error {
	return h.db.Write(ctx, func(tx *db.Tx) error { return tx.DeleteSession(ctx, hashToken(session.Token)) })
}
