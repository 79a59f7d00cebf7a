package webhook

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// HoldingDelivery is the delivery that has failed and that an ordered webhook's others wait behind, if there is one.
// It checks no permission: the webhook must come from Webhook or Webhooks, which do.
func (e *Endpoints) HoldingDelivery(ctx context.Context, hook model.Webhook) (*model.WebhookDelivery, error) {
	if !hook.IsOrdered || !hook.IsActive {
		return nil, nil
	}
	first, err := db.OrZero(e.db.FirstWaitingWebhookDelivery(ctx, hook.ID))
	if err != nil {
		return nil, model.Wrap(err, "find the oldest waiting delivery of webhook %d", hook.ID)
	}
	row, err := db.OrZero(e.db.LoggedWebhookDelivery(ctx, first.ID))
	if err != nil || row.WebhookDelivery.Attempts == 0 || row.WebhookDelivery.Status != model.WebhookPending {
		return nil, model.Wrap(err, "read webhook delivery %d", first.ID)
	}
	return new(webhookDeliveryOf(hook, row.WebhookDelivery, row.Name, row.Message)), nil
}
