package webhook

import (
	"context"
	"fmt"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// recoveryBatch is how many deliveries one transaction of a recovery queues.
const recoveryBatch = 500

// RedeliverWebhook sends a delivery's payload again, under a new id.
func (e *Endpoints) RedeliverWebhook(ctx context.Context, user model.User, id model.WebhookID, name string) (again model.WebhookDelivery, err error) {
	err = e.withWebhook(ctx, user, id, func(tx *db.Tx, row db.Webhook) error {
		first, err := webhookDeliveryNamed(ctx, tx.Queries, id, name)
		if err != nil {
			return err
		}
		if first.WebhookDelivery.Event == model.RoomReminder && !row.Format.IsChat() {
			return model.Refuse(model.KindInvalid, "a reminder can only be sent to a chat, and this webhook's format is now %s", row.Format)
		}
		if !fits(row, first.RelayedSize) {
			return model.Refuse(model.KindInvalid, "this delivery was made before the webhook's format became %s, and cannot be sent in that", row.Format)
		}
		hook, err := e.LoadWebhook(ctx, tx.Queries, row)
		if err != nil {
			return err
		}
		delivery := pendingDelivery(tx, id, first.WebhookDelivery.PayloadID, first.WebhookDelivery.Event, atOnce)
		delivery.IsRedelivery = true
		if err := tx.MarkWebhookRedelivered(ctx, delivery.PayloadID, id); err != nil {
			return fmt.Errorf("mark payload %d as redelivered to webhook %d: %w", delivery.PayloadID, id, err)
		}
		again, err = queueAndWake(ctx, tx, hook, delivery)
		return err
	})
	return again, err
}

// RecoverWebhook redelivers the deliveries that were given up or missed, from a time in the log on,
// and returns their number. It skips those that were redelivered before, so it is safe to repeat.
func (e *Endpoints) RecoverWebhook(ctx context.Context, user model.User, id model.WebhookID, since string) (recovered int, err error) {
	batch := db.RecoverableWebhookDeliveriesParams{WebhookID: id, Until: e.db.Now(), Size: recoveryBatch}
	for more := true; more; {
		err := e.withWebhook(ctx, user, id, func(tx *db.Tx, hook db.Webhook) (err error) {
			if batch.Since, err = input.ParseSince("since", since, batch.Until, user.Zone()); err != nil {
				return err
			}
			if !hook.IsActive {
				return model.Refuse(model.KindInvalid, "the webhook is switched off: switch it on, then recover")
			}
			rows, err := tx.RecoverableWebhookDeliveries(ctx, batch)
			if err != nil {
				return fmt.Errorf("list the recoverable deliveries of webhook %d: %w", id, err)
			}
			more = len(rows) == recoveryBatch
			if len(rows) == 0 {
				return nil
			}
			batch.After = rows[len(rows)-1].ID
			queued, err := queueRecovered(ctx, tx, id, rows)
			if err != nil {
				return err
			}
			recovered += queued
			return probeNow(ctx, tx, hook)
		})
		if err != nil {
			return recovered, err
		}
	}
	return recovered, nil
}

func queueRecovered(ctx context.Context, tx *db.Tx, id model.WebhookID, rows []db.RecoverableWebhookDeliveriesRow) (queued int, err error) {
	seen := map[int64]bool{}
	for _, row := range rows {
		if seen[row.PayloadID] {
			continue
		}
		seen[row.PayloadID] = true
		if err := tx.MarkWebhookRedelivered(ctx, row.PayloadID, id); err != nil {
			return 0, fmt.Errorf("mark payload %d as redelivered to webhook %d: %w", row.PayloadID, id, err)
		}
		delivery := pendingDelivery(tx, id, row.PayloadID, row.Event, tx.Now)
		delivery.IsRedelivery = true
		if _, err := tx.InsertWebhookDelivery(ctx, delivery); err != nil {
			return 0, fmt.Errorf("queue payload %d again for webhook %d: %w", row.PayloadID, id, err)
		}
	}
	return len(seen), nil
}

// TryWebhookNow attempts a webhook's waiting deliveries now, ahead of their retry times.
// While the breaker is open it sends one probe, and the others follow if that succeeds.
func (e *Endpoints) TryWebhookNow(ctx context.Context, user model.User, id model.WebhookID) error {
	return e.withWebhook(ctx, user, id, func(tx *db.Tx, hook db.Webhook) error {
		// A chat's probe is its oldest message that is due.
		if hook.ProbeAt == 0 || hook.Format.IsChat() {
			if err := releaseWebhook(ctx, tx, id); err != nil {
				return err
			}
		}
		return probeNow(ctx, tx, hook)
	})
}

// probeNow makes the next probe due now if the breaker is open, and ends a chat's hold. It wakes the lane in any case.
func probeNow(ctx context.Context, tx *db.Tx, hook db.Webhook) error {
	hook.ProbeAt, hook.HoldEndsAt = min(hook.ProbeAt, tx.Now), 0
	if err := tx.SaveWebhook(ctx, hook); err != nil {
		return fmt.Errorf("save the next probe of webhook %d: %w", hook.ID, err)
	}
	return wakeWebhook(tx, hook.ID)
}

// TryWebhookDeliveryNow attempts one waiting delivery at once. Unlike a redelivery, it keeps its id.
func (e *Endpoints) TryWebhookDeliveryNow(ctx context.Context, user model.User, id model.WebhookID, name string) error {
	return e.withWebhook(ctx, user, id, func(tx *db.Tx, hook db.Webhook) error {
		row, err := webhookDeliveryNamed(ctx, tx.Queries, id, name)
		if err != nil {
			return err
		}
		if row.WebhookDelivery.Status != model.WebhookPending {
			return model.Refuse(model.KindInvalid, "this delivery is no longer waiting: redeliver it to send it again")
		}
		if err := checkIsFirst(ctx, tx, hook, row.WebhookDelivery.ID); err != nil {
			return err
		}
		if err := tx.HurryWebhookDelivery(ctx, atOnce, row.WebhookDelivery.ID); err != nil {
			return fmt.Errorf("make webhook delivery %d due now: %w", row.WebhookDelivery.ID, err)
		}
		return wakeWebhook(tx, id)
	})
}
