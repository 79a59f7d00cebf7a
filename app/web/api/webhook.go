package api

import (
	"cmp"
	"encoding/json"
	"net/http"

	"belfry/app/chat"
	"belfry/app/hub/webhook"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/app/web/router"
)

// webhookHandlers serve webhooks and their deliveries.
type webhookHandlers struct {
	webhooks *webhook.Endpoints
}

func (h webhookHandlers) addRoutes(r routes) {
	for _, owner := range []router.Group[*request]{r.callers.Under("/repos/:owner/:repo"), r.callers.Under("/orgs/:org"), r.admins.Under("/connections/:name")} {
		owner.GET("/hooks", h.listWebhooks)
		owner.POST("/hooks", h.createWebhook)
	}
	hook := r.callers.Under("/hooks/:id")
	hook.GET("", h.getWebhook)
	hook.PATCH("", h.updateWebhook)
	hook.DELETE("", func(r *request) error { return r.done(h.webhooks.DeleteWebhook(r.Ctx, r.User(), r.WebhookID())) })
	hook.POST("/rotate", h.rotateWebhook)
	hook.POST("/ping", h.pingWebhook)
	hook.POST("/remind", withoutFields(h.sendWebhookReminder))
	hook.POST("/try", func(r *request) error { return r.done(h.webhooks.TryWebhookNow(r.Ctx, r.User(), r.WebhookID())) })
	hook.POST("/recover", h.recoverWebhook)
	hook.GET("/deliveries", h.listWebhookDeliveries)
	hook.GET("/deliveries/:delivery", h.getWebhookDelivery)
	hook.GET("/deliveries/:delivery/body", h.downloadWebhookDelivery(webhook.WholeBody))
	hook.GET("/deliveries/:delivery/payload", h.downloadWebhookDelivery(webhook.FormPayload))
	hook.POST("/deliveries/:delivery/redeliver", h.redeliverWebhook)
	hook.POST("/deliveries/:delivery/skip", withoutFields(func(r *request) error {
		return r.done(h.webhooks.SkipWebhookDelivery(r.Ctx, r.User(), r.WebhookID(), r.Param("delivery")))
	}))
	hook.POST("/deliveries/:delivery/try", func(r *request) error {
		return r.done(h.webhooks.TryWebhookDeliveryNow(r.Ctx, r.User(), r.WebhookID(), r.Param("delivery")))
	})
}

type webhookJSON struct {
	ID             model.WebhookID      `json:"id"`
	URL            string               `json:"url"`
	Events         model.WebhookEvents  `json:"events"`
	Filter         string               `json:"filter"`
	ContentType    model.Format         `json:"content_type"`
	Room           string               `json:"room"`
	HasToken       bool                 `json:"has_token"`
	ShowPrivate    bool                 `json:"show_private"`
	Reminder       *webhookReminderJSON `json:"reminder"`
	NextReminderAt model.Time           `json:"next_reminder_at"`
	Headers        input.Headers        `json:"headers"`
	Ordered        bool                 `json:"ordered"`
	Awaits         *string              `json:"awaits"`
	Active         bool                 `json:"active"`
	InsecureSSL    bool                 `json:"insecure_ssl"`
	State          model.WebhookState   `json:"state"`
	Summary        string               `json:"summary"`
	Failures       int64                `json:"failures"`
	NextProbeAt    model.Time           `json:"next_probe_at"`
	Listener       *listenerJSON        `json:"listener"`
	CreatedAt      model.Time           `json:"created_at"`
}

type webhookReminderJSON struct {
	Days      []string `json:"days"`
	At        string   `json:"at"`
	Timezone  string   `json:"timezone"`
	OlderThan string   `json:"older_than"`
}

type webhookWithSecretJSON struct {
	webhookJSON
	Secret string `json:"secret"`
}

func webhookOf(hook model.Webhook) webhookJSON {
	out := webhookJSON{
		ID: hook.ID, URL: hook.URL, Events: hook.Events, Filter: hook.Filter, ContentType: hook.Format, Active: hook.IsActive, InsecureSSL: hook.IsInsecure,
		State: hook.State(), Summary: hook.Summary(), Failures: hook.Failures, NextProbeAt: hook.ProbeAt, CreatedAt: hook.CreatedAt,
		Room: hook.Room, HasToken: hook.HasToken, ShowPrivate: hook.IsPrivateShown, Listener: listenerOf(hook),
		Headers: input.Headers{}, Ordered: hook.IsOrdered, Awaits: orNull(hook.Owner.Awaited),
	}
	for _, name := range hook.HeaderNames {
		out.Headers[name] = send.Redacted
	}
	if r := hook.Reminder; r != nil {
		out.Reminder, out.NextReminderAt = &webhookReminderJSON{Days: r.Days, At: r.At, Timezone: r.Timezone, OlderThan: r.OlderThan.String()}, r.NextAt
	}
	return out
}

// decodeWebhook tells a reminder that is null from one that is missing.
func (r *request) decodeWebhook() (in webhook.Input, err error) {
	var raw struct {
		Reminder json.RawMessage `json:"reminder"`
	}
	err = r.decodeWith(func(body []byte, into any) error {
		return cmp.Or(json.Unmarshal(body, into), json.Unmarshal(body, &raw))
	}, &in)
	in.RemovesReminder = string(raw.Reminder) == "null"
	return in, err
}

// ignoreChatFields is for the fields that a webhook's format does not take. A program that is written for GitLab too sends a token.
func (r *request) ignoreChatFields(format model.Format) {
	for _, name := range []string{"token", "room"} {
		if _, isTaken := input.ChatField(chat.Of(model.ChatKind(format)), name); !isTaken {
			r.ignore(name)
		}
	}
}

func (h webhookHandlers) listWebhooks(r *request) error {
	owner, err := h.webhooks.WebhookOwner(r.Ctx, r.User(), r.WebhookOwnerSlug())
	if err != nil {
		return err
	}
	paging, err := r.Paging()
	if err != nil {
		return err
	}
	hooks, err := h.webhooks.Webhooks(r.Ctx, owner)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(pageOf(hooks, paging, func(hook model.Webhook) int64 { return int64(hook.ID) }), webhookOf))
}

func (h webhookHandlers) createWebhook(r *request) error {
	in, err := r.decodeWebhook()
	if err != nil {
		return err
	}
	hook, secret, err := h.webhooks.CreateWebhook(r.Ctx, r.User(), r.WebhookOwnerSlug(), in)
	if err != nil {
		return err
	}
	r.ignoreChatFields(hook.Format)
	return r.JSON(http.StatusCreated, webhookWithSecretJSON{webhookOf(hook), secret})
}

func (h webhookHandlers) getWebhook(r *request) error {
	hook, err := h.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, webhookOf(hook))
}

func (h webhookHandlers) updateWebhook(r *request) error {
	in, err := r.decodeWebhook()
	if err != nil {
		return err
	}
	hook, err := h.webhooks.UpdateWebhook(r.Ctx, r.User(), r.WebhookID(), in)
	if err != nil {
		return err
	}
	r.ignoreChatFields(hook.Format)
	return r.JSON(http.StatusOK, webhookOf(hook))
}

func (h webhookHandlers) rotateWebhook(r *request) error {
	hook, secret, err := h.webhooks.RotateWebhookSecret(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, webhookWithSecretJSON{webhookOf(hook), secret})
}
