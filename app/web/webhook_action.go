package web

import (
	"fmt"

	"belfry/app/hub/webhook"
	"belfry/app/model"
)

// webhookDone ends an action on a webhook by saying what was done, or why it was refused.
func (s webhookPages) webhookDone(r *request, err error, done string) error {
	if isInvalid(err) {
		return s.showWebhook(r, err)
	}
	if err != nil {
		return err
	}
	r.flash(done)
	return r.back(model.Webhook{ID: r.WebhookID()}.Path())
}

func (s webhookPages) switchWebhook(active bool, done string) handler {
	return func(r *request) error {
		_, err := s.webhooks.UpdateWebhook(r.Ctx, r.User(), r.WebhookID(), webhook.Input{Active: &active})
		return s.webhookDone(r, err, done)
	}
}

func (s webhookPages) pingWebhook(r *request) error {
	_, err := s.webhooks.PingWebhook(r.Ctx, r.User(), r.WebhookID())
	return s.webhookDone(r, err, "Sending a ping")
}

func (s webhookPages) tryWebhook(r *request) error {
	return s.webhookDone(r, s.webhooks.TryWebhookNow(r.Ctx, r.User(), r.WebhookID()), "Trying now")
}

func (s webhookPages) tryWebhookDelivery(r *request) error {
	return s.webhookDone(r, s.webhooks.TryWebhookDeliveryNow(r.Ctx, r.User(), r.WebhookID(), r.Param("delivery")), "Trying now")
}

func (s webhookPages) redeliverWebhook(r *request) error {
	_, err := s.webhooks.RedeliverWebhook(r.Ctx, r.User(), r.WebhookID(), r.Param("delivery"))
	return s.webhookDone(r, err, "Sending it again, as a new delivery")
}

func (s webhookPages) recoverWebhook(r *request) error {
	recovered, err := s.webhooks.RecoverWebhook(r.Ctx, r.User(), r.WebhookID(), r.FormValue("since"))
	if recovered == 0 {
		return s.webhookDone(r, err, "Nothing was given up or missed since then")
	}
	return s.webhookDone(r, err, fmt.Sprintf("Sending %d again", recovered))
}
