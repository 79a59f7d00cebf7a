package connection

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/db"
)

// ForgeAccounts lists every connection, with the account there that is linked to the user's.
func (f *Forges) ForgeAccounts(ctx context.Context, user model.User) ([]model.ForgeAccount, error) {
	withSignIn, err := f.SignInForges(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := f.db.ForgeAccountsOf(ctx, user.ID)
	if err != nil {
		return nil, fmt.Errorf("list the forge accounts of account %d: %w", user.ID, err)
	}
	return model.Map(rows, func(row db.ForgeAccountsOfRow) model.ForgeAccount {
		connection := row.Connection.Model()
		return model.ForgeAccount{Connection: connection, PersonID: model.PersonID(row.Person), Login: row.Login, HasSignIn: slices.Contains(withSignIn, connection)}
	}), nil
}

// UntieOwn unlinks a forge account from the user's own Belfry account. An account that was made
// through a forge must keep a link to a member of an admitted organization: without one, no
// sync could find that its owner has left.
func (f *Forges) UntieOwn(ctx context.Context, user model.User, id model.PersonID) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		person, err := tx.PersonByID(ctx, id)
		if err != nil {
			return db.OrNotFound(err, "identity")
		}
		if person.UserID != user.ID || person.ConnectionID == 0 {
			return model.NotFound("identity")
		}
		if err := tx.LinkPerson(ctx, 0, id); err != nil {
			return fmt.Errorf("unlink person %d: %w", id, err)
		}
		_, err = tx.ForgeAccount(ctx, user.ID)
		if db.Missing(err) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("check whether account %d was made through a forge: %w", user.ID, err)
		}
		isAdmitted, err := tx.IsAdmitted(ctx, user.ID)
		if err != nil {
			return fmt.Errorf("check whether account %d is admitted: %w", user.ID, err)
		}
		if !isAdmitted {
			return model.Refuse(model.KindInvalid, "Your Belfry account was made by signing in as %s, and must stay linked to a member of an admitted organization. Link another forge first, or delete the account.", person.Login)
		}
		return nil
	})
}
