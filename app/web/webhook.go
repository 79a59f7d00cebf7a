package web

import (
	"net/http"

	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/views"
)

// webhookPages manage webhooks and show their delivery log.
type webhookPages struct {
	webhooks *webhook.Endpoints
}

func (s webhookPages) addRoutes(r routes) {
	for _, owner := range []group{r.repo, r.pages.Under("/orgs/:org")} {
		owner.GET("/webhooks", s.showWebhooks)
		owner.GET("/webhooks/new", func(r *request) error {
			return s.showNewWebhook(r, views.WebhookForm{Events: model.WebhookEvents{model.AllEvents}})
		})
		owner.POST("/webhooks", s.createWebhook)
	}
	hook := r.pages.Under("/webhooks/:id")
	hook.GET("", func(r *request) error { return s.showWebhook(r, nil) })
	hook.GET("/settings", s.showWebhookSettings)
	hook.POST("/settings", s.updateWebhook)
	hook.POST("/rotate", s.rotateWebhook)
	hook.POST("/delete", s.deleteWebhook)
	hook.POST("/on", s.switchWebhook(true, "Switched on"))
	hook.POST("/off", s.switchWebhook(false, "Switched off"))
	hook.POST("/ping", s.pingWebhook)
	hook.POST("/try", s.tryWebhook)
	hook.POST("/recover", s.recoverWebhook)
	hook.POST("/deliveries/:delivery/redeliver", s.redeliverWebhook)
	hook.POST("/deliveries/:delivery/try", s.tryWebhookDelivery)
}

func (s webhookPages) showWebhooks(r *request) error {
	owner, err := s.webhooks.WebhookOwner(r.Ctx, r.User(), r.WebhookOwnerSlug())
	if err != nil {
		return err
	}
	hooks, err := s.webhooks.Webhooks(r.Ctx, owner)
	if err != nil {
		return err
	}
	activity := make([]model.WebhookActivity, len(hooks))
	for i, hook := range hooks {
		if activity[i], err = s.webhooks.WebhookActivity(r.Ctx, r.User(), hook); err != nil {
			return err
		}
	}
	log, err := s.readLog(r, owner.Path(), hooks...)
	if err != nil {
		return err
	}
	org, err := s.webhooks.WebhookOwner(r.Ctx, r.User(), owner.Repo.OrgSlug())
	if model.KindOf(err) == model.KindNotFound {
		org = model.WebhookOwner{}
	} else if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.WebhookList(r.chrome("Webhooks · "+owner.Name(), "repos"), owner, org, activity, log))
}

// showWebhook draws a webhook's page, with the refusal of an action on it if there was one.
func (s webhookPages) showWebhook(r *request, refusal error) error {
	hook, err := s.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	page := views.WebhookPage{Secret: r.takeWebhookSecret(hook), Since: r.FormValue("since"), Err: refusal}
	if page.WebhookActivity, err = s.webhooks.WebhookActivity(r.Ctx, r.User(), hook); err != nil {
		return err
	}
	if page.Log, err = s.readLog(r, hook.Path(), hook); err != nil {
		return err
	}
	return r.render(formStatus(refusal), views.Webhook(r.chrome("Webhook · "+hook.Owner.Name(), "repos"), page))
}

// readLog is the log with the delivery that ?open= names, unless that has been pruned.
func (s webhookPages) readLog(r *request, path string, hooks ...model.Webhook) (log views.WebhookLog, err error) {
	log = views.WebhookLog{Path: path, Cursor: r.QueryParam("cursor"), NamesEndpoints: len(hooks) > 1}
	var paging model.Paging
	if log.Filter, paging, err = r.WebhookLogView(); err != nil {
		return log, err
	}
	if log.Page, err = s.webhooks.WebhookLog(r.Ctx, hooks, log.Filter, paging); err != nil {
		return log, err
	}
	if r.QueryParam("open") == "" {
		return log, nil
	}
	for _, hook := range hooks {
		open, err := s.webhooks.WebhookDelivery(r.Ctx, hook, r.QueryParam("open"))
		if model.KindOf(err) != model.KindNotFound {
			log.Open = &open
			return log, err
		}
	}
	return log, nil
}

func webhookSecretCookie(hook model.Webhook) string { return "belfry_webhook_" + hook.ID.String() }

// revealWebhookSecret carries a new secret across the redirect to its one
// showing, so that a reload neither shows it again nor repeats the action.
func (r *request) revealWebhookSecret(hook model.Webhook, secret string) error {
	r.leaveCookie(webhookSecretCookie(hook), secret)
	return r.redirect(hook.Path())
}

func (r *request) takeWebhookSecret(hook model.Webhook) string {
	// Another tab's refresh must not use up the showing.
	if r.Request().Header.Get("HX-Request") != "" {
		return ""
	}
	return r.takeCookie(webhookSecretCookie(hook))
}
