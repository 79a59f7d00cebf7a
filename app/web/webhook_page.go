package web

import (
	"net/http"

	"belfry/app/model"
	"belfry/views"
)

func (s *Server) webhookPageRoutes(r routes) {
	for _, owner := range []group{r.repoPages(), r.pages.under("/orgs/:org")} {
		owner.GET("/webhooks", s.showWebhooks)
		owner.GET("/webhooks/new", func(r *request) error {
			return s.showNewWebhook(r, views.WebhookForm{Events: model.WebhookEvents{model.AllEvents}})
		})
		owner.POST("/webhooks", s.createWebhook)
	}
	hook := r.pages.under("/webhooks/:id")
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

func (s *Server) showWebhooks(r *request) error {
	owner, err := s.hub.WebhookOwner(r.ctx, r.user(), r.webhookOwnerSlug())
	if err != nil {
		return err
	}
	hooks, err := s.hub.Webhooks(r.ctx, owner)
	if err != nil {
		return err
	}
	activity := make([]model.WebhookActivity, len(hooks))
	for i, hook := range hooks {
		if activity[i], err = s.hub.WebhookActivity(r.ctx, r.user(), hook); err != nil {
			return err
		}
	}
	log, err := r.webhookLogView(owner.Path(), hooks...)
	if err != nil {
		return err
	}
	org, err := s.hub.WebhookOwner(r.ctx, r.user(), owner.Repo.OrgSlug())
	if model.KindOf(err) == model.KindNotFound {
		org = model.WebhookOwner{}
	} else if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.WebhookList(r.chrome("Webhooks · "+owner.Name(), "repos"), owner, org, activity, log))
}

// showWebhook draws a webhook's page, with the refusal of an action on it if there was one.
func (s *Server) showWebhook(r *request, refusal error) error {
	hook, err := s.hub.Webhook(r.ctx, r.user(), r.webhookID())
	if err != nil {
		return err
	}
	page := views.WebhookPage{Secret: r.takeWebhookSecret(hook), Since: r.FormValue("since"), Err: refusal}
	if page.WebhookActivity, err = s.hub.WebhookActivity(r.ctx, r.user(), hook); err != nil {
		return err
	}
	if page.Log, err = r.webhookLogView(hook.Path(), hook); err != nil {
		return err
	}
	return r.render(formStatus(refusal), views.Webhook(r.chrome("Webhook · "+hook.Owner.Name(), "repos"), page))
}

// webhookLogView is the log with the delivery that ?open= names, unless that has been pruned.
func (r *request) webhookLogView(path string, hooks ...model.Webhook) (log views.WebhookLog, err error) {
	log = views.WebhookLog{Path: path, Cursor: r.QueryParam("cursor"), NamesEndpoints: len(hooks) > 1}
	if log.Page, log.Filter, err = r.webhookLog(hooks...); err != nil || r.QueryParam("open") == "" {
		return log, err
	}
	for _, hook := range hooks {
		open, err := r.server.hub.WebhookDelivery(r.ctx, hook, r.QueryParam("open"))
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
