package web

import (
	"fmt"

	"belfry/app/hub/webhook"
	"belfry/app/model"
)

// webhookDone ends an action on a webhook by saying what was done, or why it was refused.
func (s *Server) webhookDone(r *request, err error, done string) error {
	if isInvalid(err) {
		return s.showWebhook(r, err)
	}
	if err != nil {
		return err
	}
	r.flash(done)
	return r.back(model.Webhook{ID: r.webhookID()}.Path())
}

func (s *Server) switchWebhook(active bool, done string) handler {
	return func(r *request) error {
		_, err := s.hub.UpdateWebhook(r.ctx, r.user(), r.webhookID(), webhook.Input{Active: &active})
		return s.webhookDone(r, err, done)
	}
}

func (s *Server) pingWebhook(r *request) error {
	_, err := s.hub.PingWebhook(r.ctx, r.user(), r.webhookID())
	return s.webhookDone(r, err, "Sending a ping")
}

func (s *Server) tryWebhook(r *request) error {
	return s.webhookDone(r, s.hub.TryWebhookNow(r.ctx, r.user(), r.webhookID()), "Trying now")
}

func (s *Server) tryWebhookDelivery(r *request) error {
	return s.webhookDone(r, s.hub.TryWebhookDeliveryNow(r.ctx, r.user(), r.webhookID(), r.param("delivery")), "Trying now")
}

func (s *Server) redeliverWebhook(r *request) error {
	_, err := s.hub.RedeliverWebhook(r.ctx, r.user(), r.webhookID(), r.param("delivery"))
	return s.webhookDone(r, err, "Sending it again, as a new delivery")
}

func (s *Server) recoverWebhook(r *request) error {
	recovered, err := s.hub.RecoverWebhook(r.ctx, r.user(), r.webhookID(), r.FormValue("since"))
	if recovered == 0 {
		return s.webhookDone(r, err, "Nothing was given up or missed since then")
	}
	return s.webhookDone(r, err, fmt.Sprintf("Sending %d again", recovered))
}
