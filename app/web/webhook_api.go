package web

import (
	"net/http"

	"belfry/app/hub/webhook"
	"belfry/app/model"
)

func (s *Server) webhookAPIRoutes(r routes) {
	for _, owner := range []string{"/repos/:owner/:repo", "/orgs/:org"} {
		r.api.GET(owner+"/hooks", s.apiListWebhooks)
		r.api.POST(owner+"/hooks", s.apiCreateWebhook)
	}
	hook := r.api.under("/hooks/:id")
	hook.GET("", s.apiGetWebhook)
	hook.PATCH("", s.apiUpdateWebhook)
	hook.DELETE("", func(r *request) error { return r.done(s.hub.DeleteWebhook(r.ctx, r.user(), r.webhookID())) })
	hook.POST("/rotate", s.apiRotateWebhook)
	hook.POST("/ping", s.apiPingWebhook)
	hook.POST("/try", func(r *request) error { return r.done(s.hub.TryWebhookNow(r.ctx, r.user(), r.webhookID())) })
	hook.POST("/recover", s.apiRecoverWebhook)
	hook.GET("/deliveries", s.apiListWebhookDeliveries)
	hook.GET("/deliveries/:delivery", s.apiGetWebhookDelivery)
	hook.POST("/deliveries/:delivery/redeliver", s.apiRedeliverWebhook)
	hook.POST("/deliveries/:delivery/try", func(r *request) error {
		return r.done(s.hub.TryWebhookDeliveryNow(r.ctx, r.user(), r.webhookID(), r.param("delivery")))
	})
}

func (r *request) webhookID() model.WebhookID { return model.WebhookID(r.id("id")) }

// webhookOwnerSlug is the organization or the repository that the path names.
func (r *request) webhookOwnerSlug() string {
	if org := r.param("org"); org != "" {
		return org
	}
	return r.slug()
}

type webhookJSON struct {
	ID          model.WebhookID     `json:"id"`
	URL         string              `json:"url"`
	Events      model.WebhookEvents `json:"events"`
	ContentType model.Format        `json:"content_type"`
	Active      bool                `json:"active"`
	InsecureSSL bool                `json:"insecure_ssl"`
	State       model.WebhookState  `json:"state"`
	Summary     string              `json:"summary"`
	Failures    int64               `json:"failures"`
	NextProbeAt model.Time          `json:"next_probe_at"`
	CreatedAt   model.Time          `json:"created_at"`
}

type webhookWithSecretJSON struct {
	webhookJSON
	Secret string `json:"secret"`
}

func webhookOf(hook model.Webhook) webhookJSON {
	return webhookJSON{
		ID: hook.ID, URL: hook.URL, Events: hook.Events, ContentType: hook.Format, Active: hook.IsActive, InsecureSSL: hook.IsInsecure,
		State: hook.State(), Summary: hook.Summary(), Failures: hook.Failures, NextProbeAt: hook.ProbeAt, CreatedAt: hook.CreatedAt,
	}
}

func (s *Server) apiListWebhooks(r *request) error {
	owner, err := s.hub.WebhookOwner(r.ctx, r.user(), r.webhookOwnerSlug())
	if err != nil {
		return err
	}
	paging, err := r.paging()
	if err != nil {
		return err
	}
	hooks, err := s.hub.Webhooks(r.ctx, owner)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(pageOf(hooks, paging, func(hook model.Webhook) int64 { return int64(hook.ID) }), webhookOf))
}

func (s *Server) apiCreateWebhook(r *request) error {
	var in webhook.Input
	if err := r.decode(&in); err != nil {
		return err
	}
	hook, secret, err := s.hub.CreateWebhook(r.ctx, r.user(), r.webhookOwnerSlug(), in)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, webhookWithSecretJSON{webhookOf(hook), secret})
}

func (s *Server) apiGetWebhook(r *request) error {
	hook, err := s.hub.Webhook(r.ctx, r.user(), r.webhookID())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, webhookOf(hook))
}

func (s *Server) apiUpdateWebhook(r *request) error {
	var in webhook.Input
	if err := r.decode(&in); err != nil {
		return err
	}
	hook, err := s.hub.UpdateWebhook(r.ctx, r.user(), r.webhookID(), in)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, webhookOf(hook))
}

func (s *Server) apiRotateWebhook(r *request) error {
	hook, secret, err := s.hub.RotateWebhookSecret(r.ctx, r.user(), r.webhookID())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, webhookWithSecretJSON{webhookOf(hook), secret})
}
