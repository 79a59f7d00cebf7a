package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// Session is the secret that a signed-in browser keeps.
type Session struct{ Token string }

// UserOfSession is who a session belongs to: the zero user, if it has ended.
func (a *Access) UserOfSession(ctx context.Context, session Session) (model.User, error) {
	row, err := db.OrZero(a.db.UserBySession(ctx, HashToken(session.Token), a.db.Now()))
	return model.User(row), model.Wrap(err, "look up a session")
}

// UserOfToken is who an API token belongs to.
func (a *Access) UserOfToken(ctx context.Context, token string) (model.User, error) {
	row, err := a.db.UserByToken(ctx, HashToken(token))
	if db.Missing(err) {
		return model.User{}, model.Refuse(model.KindUnauthorized, "Authorization: the token is not valid")
	}
	return model.User(row), model.Wrap(err, "look up an API token")
}

// Sudo is the account that an administrator asks to act as.
func (a *Access) Sudo(ctx context.Context, admin model.User, login string) (model.User, error) {
	if !admin.IsAdmin {
		return model.User{}, model.Refuse(model.KindUnauthorized, "Sudo: only an administrator may act as someone else")
	}
	user, err := UserNamed(ctx, a.db.Queries, login)
	if model.KindOf(err) == model.KindNotFound {
		return user, model.NotFound("Sudo: user " + model.Quote(login))
	}
	if err != nil {
		return user, err
	}
	if user.SuspendedAt != 0 {
		return model.User{}, model.Refuse(model.KindUnauthorized, "Sudo: %s is suspended", user.Login)
	}
	return user, nil
}

// UserNamed finds an account by its login, in any letter case and with or without an @.
func UserNamed(ctx context.Context, q *db.Queries, login string) (model.User, error) {
	login = input.BareName(login)
	row, err := q.UserByLogin(ctx, login)
	return model.User(row), db.OrNotFound(err, "user "+model.Quote(login))
}

// NewToken makes a bearer token, and the hash that is stored in its place.
func NewToken(prefix string) (token string, hash []byte) {
	token = prefix + rand.Text()
	return token, HashToken(token)
}

// HashToken is what is stored in place of a token.
func HashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
