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

// Arrival is a forge's webhook that has been verified.
type Arrival struct {
	Connection model.Connection
	Header     http.Header
	Body       []byte
	Payload    []byte // the JSON in Body
	Digest     []byte // of Body
}

// Relayed is an arrival as relays see it.
type Relayed struct {
	Arrival
	event relay.Event
}

// PrepareRelay reads an arrival, so that the one writer need not. It gives nil if the connection has no relay.
func (e *Endpoints) PrepareRelay(ctx context.Context, in Arrival) (*Relayed, error) {
	if hasRelays, err := e.db.HasRelays(ctx, in.Connection.ID); err != nil || !hasRelays {
		return nil, model.Wrap(err, "look for relays of connection %d", in.Connection.ID)
	}
	event, err := relay.Of(in.Connection.Kind).Read(in.Header, in.Payload)
	if err != nil {
		return nil, nil //nolint:nilerr // it is no event, and the connection refuses it
	}
	return &Relayed{Arrival: in, event: event}, nil
}

// QueueRelayed stores a webhook if any relay wants it, and writes a delivery for each of those that has not had it yet.
// The changes are what Belfry has made of it. It returns how many want it, and how many of them are new to it.
func (e *Endpoints) QueueRelayed(ctx context.Context, tx *db.Tx, r *Relayed, changes []forge.Change) (wanted, queued int, err error) {
	if r == nil {
		return 0, 0, nil
	}
	relays, err := r.relays(ctx, tx, changes)
	if err != nil || len(relays) == 0 {
		return 0, 0, err
	}
	wanted, fingerprint := len(relays), e.fingerprint(r)
	earlier, err := tx.RelayedBefore(ctx, fingerprint)
	if err != nil {
		return 0, 0, fmt.Errorf("look for an earlier copy of delivery %q: %w", r.event.DeliveryID, err)
	}
	var payloadID int64
	for _, before := range earlier {
		relays, payloadID = slices.DeleteFunc(relays, func(row db.RelaysOfRow) bool { return row.ID == before.WebhookID }), before.PayloadID
	}
	if payloadID == 0 {
		if payloadID, err = e.storeRelayed(ctx, tx, r.event, r.Body, fingerprint, relayMessage(r.event)); err != nil {
			return 0, 0, err
		}
	}
	return wanted, len(relays), queueDeliveries(ctx, tx, queuedPayload{id: payloadID, event: r.event.Name}, model.Map(relays, func(row db.RelaysOfRow) subscriber {
		return subscriber{ID: row.ID, IsActive: row.IsActive, ProbeAt: row.ProbeAt}
	})...)
}

// relays lists those that want the webhook. It takes the transaction, since a relay
// passes to its repository with that one's first event, and two reads could miss it in between.
func (r *Relayed) relays(ctx context.Context, tx *db.Tx, changes []forge.Change) ([]db.RelaysOfRow, error) {
	repo, org, err := ownersOfEvent(ctx, tx, r.Connection, r.event)
	if err != nil {
		return nil, err
	}
	// Some of GitLab's events give only the project's id.
	if r.event.Repo.Name == "" && repo.ID != 0 && !repo.IsPersonal {
		r.event.Repo.Name, org.ID = repo.FullName, repo.OrgID
		r.event.Owner.Name, _, _ = strings.Cut(repo.FullName, "/")
	}
	rows, err := tx.RelaysOf(ctx, org.ID, repo.ID, r.Connection.ID)
	if err != nil {
		return nil, fmt.Errorf("list the relays of connection %d: %w", r.Connection.ID, err)
	}
	return r.byFilter(ctx, tx, changes, slices.DeleteFunc(rows, func(row db.RelaysOfRow) bool {
		return !r.event.IsIn(model.SplitEvents(row.Events)) || row.AwaitedSlug != "" && !r.isFrom(row.AwaitedSlug, org)
	}))
}

// isFrom also tries the name that Belfry has for the event's organization, since this may be the first event under a new one.
func (r *Relayed) isFrom(slug string, org db.Org) bool {
	_, repo, _ := strings.Cut(r.event.Repo.Name, "/")
	return slices.ContainsFunc([]string{r.event.Repo.Name, r.event.Owner.Name, org.Name + "/" + repo}, func(name string) bool {
		return strings.EqualFold(r.Connection.SlugOf(name), slug)
	})
}

// ownersOfEvent finds an event's repository and organization, if Belfry has heard of them. It goes by the
// forge's ids wherever both sides have one, since a name can pass to another owner. The organization is
// the one that the event names, so that it hears no more of a repository that has left it.
func ownersOfEvent(ctx context.Context, tx *db.Tx, connection model.Connection, event relay.Event) (repo db.Repo, org db.Org, err error) {
	switch {
	case event.Repo.ID != 0:
		repo, err = db.OrZero(tx.RepoOnForge(ctx, connection.ID, event.Repo.ID))
	case event.Repo.Name != "":
		repo, err = db.OrZero(tx.RepoBySlug(ctx, connection.SlugOf(event.Repo.Name)))
	}
	if err == nil && event.Owner.ID != 0 {
		org, err = db.OrZero(tx.OrgOnForge(ctx, connection.ID, event.Owner.ID))
	}
	if err == nil && org.ID == 0 && event.Owner.Name != "" {
		if org, err = db.OrZero(tx.OrgBySlug(ctx, connection.SlugOf(event.Owner.Name))); org.ForgeID != 0 && event.Owner.ID != 0 {
			org = db.Org{}
		}
	}
	return repo, org, model.Wrap(err, "find the owner of a %s event", event.Name)
}

// fingerprint is the same for a forge's repeat of a delivery. Without an id, two equal bodies may be two events.
func (e *Endpoints) fingerprint(r *Relayed) []byte {
	if r.event.DeliveryID == "" {
		return nil
	}
	return e.keys.Sign(fmt.Sprintf("delivery %q of connection %d", r.event.DeliveryID, r.Connection.ID), r.Digest)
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
