package webhook

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/relay"
	"belfry/app/rules"
	"belfry/db"
)

// Relayed is a forge's webhook that some relays want.
type Relayed struct {
	body, fingerprint []byte
	event             relay.Event
	relays            []model.WebhookID
}

// PrepareRelay finds the relays that want a verified webhook, and gives nil if none does. The changes are what Belfry made of it.
func (e *Endpoints) PrepareRelay(ctx context.Context, connection model.Connection, header http.Header, body, payload []byte, changes []forge.Change) (*Relayed, error) {
	if hasRelays, err := e.db.HasRelays(ctx, connection.ID); err != nil || !hasRelays {
		return nil, model.Wrap(err, "look for relays of connection %d", connection.ID)
	}
	event, err := relay.Of(connection.Kind).Read(header, payload)
	if err != nil {
		return nil, nil //nolint:nilerr // it is no event, and the connection refuses it
	}
	repo, org, err := e.ownersOfEvent(ctx, connection, event)
	if err != nil {
		return nil, err
	}
	// Some of GitLab's events give only the project's id.
	if event.Repo.Name == "" && repo.ID != 0 && !repo.IsPersonal {
		event.Repo.Name, org = repo.FullName, repo.OrgID
		event.Owner.Name, _, _ = strings.Cut(repo.FullName, "/")
	}
	rows, err := e.db.RelaysOf(ctx, org, repo.ID, connection.ID)
	if err != nil {
		return nil, fmt.Errorf("list the relays of connection %d: %w", connection.ID, err)
	}
	r := &Relayed{event: event, body: body}
	rows = slices.DeleteFunc(rows, func(row db.RelaysOfRow) bool {
		return !event.IsIn(splitEvents(row.Events)) || row.AwaitedSlug != "" && !isFrom(connection, event, row.AwaitedSlug)
	})
	if r.relays, err = e.relaysByFilter(ctx, connection, event, changes, rows); err != nil || len(r.relays) == 0 {
		return nil, err
	}
	r.fingerprint = e.fingerprint(connection.ID, event.DeliveryID, body)
	return r, nil
}

func isFrom(connection model.Connection, event relay.Event, slug string) bool {
	return slices.ContainsFunc([]string{event.Repo.Name, event.Owner.Name}, func(name string) bool {
		return name != "" && strings.EqualFold(connection.SlugOf(name), slug)
	})
}

// ownersOfEvent finds an event's repository and organization, if Belfry has heard of them. It goes by the
// forge's ids wherever both sides have one, since a name can pass to another owner. The organization is
// the one that the event names, so that it hears no more of a repository that has left it.
func (e *Endpoints) ownersOfEvent(ctx context.Context, connection model.Connection, event relay.Event) (repo db.Repo, _ model.OrgID, err error) {
	switch {
	case event.Repo.ID != 0:
		repo, err = db.OrZero(e.db.RepoOnForge(ctx, connection.ID, event.Repo.ID))
	case event.Repo.Name != "":
		repo, err = db.OrZero(e.db.RepoBySlug(ctx, connection.SlugOf(event.Repo.Name)))
	}
	var org db.Org
	if err == nil && event.Owner.ID != 0 {
		org, err = db.OrZero(e.db.OrgOnForge(ctx, connection.ID, event.Owner.ID))
	}
	if err == nil && org.ID == 0 && event.Owner.Name != "" {
		if org, err = db.OrZero(e.db.OrgBySlug(ctx, connection.SlugOf(event.Owner.Name))); org.ForgeID != 0 && event.Owner.ID != 0 {
			org = db.Org{}
		}
	}
	return repo, org.ID, model.Wrap(err, "find the owner of a %s event", event.Name)
}

// fingerprint is the same for a forge's repeat of a delivery. Without an id, two equal bodies may be two events.
func (e *Endpoints) fingerprint(connection model.ConnectionID, deliveryID string, body []byte) []byte {
	if deliveryID == "" {
		return nil
	}
	return e.keys.Sign(fmt.Sprintf("delivery %q of connection %d", deliveryID, connection), body)
}

// QueueRelayed stores the webhook, and writes a delivery for each of its relays that has not had it yet. It returns their number.
func (e *Endpoints) QueueRelayed(ctx context.Context, tx *db.Tx, r *Relayed) (int, error) {
	if r == nil {
		return 0, nil
	}
	wanting, payloadID := r.relays, int64(0)
	earlier, err := tx.RelayedBefore(ctx, r.fingerprint)
	if err != nil {
		return 0, fmt.Errorf("look for an earlier copy of delivery %q: %w", r.event.DeliveryID, err)
	}
	for _, before := range earlier {
		wanting, payloadID = slices.DeleteFunc(wanting, func(id model.WebhookID) bool { return id == before.WebhookID }), before.PayloadID
	}
	var queued int
	for _, id := range wanting {
		// It may have been changed since it was chosen.
		hook, err := db.OrZero(tx.WebhookByID(ctx, id))
		if err != nil {
			return 0, fmt.Errorf("read webhook %d: %w", id, err)
		}
		if !hook.IsActive && hook.DisabledBecause == "" {
			continue
		}
		if payloadID == 0 {
			if payloadID, err = e.storeRelayed(ctx, tx, r.event, r.body, r.fingerprint, relayMessage(r.event)); err != nil {
				return 0, err
			}
		}
		if err := queueDelivery(ctx, tx, subscriberOf(hook), payloadID, r.event.Name); err != nil {
			return 0, err
		}
		queued++
	}
	return queued, nil
}

// relayMessage is an event's line in the log, such as "acme/api #12: pull_request opened by alice".
// It is stored in the clear, so it has no title and no text.
func relayMessage(event relay.Event) string {
	message := forge.EventName(string(event.Name), event.Action)
	if where := strings.TrimSpace(cmp.Or(event.Repo.Name, event.Owner.Name) + " " + cmp.Or(event.Ref, event.Branch, event.Tag)); where != "" {
		message = where + ": " + message
	}
	if event.Actor.Name != "" {
		message += " by " + event.Actor.Name
	}
	return rules.Shorten(input.OneLine(message), model.MaxTitle)
}
