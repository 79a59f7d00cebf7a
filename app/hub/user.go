package hub

import (
	"context"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// NewUser is an account to be made. Password and Timezone may be empty.
type NewUser struct {
	Login    string
	Email    string
	Password string
	Timezone string
	IsAdmin  bool
}

// account is a NewUser, checked.
type account struct {
	model.User
	passwordHash []byte
}

// CreateUser makes an account.
func (h *Hub) CreateUser(ctx context.Context, in NewUser) (model.User, error) {
	a, err := h.parseAccount(in)
	if err != nil {
		return model.User{}, err
	}
	return db.Writing(ctx, h.db, func(tx *db.Tx) (model.User, error) { return addAccount(ctx, tx, a) })
}

func (h *Hub) parseAccount(in NewUser) (a account, err error) {
	a.IsAdmin = in.IsAdmin
	if a.Login, err = input.ParseName("login", in.Login); err != nil {
		return a, err
	}
	if a.Email, err = input.ParseEmail("email", in.Email); err != nil {
		return a, err
	}
	if strings.TrimSpace(in.Timezone) != "" {
		if a.Timezone, err = input.ParseZone(in.Timezone); err != nil {
			return a, err
		}
	}
	if in.Password != "" {
		a.passwordHash, err = h.hashPassword(in.Password)
	}
	return a, err
}

func addAccount(ctx context.Context, tx *db.Tx, a account) (model.User, error) {
	if _, err := tx.UserByLogin(ctx, a.Login); !db.Missing(err) {
		return model.User{}, orTaken(err, "login", a.Login)
	}
	person, err := tx.InsertLocalPerson(ctx, a.Login)
	if err != nil {
		return model.User{}, err
	}
	row, err := tx.InsertUser(ctx, db.InsertUserParams{
		ID: model.UserID(person), Login: a.Login, Email: a.Email, Timezone: a.Timezone, IsAdmin: a.IsAdmin, CreatedAt: tx.Now,
	})
	if err != nil {
		return model.User{}, err
	}
	if a.passwordHash != nil {
		if err := tx.SetPassword(ctx, row.ID, a.passwordHash); err != nil {
			return model.User{}, err
		}
	}
	return model.User(row), tx.TiePerson(ctx, row.ID, person)
}

// User finds an account by its login, in any letter case.
func (h *Hub) User(ctx context.Context, login string) (model.User, error) {
	return userNamed(ctx, h.db.Queries, login)
}

func userNamed(ctx context.Context, q *db.Queries, login string) (model.User, error) {
	login = strings.TrimPrefix(strings.TrimSpace(login), "@")
	row, err := q.UserByLogin(ctx, login)
	return model.User(row), orNotFound(err, "user "+quote(login))
}

// DeleteUser deletes an account and its inbox. What it wrote keeps its name.
func (h *Hub) DeleteUser(ctx context.Context, login string) error {
	return h.db.Write(ctx, func(tx *db.Tx) error {
		user, err := userNamed(ctx, tx.Queries, login)
		if err != nil {
			return err
		}
		if err := keepAnAdmin(ctx, tx, user); err != nil {
			return err
		}
		if err := tx.LeaveTeams(ctx, user.Person().ID); err != nil {
			return err
		}
		return tx.DeleteUser(ctx, user.ID)
	})
}

// keepAnAdmin refuses to let the last administrator go.
func keepAnAdmin(ctx context.Context, tx *db.Tx, leaving model.User) error {
	admins, err := tx.ActiveAdmins(ctx)
	if err == nil && len(admins) == 1 && admins[0] == leaving.ID {
		return model.Invalid("login", "%s is the only administrator; make another first", leaving.Login)
	}
	return err
}
