package connection

import (
	"context"
	"slices"

	"belfry/app/hub/account"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// vouched is what a browser holds between a forge's word and the choice of an account.
type vouched struct {
	Person      model.PersonID
	Email, Next string
}

// vouchedFor reads a ticket, which is spent once its person is linked or has left.
func (f *Forges) vouchedFor(ctx context.Context, q *db.Queries, ticket Ticket) (vouched, model.Person, error) {
	v, err := readTicket[vouched](f, ticket)
	if err != nil {
		return v, model.Person{}, err
	}
	row, err := q.UnlinkedAdmittedPerson(ctx, v.Person)
	if db.Missing(err) {
		err = errStaleSignIn
	}
	return v, model.Person(row), err
}

// Newcomer is whom a ticket is for.
func (f *Forges) Newcomer(ctx context.Context, ticket Ticket) (model.Newcomer, error) {
	v, person, err := f.vouchedFor(ctx, f.db.Queries, ticket)
	if err != nil {
		return model.Newcomer{}, err
	}
	row, err := f.db.ConnectionByID(ctx, person.ConnectionID)
	return model.Newcomer{Connection: row.Model(), Login: person.Login, Email: v.Email}, err
}

// JoinAsNew makes a newcomer's account. It has no password, and the address that the forge verified.
func (f *Forges) JoinAsNew(ctx context.Context, ticket Ticket, login, browserZone string) (Arrival, error) {
	return db.Writing(ctx, f.db, func(tx *db.Tx) (Arrival, error) {
		v, person, err := f.vouchedFor(ctx, tx.Queries, ticket)
		if err != nil {
			return Arrival{}, err
		}
		var a account.Checked
		if a.Login, err = input.ParseName("login", login); err != nil {
			return Arrival{}, err
		}
		if email, err := input.ParseEmail("email", v.Email); err == nil {
			a.Email = email
		}
		user, err := account.Add(ctx, tx, a)
		if err != nil {
			return Arrival{}, err
		}
		if err := tx.AddForgeAccount(ctx, user.ID); err != nil {
			return Arrival{}, err
		}
		if err := link(ctx, tx, person, user.ID); err != nil {
			return Arrival{}, err
		}
		session, err := account.StartSession(ctx, tx, user.ID, browserZone)
		return Arrival{Session: session, Next: v.Next}, err
	})
}

// JoinAs links a newcomer to the account that is signed in, and says where they were going.
func (f *Forges) JoinAs(ctx context.Context, ticket Ticket, user model.User) (next string, err error) {
	return db.Writing(ctx, f.db, func(tx *db.Tx) (string, error) {
		v, person, err := f.vouchedFor(ctx, tx.Queries, ticket)
		if err != nil {
			return "", err
		}
		return v.Next, link(ctx, tx, person, user.ID)
	})
}

// ForgeAccounts lists every connection, with the account there that is linked to the user's.
func (f *Forges) ForgeAccounts(ctx context.Context, user model.User) ([]model.ForgeAccount, error) {
	open, err := f.SignInForges(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := f.db.ForgeAccountsOf(ctx, user.ID)
	return model.Map(rows, func(row db.ForgeAccountsOfRow) model.ForgeAccount {
		connection := row.Connection.Model()
		return model.ForgeAccount{Connection: connection, PersonID: model.PersonID(row.Person), Login: row.Login, HasSignIn: slices.Contains(open, connection)}
	}), err
}

// UntieOwn takes a forge account from one's own. An account made through a
// forge keeps the one that admits it, or it could never be found to have left.
func (f *Forges) UntieOwn(ctx context.Context, user model.User, id model.PersonID) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		person, err := tx.PersonByID(ctx, id)
		if db.Missing(err) || err == nil && (person.UserID != user.ID || person.ConnectionID == 0) {
			return model.NotFound("identity")
		}
		if err != nil {
			return err
		}
		if err := tx.LinkPerson(ctx, 0, id); err != nil {
			return err
		}
		if _, err := tx.ForgeAccount(ctx, user.ID); db.Missing(err) {
			return nil
		} else if err != nil {
			return err
		}
		isAdmitted, err := tx.IsAdmitted(ctx, user.ID)
		if err == nil && !isAdmitted {
			return model.Refuse(model.KindInvalid, "Your account rests on %s. Link another forge first, or delete the account.", person.Login)
		}
		return err
	})
}
