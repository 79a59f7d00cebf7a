package web

import (
	"fmt"

	"belfry/app/hub/webhook"
	"belfry/app/model"
)

// webhookDone ends an action on a webhook by saying what was done, or why it was refused.
func (p webhookPages) webhookDone(r *request, err error, done string) error {
	if isInvalid(err) {
		return p.showWebhook(r, err)
	}
	if err != nil {
		return err
	}
	r.flash(done)
	return r.back(model.Webhook{ID: r.WebhookID()}.Path())
}

// sendingDone is webhookDone for an action that has something sent.
func (p webhookPages) sendingDone(r *request, err error, done string) error {
	var hook model.Webhook
	if err == nil {
		hook, err = p.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	}
	if hook.IsUnattended() {
		done = "Queued until the listener connects"
	}
	return p.webhookDone(r, err, done)
}

func (p webhookPages) switchWebhook(active bool, done string) handler {
	return func(r *request) error {
		_, err := p.webhooks.UpdateWebhook(r.Ctx, r.User(), r.WebhookID(), webhook.Input{Active: &active})
		return p.webhookDone(r, err, done)
	}
}

func (p webhookPages) pingWebhook(r *request) error {
	_, err := p.webhooks.PingWebhook(r.Ctx, r.User(), r.WebhookID())
	return p.sendingDone(r, err, "Sending a ping")
}

func (p webhookPages) sendWebhookReminder(r *request) error {
	sent, err := p.webhooks.SendWebhookReminder(r.Ctx, r.User(), r.WebhookID())
	if sent == nil {
		return p.webhookDone(r, err, "No review request waits for this reminder, so nothing was sent")
	}
	return p.webhookDone(r, err, "Sending the reminder")
}

func (p webhookPages) tryWebhook(r *request) error {
	return p.sendingDone(r, p.webhooks.TryWebhookNow(r.Ctx, r.User(), r.WebhookID()), "Trying now")
}

func (p webhookPages) tryWebhookDelivery(r *request) error {
	return p.sendingDone(r, p.webhooks.TryWebhookDeliveryNow(r.Ctx, r.User(), r.WebhookID(), r.Param("delivery")), "Trying now")
}

func (p webhookPages) skipWebhookDelivery(r *request) error {
	return p.webhookDone(r, p.webhooks.SkipWebhookDelivery(r.Ctx, r.User(), r.WebhookID(), r.Param("delivery")), "Skipped")
}

func (p webhookPages) redeliverWebhook(r *request) error {
	_, err := p.webhooks.RedeliverWebhook(r.Ctx, r.User(), r.WebhookID(), r.Param("delivery"))
	return p.sendingDone(r, err, "Sending it again, as a new delivery")
}

func (p webhookPages) recoverWebhook(r *request) error {
	recovered, err := p.webhooks.RecoverWebhook(r.Ctx, r.User(), r.WebhookID(), r.FormValue("since"))
	if err != nil {
		return p.webhookDone(r, err, "")
	}
	if recovered == 0 {
		return p.webhookDone(r, nil, "Nothing was given up or missed since then")
	}
	return p.sendingDone(r, nil, fmt.Sprintf("Sending %d again", recovered))
}
