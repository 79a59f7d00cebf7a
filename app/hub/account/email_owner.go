package account

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"belfry/app/model"
	"belfry/db"
)

// usersWithEmail lists the accounts that have an address, in any letter case. There are several
// only in a database from a release that let accounts share one.
func usersWithEmail(ctx context.Context, q *db.Queries, address string) ([]model.User, error) {
	var rows []db.User
	var err error
	// SQLite knows the letter case only of ASCII.
	if strings.ContainsFunc(address, func(c rune) bool { return c > unicode.MaxASCII }) {
		rows, err = q.UsersWithNonASCIIEmail(ctx)
	} else {
		rows, err = q.UsersByEmail(ctx, address)
	}
	if err != nil {
		return nil, fmt.Errorf("look up an account by its address: %w", err)
	}
	users := model.Map(rows, func(row db.User) model.User { return model.User(row) })
	return slices.DeleteFunc(users, func(user model.User) bool { return !strings.EqualFold(user.Email, address) }), nil
}

// IsEmailTaken tells whether an address belongs to other accounts and not to this one, which may be none.
func IsEmailTaken(ctx context.Context, q *db.Queries, address string, user model.UserID) (bool, error) {
	owners, err := usersWithEmail(ctx, q, address)
	return len(owners) > 0 && !slices.ContainsFunc(owners, func(owner model.User) bool { return owner.ID == user }), err
}

// checkEmailIsFree refuses an address that another account has, since an address signs its account in.
func checkEmailIsFree(ctx context.Context, q *db.Queries, address string, user model.UserID) error {
	isTaken, err := IsEmailTaken(ctx, q, address, user)
	if isTaken {
		return model.Invalid("email", "another account already has the address %s", address)
	}
	return err
}

// emailSharers names the other accounts that have a user's address.
func (s *Accounts) emailSharers(ctx context.Context, user model.User) (logins []string, err error) {
	owners, err := usersWithEmail(ctx, s.db.Queries, user.Email)
	for _, owner := range owners {
		if owner.ID != user.ID {
			logins = append(logins, owner.Login)
		}
	}
	return logins, err
}
