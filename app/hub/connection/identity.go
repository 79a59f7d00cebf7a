package connection

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"belfry/app/forge"
	"belfry/app/hub/access"
	"belfry/app/hub/ingest"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// Identities lists a connection's forge accounts: first those that have open review requests
// but are not linked to a Belfry account, then those that are linked.
func (f *Forges) Identities(ctx context.Context, connection model.ConnectionID) ([]model.Identity, error) {
	rows, err := f.db.ConnectionIdentities(ctx, connection)
	if err != nil {
		return nil, fmt.Errorf("list the forge accounts of connection %d: %w", connection, err)
	}
	identities := model.Map(rows, func(row db.ConnectionIdentitiesRow) model.Identity { return model.Identity(row) })
	return slices.DeleteFunc(identities, func(i model.Identity) bool { return i.Login == "" && i.OpenRequests == 0 }), nil
}

// ParseForgeID reads what an administrator typed for an account on a forge:
// its id, or a login that Belfry has seen in a webhook or a sync.
func (f *Forges) ParseForgeID(ctx context.Context, connection model.Connection, text string) (int64, error) {
	text = input.BareName(text)
	if id, err := strconv.ParseInt(text, 10, 64); err == nil && id > 0 {
		return id, nil
	}
	person, err := db.OrZero(f.db.PersonByLogin(ctx, text, connection.ID))
	if err != nil {
		return 0, fmt.Errorf("look up a forge login on %s: %w", connection.Name, err)
	}
	if text == "" || person.ForgeID <= 0 {
		return 0, model.Invalid("account", "no event has given an id for %s yet; enter the account's numeric id", model.Quote(text))
	}
	return person.ForgeID, nil
}

// TieIdentity links an account on a forge to a Belfry account. forgeLogin may be empty.
// If the forge account is linked already, the link moves.
func (f *Forges) TieIdentity(ctx context.Context, connection model.Connection, forgeID int64, forgeLogin, login string) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		user, err := access.UserNamed(ctx, tx.Queries, login)
		if model.KindOf(err) == model.KindNotFound {
			return model.Invalid("login", "there is no Belfry account %s", model.Quote(login))
		}
		if err != nil {
			return err
		}
		described := forge.Person{ID: forgeID, Login: input.BareName(forgeLogin)}
		person, err := ingest.NewResolver(ctx, tx, connection).Person(described)
		if err != nil {
			return err
		}
		return Link(ctx, tx, person, user.ID)
	})
}

// Link links a person to a Belfry account, and puts the person's open review requests in that
// account's inbox. They are not mailed or pushed: there may be many, and they are not new.
func Link(ctx context.Context, tx *db.Tx, person model.Person, user model.UserID) error {
	if err := tx.LinkPerson(ctx, user, person.ID); err != nil {
		return fmt.Errorf("link person %d to account %d: %w", person.ID, user, err)
	}
	if person.UserID == user {
		return nil // They were linked already.
	}
	if err := liftLeaverSuspension(ctx, tx, person.ID); err != nil {
		return err
	}
	requests, err := tx.UnnotifiedRequests(ctx, user, person.ConnectionID)
	if err != nil {
		return fmt.Errorf("list the open review requests of account %d: %w", user, err)
	}
	shown := map[model.ThreadID]bool{}
	for _, request := range requests {
		if shown[request.ThreadID] {
			continue
		}
		shown[request.ThreadID] = true
		id, err := tx.InsertEvent(ctx, db.InsertEventParams{
			ThreadID: request.ThreadID, Kind: model.ReviewRequested, ActorID: request.ActorID,
			IsEcho: true, HappenedAt: request.ChangedAt, CreatedAt: tx.Now,
		})
		if err != nil {
			return fmt.Errorf("record the review request on thread %d: %w", request.ThreadID, err)
		}
		event, err := tx.Event(ctx, id)
		if err != nil {
			return fmt.Errorf("read event %d: %w", id, err)
		}
		to := model.Recipient{UserID: user, Reason: model.ReasonReviewRequested, IsAddressed: true, Team: request.Team}
		if err := tx.Notify(ctx, event, []model.Recipient{to}); err != nil {
			return fmt.Errorf("put thread %d in the inbox of account %d: %w", request.ThreadID, user, err)
		}
	}
	return nil
}

// UntieIdentity unlinks a forge account from its Belfry account, which loses the access that
// it had through the link.
func (f *Forges) UntieIdentity(ctx context.Context, connection model.ConnectionID, forgeID int64) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		person, err := tx.PersonOnForge(ctx, connection, forgeID)
		if err != nil {
			return db.OrNotFound(err, "identity")
		}
		return model.Wrap(tx.LinkPerson(ctx, 0, person.ID), "unlink person %d", person.ID)
	})
}
