package webhook

import (
	"context"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// recoverySlice is how many deliveries one transaction of a recovery queues.
const recoverySlice = 500

// RedeliverWebhook sends a delivery's payload again, under a new id.
func (s *Endpoints) RedeliverWebhook(ctx context.Context, user model.User, id model.WebhookID, name string) (again model.WebhookDelivery, err error) {
	err = s.withWebhook(ctx, user, id, func(tx *db.Tx, row db.Webhook) error {
		first, err := webhookDeliveryNamed(ctx, tx.Queries, id, name)
		if err != nil {
			return err
		}
		hook, err := s.LoadWebhook(ctx, tx.Queries, row)
		if err != nil {
			return err
		}
		delivery := pendingDelivery(tx, id, first.WebhookDelivery.PayloadID, first.WebhookDelivery.Event, atOnce)
		delivery.IsRedelivery = true
		if err := tx.MarkWebhookRedelivered(ctx, delivery.PayloadID, id); err != nil {
			return err
		}
		again, err = queueAtOnce(ctx, tx, hook, delivery)
		return err
	})
	return again, err
}

// RecoverWebhook redelivers what was given up or missed since a time, and
// returns how much that is. It skips what was redelivered before, so it is safe to repeat.
func (s *Endpoints) RecoverWebhook(ctx context.Context, user model.User, id model.WebhookID, since string) (recovered int, err error) {
	slice := db.RecoverableWebhookDeliveriesParams{WebhookID: id, Until: s.db.Now(), Size: recoverySlice}
	for more := true; more && err == nil; {
		err = s.withWebhook(ctx, user, id, func(tx *db.Tx, hook db.Webhook) error {
			if slice.Since, err = input.ParseSince("since", since, slice.Until, user.Zone()); err != nil {
				return err
			}
			if !hook.IsActive {
				return model.Refuse(model.KindInvalid, "the webhook is switched off: switch it on, then recover")
			}
			rows, err := tx.RecoverableWebhookDeliveries(ctx, slice)
			if more = len(rows) == recoverySlice; err != nil || len(rows) == 0 {
				return err
			}
			slice.After = rows[len(rows)-1].ID
			queued, err := queueRecovered(ctx, tx, id, rows)
			if recovered += queued; err != nil {
				return err
			}
			return probeNow(ctx, tx, hook)
		})
	}
	return recovered, err
}

func queueRecovered(ctx context.Context, tx *db.Tx, id model.WebhookID, rows []db.RecoverableWebhookDeliveriesRow) (queued int, err error) {
	seen := map[int64]bool{}
	for _, row := range rows {
		if seen[row.PayloadID] {
			continue
		}
		seen[row.PayloadID] = true
		if err := tx.MarkWebhookRedelivered(ctx, row.PayloadID, id); err != nil {
			return 0, err
		}
		delivery := pendingDelivery(tx, id, row.PayloadID, row.Event, tx.Now)
		delivery.IsRedelivery = true
		if _, err := tx.InsertWebhookDelivery(ctx, delivery); err != nil {
			return 0, err
		}
	}
	return len(seen), nil
}

// TryWebhookNow attempts what waits for a webhook without waiting for its turn.
// With the breaker open that is one probe, whose success releases the rest.
func (s *Endpoints) TryWebhookNow(ctx context.Context, user model.User, id model.WebhookID) error {
	return s.withWebhook(ctx, user, id, func(tx *db.Tx, hook db.Webhook) error {
		if hook.ProbeAt != 0 {
			return probeNow(ctx, tx, hook)
		}
		return releaseWebhook(ctx, tx, id)
	})
}

// probeNow brings an open breaker's probe forward, and wakes the lane either way.
func probeNow(ctx context.Context, tx *db.Tx, hook db.Webhook) error {
	hook.ProbeAt = min(hook.ProbeAt, tx.Now)
	if err := tx.SaveWebhook(ctx, hook); err != nil {
		return err
	}
	return wakeWebhook(tx, hook.ID)
}

// TryWebhookDeliveryNow attempts one waiting delivery at once, under the id that it has.
func (s *Endpoints) TryWebhookDeliveryNow(ctx context.Context, user model.User, id model.WebhookID, name string) error {
	return s.withWebhook(ctx, user, id, func(tx *db.Tx, _ db.Webhook) error {
		row, err := webhookDeliveryNamed(ctx, tx.Queries, id, name)
		if err != nil {
			return err
		}
		if row.WebhookDelivery.Status != model.WebhookPending {
			return model.Refuse(model.KindInvalid, "this delivery is no longer waiting: redeliver it to send it again")
		}
		if err := tx.HurryWebhookDelivery(ctx, atOnce, row.WebhookDelivery.ID); err != nil {
			return err
		}
		return wakeWebhook(tx, id)
	})
}
