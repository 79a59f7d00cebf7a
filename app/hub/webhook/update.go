package webhook

import (
	"bytes"
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// UpdateWebhook changes a webhook's settings. The URL as it is shown, with its
// credentials redacted, counts as no change. Whoever gives a new URL or room becomes its creator.
func (e *Endpoints) UpdateWebhook(ctx context.Context, user model.User, id model.WebhookID, in Input) (model.Webhook, error) {
	seen, err := webhookFor(ctx, e.db.Queries, user, id)
	if err != nil {
		return model.Webhook{}, err
	}
	hook, err := e.LoadWebhook(ctx, e.db.Queries, seen)
	if err != nil {
		return hook, err
	}
	if !hook.MayBeChangedBy(user) && in != (Input{Active: in.Active}) {
		return hook, model.Refuse(model.KindInvalid, "only %s can change this listener, since it sends to their machine; you can switch it off or delete it", hook.Creator())
	}
	to, err := e.newAddress(ctx, seen, hook.URL, in)
	if err != nil {
		return hook, err
	}
	// Switching it on must not release what its lane has yet to give up.
	if !hook.IsActive {
		if err := e.giveUpBacklog(ctx, id); err != nil {
			return hook, err
		}
	}
	err = e.withWebhook(ctx, user, id, func(tx *db.Tx, row db.Webhook) error {
		was := row
		if err := e.applyWebhookInput(ctx, tx, &row, hook.Owner, in, to, user); err != nil {
			return err
		}
		isNewReceiver := to != nil && (to.isNewServer || row.Format != was.Format)
		if err := checkSentSecret(row, hook.Owner, in.Secret, isNewReceiver); err != nil {
			return err
		}
		if err := e.replaceSecret(ctx, tx, &row, in.Secret); err != nil {
			return err
		}
		if err := followChange(ctx, tx, was, &row, to); err != nil {
			return err
		}
		if hook, err = e.webhookOf(row, hook.Owner); err != nil {
			return err
		}
		if err := tx.SaveWebhook(ctx, row); err != nil {
			return fmt.Errorf("save webhook %d: %w", id, err)
		}
		return wakeWebhook(tx, id)
	})
	return hook, err
}

// followChange brings a webhook's notices, health and queue into line with its new settings.
func followChange(ctx context.Context, tx *db.Tx, was db.Webhook, row *db.Webhook, to *address) error {
	if to != nil && to.isNewPlace || !row.IsActive {
		if err := endOrphanNotice(ctx, tx, row); err != nil {
			return err
		}
	}
	switch {
	case was.IsActive && !row.IsActive:
		row.ProbeAt = 0
		return giveUp(ctx, tx, row.ID)
	case row.IsActive && (!was.IsActive || to != nil || row.IsInsecure != was.IsInsecure || !bytes.Equal(row.SealedHeaders, was.SealedHeaders)):
		return resetHealth(ctx, tx, row)
	case row.IsOrdered && !was.IsOrdered: // A retry that is an hour away would now hold the others.
		return releaseWebhook(ctx, tx, row.ID)
	default:
		return nil
	}
}

// DeleteWebhook deletes a webhook with its log and its waiting deliveries.
func (e *Endpoints) DeleteWebhook(ctx context.Context, user model.User, id model.WebhookID) error {
	return e.withWebhook(ctx, user, id, func(tx *db.Tx, _ db.Webhook) error { return deleteWebhook(ctx, tx, id) })
}

func deleteWebhook(ctx context.Context, tx *db.Tx, id model.WebhookID) error {
	if err := tx.DeleteWebhook(ctx, id); err != nil {
		return fmt.Errorf("delete webhook %d: %w", id, err)
	}
	return wakeWebhook(tx, id)
}
