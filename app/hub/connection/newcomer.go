package connection

import (
	"context"
	"fmt"

	"belfry/app/hub/account"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// pendingJoin is the state in a newcomer's ticket. The forge has confirmed who they are, and they
// have yet to make a Belfry account or to link one that exists.
type pendingJoin struct {
	Person      model.PersonID
	Email, Next string
}

func (pendingJoin) ticketKind() string { return "vouched" }

// readPendingJoin reads a newcomer's ticket. The ticket stops working once its person is linked
// to an account, or is no longer in an admitted organization.
func (f *Forges) readPendingJoin(ctx context.Context, q *db.Queries, ticket Ticket) (pendingJoin, model.Person, error) {
	join, err := readTicket[pendingJoin](f, ticket)
	if err != nil {
		return join, model.Person{}, err
	}
	row, err := q.UnlinkedAdmittedPerson(ctx, join.Person)
	if db.Missing(err) {
		return join, model.Person{}, errStaleSignIn
	}
	if err != nil {
		return join, model.Person{}, fmt.Errorf("read newcomer %d: %w", join.Person, err)
	}
	return join, model.Person(row), nil
}

// Newcomer describes the person whom a newcomer's ticket was issued to.
func (f *Forges) Newcomer(ctx context.Context, ticket Ticket) (model.Newcomer, error) {
	join, person, err := f.readPendingJoin(ctx, f.db.Queries, ticket)
	if err != nil {
		return model.Newcomer{}, err
	}
	row, err := f.db.ConnectionByID(ctx, person.ConnectionID)
	if err != nil {
		return model.Newcomer{}, fmt.Errorf("read connection %d: %w", person.ConnectionID, err)
	}
	return model.Newcomer{Connection: row.Model(), Login: person.Login, Email: join.Email}, nil
}

// JoinAsNew makes a newcomer's account. It has no password, and its mail address is the one
// that the forge verified, unless another account has that.
func (f *Forges) JoinAsNew(ctx context.Context, ticket Ticket, login, browserZone string) (Arrival, error) {
	return db.Writing(ctx, f.db, func(tx *db.Tx) (Arrival, error) {
		join, person, err := f.readPendingJoin(ctx, tx.Queries, ticket)
		if err != nil {
			return Arrival{}, err
		}
		var a account.ValidUser
		if a.Login, err = input.ParseName("login", login); err != nil {
			return Arrival{}, err
		}
		if email, err := input.ParseEmail("email", join.Email); err == nil {
			a.Email = email
		}
		isTaken, err := account.IsEmailTaken(ctx, tx.Queries, a.Email, 0)
		if err != nil {
			return Arrival{}, err
		}
		if isTaken {
			a.Email = ""
		}
		user, err := account.Add(ctx, tx, a)
		if err != nil {
			return Arrival{}, err
		}
		if err := tx.AddForgeAccount(ctx, user.ID); err != nil {
			return Arrival{}, fmt.Errorf("mark account %d as made through a forge: %w", user.ID, err)
		}
		if err := Link(ctx, tx, person, user.ID); err != nil {
			return Arrival{}, err
		}
		session, err := account.StartSession(ctx, tx, user.ID, browserZone)
		if err != nil {
			return Arrival{}, err
		}
		return Arrival{Session: session, Next: join.Next}, nil
	})
}

// JoinAs links a newcomer to the account that is signed in, and returns the page that they
// were going to.
func (f *Forges) JoinAs(ctx context.Context, ticket Ticket, user model.User) (next string, err error) {
	return db.Writing(ctx, f.db, func(tx *db.Tx) (string, error) {
		join, person, err := f.readPendingJoin(ctx, tx.Queries, ticket)
		if err != nil {
			return "", err
		}
		return join.Next, Link(ctx, tx, person, user.ID)
	})
}
