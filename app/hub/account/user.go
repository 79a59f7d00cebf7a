package account

import (
	"context"
	"fmt"
	"strings"

	"belfry/app/hub/access"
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

// ValidUser is a new account whose input has been checked.
type ValidUser struct {
	model.User
	passwordHash []byte
}

// CreateUser makes an account.
func (s *Accounts) CreateUser(ctx context.Context, in NewUser) (model.User, error) {
	a, err := s.parseAccount(in)
	if err != nil {
		return model.User{}, err
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (model.User, error) { return Add(ctx, tx, a) })
}

func (s *Accounts) parseAccount(in NewUser) (a ValidUser, err error) {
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
		a.passwordHash, err = s.hashPassword(in.Password)
	}
	return a, err
}

// Add stores an account, and refuses a login or an address that is taken.
func Add(ctx context.Context, tx *db.Tx, a ValidUser) (model.User, error) {
	if _, err := tx.UserByLogin(ctx, a.Login); !db.Missing(err) {
		return model.User{}, db.OrTaken(err, "login", a.Login)
	}
	if err := checkEmailIsFree(ctx, tx.Queries, a.Email, 0); err != nil {
		return model.User{}, err
	}
	person, err := tx.InsertLocalPerson(ctx, a.Login)
	if err != nil {
		return model.User{}, fmt.Errorf("create the person for account %s: %w", a.Login, err)
	}
	row, err := tx.InsertUser(ctx, db.InsertUserParams{
		ID: model.UserID(person), Login: a.Login, Email: a.Email, Timezone: a.Timezone, IsAdmin: a.IsAdmin, CreatedAt: tx.Now,
	})
	if err != nil {
		return model.User{}, fmt.Errorf("create account %s: %w", a.Login, err)
	}
	if a.passwordHash != nil {
		if err := tx.SetPassword(ctx, row.ID, a.passwordHash); err != nil {
			return model.User{}, fmt.Errorf("set the password of account %s: %w", a.Login, err)
		}
	}
	return model.User(row), model.Wrap(tx.LinkPerson(ctx, row.ID, person), "link account %s to its person", a.Login)
}

// User finds an account by its login, in any letter case.
func (s *Accounts) User(ctx context.Context, login string) (model.User, error) {
	return access.UserNamed(ctx, s.db.Queries, login)
}

// DeleteUser deletes an account and its inbox. Its threads and comments stay, under its name.
func (s *Accounts) DeleteUser(ctx context.Context, login string) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		user, err := access.UserNamed(ctx, tx.Queries, login)
		if err != nil {
			return err
		}
		if err := KeepAnAdmin(ctx, tx, user); err != nil {
			return err
		}
		if err := tx.LeaveTeams(ctx, user.Person().ID); err != nil {
			return fmt.Errorf("remove user %d from their teams: %w", user.ID, err)
		}
		if err := revokeLinks(ctx, tx, user.ID); err != nil {
			return err
		}
		return model.Wrap(tx.DeleteUser(ctx, user.ID), "delete user %d", user.ID)
	})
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

// KeepAnAdmin refuses a change that would remove the last active administrator.
func KeepAnAdmin(ctx context.Context, tx *db.Tx, leaving model.User) error {
	admins, err := tx.ActiveAdmins(ctx)
	if err != nil {
		return fmt.Errorf("list the administrators: %w", err)
	}
	if len(admins) == 1 && admins[0] == leaving.ID {
		return model.Invalid("login", "%s is the only administrator; make another first", leaving.Login)
	}
	return nil
}
