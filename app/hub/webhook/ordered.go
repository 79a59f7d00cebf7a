package webhook

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// An ordered webhook sends only the first of its waiting deliveries, and the next only when the outcome of
// that is on disk. So after a crash the same one is sent again. What a person asks for goes ahead, as a test.

// nextOrderedRow is the delivery to send now, if there is one.
func (e *Endpoints) nextOrderedRow(ctx context.Context, hook db.Webhook, now model.Time) ([]db.DueWebhookDelivery, error) {
	requested, err := e.db.DueWebhookDeliveries(ctx, hook.ID, atOnce, nil, 1)
	if err != nil || len(requested) > 0 || !hook.IsActive || hook.ProbeAt > now {
		return requested, model.Wrap(err, "list the requested deliveries of webhook %d", hook.ID)
	}
	return e.firstInLine(ctx, hook, now)
}

// firstInLine is the oldest waiting delivery, if it is due. While the breaker is open it is the probe, whenever its retry would be.
func (e *Endpoints) firstInLine(ctx context.Context, hook db.Webhook, now model.Time) ([]db.DueWebhookDelivery, error) {
	first, err := db.OrZero(e.db.FirstWaitingWebhookDelivery(ctx, hook.ID))
	if err != nil || first.ID == 0 || first.DueAt > now && hook.ProbeAt == 0 {
		return nil, model.Wrap(err, "find the oldest waiting delivery of webhook %d", hook.ID)
	}
	row, err := e.db.WebhookDeliveryToSend(ctx, first.ID)
	if err != nil {
		return nil, fmt.Errorf("read webhook delivery %d: %w", first.ID, err)
	}
	return []db.DueWebhookDelivery{db.DueWebhookDelivery(row)}, nil
}

// checkIsFirst refuses to let a delivery of an ordered webhook pass an earlier one.
func checkIsFirst(ctx context.Context, tx *db.Tx, hook db.Webhook, delivery int64) error {
	if !hook.IsOrdered {
		return nil
	}
	first, err := tx.FirstWaitingWebhookDelivery(ctx, hook.ID)
	if err == nil && first.ID != delivery {
		return model.Refuse(model.KindInvalid, "this webhook sends in order, and an earlier delivery is still waiting: try or skip that one first")
	}
	return model.Wrap(err, "find the oldest waiting delivery of webhook %d", hook.ID)
}

// SkipWebhookDelivery gives up on a waiting delivery, so that those behind it go on. It can be redelivered, but a recovery leaves it out.
func (e *Endpoints) SkipWebhookDelivery(ctx context.Context, user model.User, id model.WebhookID, name string) error {
	return e.withWebhook(ctx, user, id, func(tx *db.Tx, hook db.Webhook) error {
		row, err := webhookDeliveryNamed(ctx, tx.Queries, id, name)
		if err != nil {
			return err
		}
		switch delivery := row.WebhookDelivery; {
		case delivery.IsSkipped && delivery.Status == model.WebhookFailed:
			return nil
		case delivery.Status != model.WebhookPending:
			return model.Refuse(model.KindInvalid, "this delivery is no longer waiting, so there is nothing to skip")
		}
		if err := tx.SkipWebhookDelivery(ctx, tx.Now, row.WebhookDelivery.ID); err != nil {
			return fmt.Errorf("skip webhook delivery %d: %w", row.WebhookDelivery.ID, err)
		}
		return probeNow(ctx, tx, hook)
	})
}
