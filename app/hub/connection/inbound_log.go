package connection

import (
	"context"
	"fmt"
	"strings"

	"belfry/app/forge"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

const inboundLogLength = 200

func newInbound(delivery forge.Delivery, now model.Time) model.Inbound {
	entry := model.Inbound{DeliveryID: ingest.CleanText(delivery.ID), Event: ingest.CleanText(delivery.Event), ReceivedAt: now}
	if len(delivery.Changes) > 0 {
		change := delivery.Changes[0]
		entry.Subject = ingest.CleanText(change.Repo.FullName + " " + change.Thread.Ref)
	}
	return entry
}

func inboundOutcome(delivery forge.Delivery, events []ingest.Announced) (model.InboundOutcome, string) {
	switch {
	case len(events) > 0:
		return model.InboundAnnounced, strings.Join(model.Map(events, announcedSentence), " ")
	case delivery.NeedsSync:
		return model.InboundNoted, "Members or repositories have changed."
	case len(delivery.Changes) > 0:
		return model.InboundNoted, "Nothing in it was news."
	default:
		return model.InboundIgnored, "Belfry does not use this event."
	}
}

// withRelays adds to an entry how many relays pass the webhook on, and why Belfry itself could not read it, if so.
func withRelays(entry model.Inbound, relays int, unreadable error) model.Inbound {
	if unreadable != nil && entry.Outcome == model.InboundIgnored {
		entry.Detail = "Belfry could not read it: " + ingest.CleanText(unreadable.Error()) + "."
	}
	switch relays {
	case 0:
		return entry
	case 1:
		entry.Detail += " 1 relay passes it on."
	default:
		entry.Detail += fmt.Sprintf(" %d relays pass it on.", relays)
	}
	if entry.Outcome == model.InboundIgnored {
		entry.Outcome = model.InboundRelayed
	}
	return entry
}

func announcedSentence(event ingest.Announced) string {
	switch event.People {
	case 0:
		return fmt.Sprintf("Nobody was told of %s.", event.Kind)
	case 1:
		return fmt.Sprintf("1 person was told of %s.", event.Kind)
	default:
		return fmt.Sprintf("%d people were told of %s.", event.People, event.Kind)
	}
}

func logInbound(ctx context.Context, tx *db.Tx, connection model.ConnectionID, entry model.Inbound, digest []byte) error {
	err := tx.InsertInbound(ctx, db.InsertInboundParams{
		ConnectionID: connection, Delivery: entry.DeliveryID, Digest: digest, Event: entry.Event, Subject: entry.Subject,
		Outcome: string(entry.Outcome), Detail: entry.Detail, ReceivedAt: entry.ReceivedAt,
	})
	if err != nil {
		return fmt.Errorf("add to the inbound log of connection %d: %w", connection, err)
	}
	return model.Wrap(tx.TrimInbound(ctx, connection, inboundLogLength), "trim the inbound log of connection %d", connection)
}

// InboundLog lists a connection's latest webhooks.
func (f *Forges) InboundLog(ctx context.Context, connection model.ConnectionID, paging model.Paging) (model.Page[model.Inbound], error) {
	rows, err := f.db.InboundLog(ctx, connection, paging.Before, paging.Limit+1)
	if err != nil {
		return model.Page[model.Inbound]{}, fmt.Errorf("read the inbound log of connection %d: %w", connection, err)
	}
	entries := model.Map(rows, func(row db.InboundLog) model.Inbound {
		return model.Inbound{
			ID: row.ID, DeliveryID: row.Delivery, Event: row.Event, Subject: row.Subject,
			Outcome: model.InboundOutcome(row.Outcome), Detail: row.Detail, ReceivedAt: row.ReceivedAt,
		}
	})
	return model.NewPage(entries, paging, func(entry model.Inbound) int64 { return entry.ID }), nil
}

// noteRefusal keeps err for InboundRefusal unless it is Belfry's own fault, and returns it.
func (f *Forges) noteRefusal(connection model.ConnectionID, err error) error {
	if model.KindOf(err) != model.KindInternal {
		f.refusals.Store(connection, model.InboundRefusal{Reason: err.Error(), At: f.db.Now()})
	}
	return err
}

// InboundRefusal is the last request that a connection refused, if it has accepted none since.
// It is kept only in memory, because anyone can cause one and a stranger must not cause writes.
func (f *Forges) InboundRefusal(connection model.ConnectionID) model.InboundRefusal {
	stored, _ := f.refusals.Load(connection)
	refusal, _ := stored.(model.InboundRefusal)
	return refusal
}
