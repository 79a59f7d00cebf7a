package api

import (
	"net/http"

	"belfry/app/hub/webhook"
	"belfry/app/model"
)

// webhookHandlers serve webhooks and their deliveries.
type webhookHandlers struct {
	webhooks *webhook.Endpoints
}

func (s webhookHandlers) addRoutes(r routes) {
	for _, owner := range []string{"/repos/:owner/:repo", "/orgs/:org"} {
		r.callers.GET(owner+"/hooks", s.listWebhooks)
		r.callers.POST(owner+"/hooks", s.createWebhook)
	}
	hook := r.callers.Under("/hooks/:id")
	hook.GET("", s.getWebhook)
	hook.PATCH("", s.updateWebhook)
	hook.DELETE("", func(r *request) error { return r.done(s.webhooks.DeleteWebhook(r.Ctx, r.User(), r.WebhookID())) })
	hook.POST("/rotate", s.rotateWebhook)
	hook.POST("/ping", s.pingWebhook)
	hook.POST("/try", func(r *request) error { return r.done(s.webhooks.TryWebhookNow(r.Ctx, r.User(), r.WebhookID())) })
	hook.POST("/recover", s.recoverWebhook)
	hook.GET("/deliveries", s.listWebhookDeliveries)
	hook.GET("/deliveries/:delivery", s.getWebhookDelivery)
	hook.POST("/deliveries/:delivery/redeliver", s.redeliverWebhook)
	hook.POST("/deliveries/:delivery/try", func(r *request) error {
		return r.done(s.webhooks.TryWebhookDeliveryNow(r.Ctx, r.User(), r.WebhookID(), r.Param("delivery")))
	})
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

func (s webhookHandlers) listWebhooks(r *request) error {
	owner, err := s.webhooks.WebhookOwner(r.Ctx, r.User(), r.WebhookOwnerSlug())
	if err != nil {
		return err
	}
	paging, err := r.Paging()
	if err != nil {
		return err
	}
	hooks, err := s.webhooks.Webhooks(r.Ctx, owner)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(pageOf(hooks, paging, func(hook model.Webhook) int64 { return int64(hook.ID) }), webhookOf))
}

func (s webhookHandlers) createWebhook(r *request) error {
	var in webhook.Input
	if err := r.decode(&in); err != nil {
		return err
	}
	hook, secret, err := s.webhooks.CreateWebhook(r.Ctx, r.User(), r.WebhookOwnerSlug(), in)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, webhookWithSecretJSON{webhookOf(hook), secret})
}

func (s webhookHandlers) getWebhook(r *request) error {
	hook, err := s.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, webhookOf(hook))
}

func (s webhookHandlers) updateWebhook(r *request) error {
	var in webhook.Input
	if err := r.decode(&in); err != nil {
		return err
	}
	hook, err := s.webhooks.UpdateWebhook(r.Ctx, r.User(), r.WebhookID(), in)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, webhookOf(hook))
}

func (s webhookHandlers) rotateWebhook(r *request) error {
	hook, secret, err := s.webhooks.RotateWebhookSecret(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, webhookWithSecretJSON{webhookOf(hook), secret})
}
