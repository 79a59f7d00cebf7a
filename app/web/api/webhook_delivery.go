package api

import (
	"encoding/json"
	"net/http"

	"belfry/app/hub/webhook"
	"belfry/app/model"
)

type webhookDeliveryJSON struct {
	ID            string              `json:"id"`
	Event         model.EventKind     `json:"event"`
	EventID       string              `json:"event_id"`
	Message       string              `json:"message"`
	Status        model.WebhookStatus `json:"status"`
	Attempts      int64               `json:"attempts"`
	Summary       string              `json:"summary"`
	Redelivery    bool                `json:"redelivery"`
	NextAttemptAt model.Time          `json:"next_attempt_at"`
	CreatedAt     model.Time          `json:"created_at"`
}

type webhookAttemptJSON struct {
	Number     int64      `json:"number"`
	At         model.Time `json:"at"`
	DurationMS int64      `json:"duration_ms"`
	URL        string     `json:"url"`
	Headers    string     `json:"request_headers"`
	Status     int        `json:"status"`
	Reply      string     `json:"reply"`
	Fault      *string    `json:"fault"`
	Summary    string     `json:"summary"`
}

func webhookDeliveryOf(d model.WebhookDelivery) webhookDeliveryJSON {
	return webhookDeliveryJSON{
		ID: d.ID, Event: d.Event, EventID: d.EventID, Message: d.Message, Status: d.Status, Attempts: d.Attempts, Summary: d.Summary(),
		Redelivery: d.IsRedelivery, NextAttemptAt: d.DueAt, CreatedAt: d.CreatedAt,
	}
}

func (h webhookHandlers) listWebhookDeliveries(r *request) error {
	hook, err := h.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	filter, paging, err := r.WebhookLogView(hook)
	if err != nil {
		return err
	}
	page, err := h.webhooks.WebhookLog(r.Ctx, []model.Webhook{hook}, filter, paging)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(page, webhookDeliveryOf))
}

func (h webhookHandlers) getWebhookDelivery(r *request) error {
	hook, err := h.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	detail, err := h.webhooks.WebhookDelivery(r.Ctx, hook, r.Param("delivery"))
	if err != nil {
		return err
	}
	history := model.Map(detail.History, func(a model.Attempt) webhookAttemptJSON {
		return webhookAttemptJSON{
			Number: a.Number, At: a.At, DurationMS: a.Duration.Milliseconds(), URL: a.URL, Headers: a.Headers,
			Status: a.Status, Reply: a.Reply, Fault: orNull(string(a.Fault)), Summary: a.Summary(),
		}
	})
	return h.webhooks.WriteDeliveryPart(r.Ctx, hook, detail.ID, webhook.FormPayload, func(_ string, payload []byte) error {
		return r.JSON(http.StatusOK, struct {
			webhookDeliveryJSON
			ForgeDeliveryID *string              `json:"forge_delivery_id"`
			Payload         json.RawMessage      `json:"payload"`
			Curl            string               `json:"curl"`
			History         []webhookAttemptJSON `json:"history"`
		}{webhookDeliveryOf(detail.WebhookDelivery), orNull(detail.ForgeDeliveryID), payload, detail.Curl.Text, history})
	})
}

func (h webhookHandlers) downloadWebhookDelivery(part webhook.BodyPart) handler {
	return func(r *request) error { return r.DownloadDelivery(h.webhooks, part) }
}

func (h webhookHandlers) pingWebhook(r *request) error {
	ping, err := h.webhooks.PingWebhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, webhookDeliveryOf(ping))
}

func (h webhookHandlers) sendWebhookReminder(r *request) error {
	sent, err := h.webhooks.SendWebhookReminder(r.Ctx, r.User(), r.WebhookID())
	if err != nil || sent == nil {
		return r.done(err)
	}
	return r.JSON(http.StatusCreated, webhookDeliveryOf(*sent))
}

func (h webhookHandlers) redeliverWebhook(r *request) error {
	again, err := h.webhooks.RedeliverWebhook(r.Ctx, r.User(), r.WebhookID(), r.Param("delivery"))
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, webhookDeliveryOf(again))
}

func (h webhookHandlers) recoverWebhook(r *request) error {
	var in struct {
		Since string `json:"since"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	recovered, err := h.webhooks.RecoverWebhook(r.Ctx, r.User(), r.WebhookID(), in.Since)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, struct {
		Recovered int `json:"recovered"`
	}{recovered})
}
