package connection

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"belfry/app/forge"
	"belfry/app/hub/ingest"
	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/db"
)

// Receive takes a forge's webhook, and returns once what it says is on disk.
func (f *Forges) Receive(ctx context.Context, name string, header http.Header, body []byte) (model.Inbound, error) {
	row, err := connectionNamed(ctx, f.db.Queries, name)
	if err != nil {
		return model.Inbound{}, err
	}
	payload, err := f.verifyDelivery(ctx, row, header, body)
	if err != nil {
		return model.Inbound{}, f.noteRefusal(row.ID, err)
	}
	// Store the delivery even if the forge stops waiting for the answer: it will not send it again.
	ctx = context.WithoutCancel(ctx)
	connection := row.Model()
	read := inBackground(func() (forge.Delivery, error) { return readDelivery(connection.Kind, header, payload) })
	digest := sha256.Sum256(body)
	relayed, err := f.webhooks.PrepareRelay(ctx, webhook.Arrival{Connection: connection, Header: header, Body: body, Payload: payload, Digest: digest[:]})
	delivery, unreadable := read()
	if err != nil {
		return model.Inbound{}, err
	}
	delivery.Changes = forge.CutExcerpts(connection, delivery.Changes)
	entry, err := db.Writing(ctx, f.db, func(tx *db.Tx) (model.Inbound, error) {
		wanted, queued, err := f.webhooks.QueueRelayed(ctx, tx, relayed, delivery.Changes)
		// A relay's receiver may understand what Belfry does not.
		if err != nil || unreadable != nil && wanted == 0 {
			return model.Inbound{}, cmp.Or(err, unreadable)
		}
		entry, err := f.handleDelivery(ctx, tx, connection, delivery, digest[:])
		if err != nil {
			return entry, err
		}
		entry = withRelays(entry, queued, unreadable)
		return entry, logInbound(ctx, tx, row.ID, entry, digest[:])
	})
	if err != nil {
		if !errors.Is(err, unreadable) { // That is returned only if no relay wants it.
			err = f.relayDespite(ctx, relayed, delivery.Changes, err)
		}
		return entry, f.noteRefusal(row.ID, err)
	}
	f.refusals.Delete(row.ID)
	return entry, nil
}

// inBackground starts work, and returns a function that waits for its result. A panic comes out of that function.
func inBackground[T any](work func() (T, error)) func() (T, error) {
	result := sync.OnceValues(work)
	go func() {
		defer func() { _ = recover() }()
		_, _ = result()
	}()
	return result
}

// relayDespite passes a webhook on although Belfry's own use of it has failed, and returns that failure.
func (f *Forges) relayDespite(ctx context.Context, relayed *webhook.Relayed, changes []forge.Change, failure error) error {
	if relayed == nil {
		return failure
	}
	err := f.db.Write(ctx, func(tx *db.Tx) error {
		_, _, err := f.webhooks.QueueRelayed(ctx, tx, relayed, changes)
		return err
	})
	if err != nil {
		return fmt.Errorf("%w, and the relays did not get it: %w", failure, err)
	}
	return failure
}

// readDelivery says what a verified webhook means. With an error it gives only the delivery's id and event.
func readDelivery(kind model.ForgeKind, header http.Header, payload []byte) (forge.Delivery, error) {
	delivery, err := forgeKinds[kind].adapter.Translate(header, payload)
	for _, change := range delivery.Changes {
		err = cmp.Or(err, change.Validate())
	}
	if err != nil {
		return forge.Delivery{ID: delivery.ID, Event: delivery.Event}, err //nolint:wrapcheck // a refusal, which the forge's log shows
	}
	return delivery, nil
}

func (f *Forges) handleDelivery(ctx context.Context, tx *db.Tx, connection model.Connection, delivery forge.Delivery, digest []byte) (model.Inbound, error) {
	entry := newInbound(delivery, tx.Now)
	earlier, err := tx.InboundWithBody(ctx, connection.ID, digest)
	if err != nil {
		return entry, fmt.Errorf("look for an earlier delivery: %w", err)
	}
	// A repeated delivery is usually harmless, since it is compared with the stored state. But that
	// cannot tell which of two changes in the same second came first, so exact repeats are dropped.
	if entry.DeliveryID != "" && slices.Contains(earlier, entry.DeliveryID) {
		entry.Outcome, entry.Detail = model.InboundRepeated, "This delivery has come before."
		return entry, nil
	}
	// Only a payload that is new may restrict access. An old one that is sent again must not make
	// a repository private that has been made public since.
	if len(earlier) == 0 {
		if err := ingest.NewResolver(ctx, tx, connection).Restrict(delivery.Changes...); err != nil {
			return entry, err
		}
	}
	if connection.HasToken {
		if err := f.restrictAccess(ctx, tx, connection.ID, delivery, len(earlier) == 0); err != nil {
			return entry, err
		}
	}
	if err := f.noteInstallation(ctx, tx, connection, &delivery); err != nil {
		return entry, err
	}
	if delivery.NeedsSync && connection.HasToken {
		if err := errors.Join(rereadAccess(ctx, tx, connection.ID, delivery.ChangedRepo), requestFullSync(ctx, tx, connection.ID)); err != nil {
			return entry, err
		}
	}
	isDeferred, err := deferIfUnsure(ctx, tx, connection, delivery.Changes, digest)
	if err != nil {
		return entry, err
	}
	if isDeferred {
		entry.Outcome, entry.Detail = model.InboundDeferred, "It waits for the forge to say who may hear of it."
		return entry, nil
	}
	events, err := f.applyChanges(ctx, tx, connection, delivery.Changes, tx.Now, true)
	if err != nil {
		return entry, err
	}
	entry.Outcome, entry.Detail = inboundOutcome(delivery, events)
	return entry, nil
}

// applyChanges stores changes and announces what is new in them. If a webhook tells only
// a part of the story, it also requests a catch-up on that repository.
func (f *Forges) applyChanges(ctx context.Context, tx *db.Tx, connection model.Connection, changes []forge.Change, receivedAt model.Time, isWebhook bool) ([]ingest.Announced, error) {
	var events []ingest.Announced
	for _, change := range changes {
		caused, err := f.ingester.Apply(ctx, tx, connection, change, receivedAt, false)
		if err != nil {
			return nil, err
		}
		events = append(events, caused...)
		if !isWebhook || !connection.HasToken || !change.NeedsCatchUp {
			continue
		}
		if err := tx.SetBehind(ctx, true, connection.ID, change.Repo.ID); err != nil {
			return nil, fmt.Errorf("mark %s for a catch-up: %w", change.Repo.FullName, err)
		}
		if err := requestPartialSync(ctx, tx, connection.ID); err != nil {
			return nil, err
		}
	}
	return events, nil
}
