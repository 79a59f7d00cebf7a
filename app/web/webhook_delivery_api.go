package web

import (
	"encoding/json"
	"net/http"

	"belfry/app/input"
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

// webhookLog reads the page of the log that the query string asks for.
func (r *request) webhookLog(hooks ...model.Webhook) (page model.Page[model.WebhookDelivery], filter model.WebhookLogFilter, err error) {
	if filter, err = input.ParseWebhookLogFilter(r.QueryParam("status"), r.QueryParam("event")); err != nil {
		return page, filter, err
	}
	paging, err := r.paging()
	if err != nil {
		return page, filter, err
	}
	page, err = r.server.hub.WebhookLog(r.ctx, hooks, filter, paging)
	return page, filter, err
}

func (s *Server) apiListWebhookDeliveries(r *request) error {
	hook, err := s.hub.Webhook(r.ctx, r.user(), r.webhookID())
	if err != nil {
		return err
	}
	page, _, err := r.webhookLog(hook)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(page, webhookDeliveryOf))
}

func (s *Server) apiGetWebhookDelivery(r *request) error {
	hook, err := s.hub.Webhook(r.ctx, r.user(), r.webhookID())
	if err != nil {
		return err
	}
	detail, err := s.hub.WebhookDelivery(r.ctx, hook, r.param("delivery"))
	if err != nil {
		return err
	}
	history := itemsOf(detail.History, func(a model.Attempt) webhookAttemptJSON {
		return webhookAttemptJSON{
			Number: a.Number, At: a.At, DurationMS: a.Duration.Milliseconds(), URL: a.URL, Headers: a.Headers,
			Status: a.Status, Reply: a.Reply, Fault: orNull(string(a.Fault)), Summary: a.Summary(),
		}
	})
	return r.JSON(http.StatusOK, struct {
		webhookDeliveryJSON
		Payload json.RawMessage      `json:"payload"`
		History []webhookAttemptJSON `json:"history"`
	}{webhookDeliveryOf(detail.WebhookDelivery), json.RawMessage(detail.Payload), history})
}

func (s *Server) apiPingWebhook(r *request) error {
	ping, err := s.hub.PingWebhook(r.ctx, r.user(), r.webhookID())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, webhookDeliveryOf(ping))
}

func (s *Server) apiRedeliverWebhook(r *request) error {
	again, err := s.hub.RedeliverWebhook(r.ctx, r.user(), r.webhookID(), r.param("delivery"))
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, webhookDeliveryOf(again))
}

func (s *Server) apiRecoverWebhook(r *request) error {
	var in struct {
		Since string `json:"since"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	recovered, err := s.hub.RecoverWebhook(r.ctx, r.user(), r.webhookID(), in.Since)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, struct {
		Recovered int `json:"recovered"`
	}{recovered})
}
