package connection

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"belfry/app/forge"
	"belfry/app/hub/access"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// Identities lists a connection's accounts that are linked, after those that
// are not although a review waits for them.
func (f *Forges) Identities(ctx context.Context, connection model.ConnectionID) ([]model.Identity, error) {
	rows, err := f.db.ConnectionIdentities(ctx, connection)
	identities := model.Map(rows, func(row db.ConnectionIdentitiesRow) model.Identity { return model.Identity(row) })
	return slices.DeleteFunc(identities, func(i model.Identity) bool { return i.Login == "" && i.OpenRequests == 0 }), err
}

// ParseForgeID reads what an administrator typed for an account on a forge:
// its id, or a login that the forge has told Belfry of.
func (f *Forges) ParseForgeID(ctx context.Context, connection model.Connection, text string) (int64, error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "@")
	if id, err := strconv.ParseInt(text, 10, 64); err == nil && id > 0 {
		return id, nil
	}
	person, err := f.db.PersonByLogin(ctx, text, connection.ID)
	if db.Missing(err) || err == nil && (text == "" || person.ForgeID <= 0) {
		return 0, model.Invalid("account", "no event has given an id for %s yet; enter the account's numeric id", model.Quote(text))
	}
	return person.ForgeID, err
}

// TieIdentity says that an account on a forge belongs to a Belfry account. ForgeLogin may be empty.
func (f *Forges) TieIdentity(ctx context.Context, connection model.Connection, forgeID int64, forgeLogin, login string) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		user, err := access.UserNamed(ctx, tx.Queries, login)
		if model.KindOf(err) == model.KindNotFound {
			err = model.Invalid("login", "there is no Belfry account %s", model.Quote(login))
		}
		if err != nil {
			return err
		}
		described := forge.Person{ID: forgeID, Login: strings.TrimPrefix(strings.TrimSpace(forgeLogin), "@")}
		person, err := ingest.NewResolver(ctx, tx, connection).Person(described)
		if err != nil {
			return err
		}
		return link(ctx, tx, person, user.ID)
	})
}

// link also puts the person's open review requests in the account's inbox. They
// are not mailed or pushed: there may be many, and they are not new.
func link(ctx context.Context, tx *db.Tx, person model.Person, user model.UserID) error {
	if err := tx.LinkPerson(ctx, user, person.ID); err != nil || person.UserID == user {
		return err
	}
	requests, err := tx.UntoldRequests(ctx, user, person.ConnectionID)
	if err != nil {
		return err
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
			return err
		}
		event, err := tx.Event(ctx, id)
		if err != nil {
			return err
		}
		to := model.Recipient{UserID: user, Reason: model.ReasonReviewRequested, IsAddressed: true, Team: request.Team}
		if err := tx.Notify(ctx, event, []model.Recipient{to}); err != nil {
			return err
		}
	}
	return nil
}

// UntieIdentity takes a forge account from its Belfry account, and with it all that it let that account read.
func (f *Forges) UntieIdentity(ctx context.Context, connection model.ConnectionID, forgeID int64) error {
	return f.db.Write(ctx, func(tx *db.Tx) error {
		person, err := tx.PersonOnForge(ctx, connection, forgeID)
		if err != nil {
			return db.OrNotFound(err, "identity")
		}
		return tx.LinkPerson(ctx, 0, person.ID)
	})
}
