package web

import (
	"net/http"

	"belfry/app/hub/connection"
	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/views"
)

// webhookPages manage webhooks and show their delivery log.
type webhookPages struct {
	webhooks *webhook.Endpoints
	forges   *connection.Forges
}

func (p webhookPages) addRoutes(r routes) {
	for _, owner := range []group{r.repo, r.pages.Under("/orgs/:org"), r.admin.Under("/connections/:name")} {
		owner.GET("/webhooks", p.showWebhooks)
		owner.GET("/webhooks/new", func(r *request) error {
			return p.showNewWebhook(r, views.WebhookForm{Events: model.WebhookEvents{model.AllEvents}, Reminder: views.ReminderFormOf(nil, r.User())})
		})
		owner.POST("/webhooks", p.createWebhook)
	}
	hook := r.pages.Under("/webhooks/:id")
	hook.GET("", func(r *request) error { return p.showWebhook(r, nil) })
	hook.GET("/settings", p.showWebhookSettings)
	hook.POST("/settings", p.updateWebhook)
	hook.POST("/rotate", p.rotateWebhook)
	hook.POST("/delete", p.deleteWebhook)
	hook.POST("/on", p.switchWebhook(true, "Switched on"))
	hook.POST("/off", p.switchWebhook(false, "Switched off"))
	hook.POST("/ping", p.pingWebhook)
	hook.POST("/remind", p.sendWebhookReminder)
	hook.POST("/try", p.tryWebhook)
	hook.POST("/gap", p.mendRelayGap)
	hook.POST("/recover", p.recoverWebhook)
	for _, part := range []webhook.BodyPart{webhook.WholeBody, webhook.FormPayload} {
		hook.GET("/deliveries/:delivery/"+string(part), func(r *request) error { return r.DownloadDelivery(p.webhooks, part) })
	}
	hook.POST("/deliveries/:delivery/redeliver", p.redeliverWebhook)
	hook.POST("/deliveries/:delivery/try", p.tryWebhookDelivery)
	hook.POST("/deliveries/:delivery/skip", p.skipWebhookDelivery)
}

func (p webhookPages) showWebhooks(r *request) error {
	owner, err := p.webhooks.WebhookOwner(r.Ctx, r.User(), r.WebhookOwnerSlug())
	if err != nil {
		return err
	}
	hooks, err := p.webhooks.Webhooks(r.Ctx, owner)
	if err != nil {
		return err
	}
	activity := make([]model.WebhookActivity, len(hooks))
	for i, hook := range hooks {
		if activity[i], err = p.webhooks.WebhookActivity(r.Ctx, r.User(), hook); err != nil {
			return err
		}
	}
	log, err := p.readLog(r, owner.Path(), hooks...)
	if err != nil {
		return err
	}
	org, err := p.webhooks.WebhookOwner(r.Ctx, r.User(), owner.Repo.OrgSlug())
	if model.KindOf(err) == model.KindNotFound {
		org = model.WebhookOwner{}
	} else if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.WebhookList(r.webhookChrome("Webhooks · "+owner.Name(), owner), owner, org, activity, log))
}

// showWebhook draws a webhook's page, with the refusal of an action on it if there was one.
func (p webhookPages) showWebhook(r *request, refusal error) error {
	hook, err := p.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	page := views.WebhookPage{Secret: r.takeWebhookSecret(hook), Since: r.FormValue("since"), Err: refusal}
	if page.WebhookActivity, err = p.webhooks.WebhookActivity(r.Ctx, r.User(), hook); err != nil {
		return err
	}
	if page.Holder, err = p.webhooks.HoldingDelivery(r.Ctx, hook); err != nil {
		return err
	}
	if page.Gap, err = p.forges.RelayGap(r.Ctx, r.User(), hook); err != nil {
		return err
	}
	if page.Log, err = p.readLog(r, hook.Path(), hook); err != nil {
		return err
	}
	return r.render(formStatus(refusal), views.Webhook(r.webhookChrome("Webhook · "+hook.Owner.Name(), hook.Owner), page))
}

func (r *request) webhookChrome(title string, owner model.WebhookOwner) views.Chrome {
	if owner.Holder().IsWholeConnection() {
		return r.chrome(title, views.InAdmin)
	}
	return r.chrome(title, views.InRepos)
}

// readLog reads a page of the delivery log, and the details of the delivery that ?open= names, if it still exists.
func (p webhookPages) readLog(r *request, path string, hooks ...model.Webhook) (log views.WebhookLog, err error) {
	log = views.WebhookLog{Path: path, Cursor: r.QueryParam("cursor"), Hooks: hooks}
	var paging model.Paging
	if log.Filter, paging, err = r.WebhookLogView(hooks...); err != nil {
		return log, err
	}
	if log.Page, err = p.webhooks.WebhookLog(r.Ctx, hooks, log.Filter, paging); err != nil {
		return log, err
	}
	if r.QueryParam("open") == "" {
		return log, nil
	}
	for _, hook := range hooks {
		open, err := p.webhooks.WebhookDelivery(r.Ctx, hook, r.QueryParam("open"))
		if model.KindOf(err) != model.KindNotFound {
			log.Open = &open
			return log, err
		}
	}
	return log, nil
}
