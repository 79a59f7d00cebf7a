package web

import (
	"net/http"

	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/views"
)

// webhookForm reads the form both as the hub takes it and as it is drawn again after a refusal.
func (r *request) webhookForm() (webhook.Input, views.WebhookForm) {
	form := views.WebhookForm{URL: r.FormValue("url"), Format: model.Format(r.FormValue("content_type")), IsInsecure: r.FormValue("insecure_ssl") != ""}
	events := r.Request().PostForm["events"]
	if r.FormValue("scope") == "all" {
		events = []string{string(model.AllEvents)}
	}
	for _, name := range events {
		form.Events = append(form.Events, model.EventKind(name))
	}
	return webhook.Input{URL: &form.URL, Secret: r.FormValue("secret"), Events: &events, Format: new(string(form.Format)), Insecure: &form.IsInsecure}, form
}

func (s webhookPages) showNewWebhook(r *request, form views.WebhookForm) error {
	owner, err := s.webhooks.WebhookOwner(r.Ctx, r.User(), r.WebhookOwnerSlug())
	if err != nil {
		return err
	}
	return r.render(formStatus(form.Err), views.WebhookNew(r.chrome("New webhook", "repos"), owner, form))
}

func (s webhookPages) createWebhook(r *request) error {
	in, form := r.webhookForm()
	hook, secret, err := s.webhooks.CreateWebhook(r.Ctx, r.User(), r.WebhookOwnerSlug(), in)
	switch form.Err = err; {
	case isInvalid(err):
		return s.showNewWebhook(r, form)
	case err != nil:
		return err
	case secret == in.Secret || hook.Format.IsChat():
		// They have the secret already, or the chat service has no use for it.
		r.flash("Webhook added")
		return r.redirect(hook.Path())
	default:
		return r.revealWebhookSecret(hook, secret)
	}
}

func (s webhookPages) showWebhookSettings(r *request) error {
	hook, err := s.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	form := views.WebhookForm{URL: hook.URL, Format: hook.Format, Events: hook.Events, IsInsecure: hook.IsInsecure}
	return r.render(http.StatusOK, views.WebhookSettings(r.chrome("Webhook settings", "repos"), hook, form))
}

func (s webhookPages) updateWebhook(r *request) error {
	in, form := r.webhookForm()
	hook, err := s.webhooks.UpdateWebhook(r.Ctx, r.User(), r.WebhookID(), in)
	if form.Err = err; isInvalid(err) {
		return r.render(http.StatusUnprocessableEntity, views.WebhookSettings(r.chrome("Webhook settings", "repos"), hook, form))
	}
	return s.webhookDone(r, err, "Saved")
}

func (s webhookPages) rotateWebhook(r *request) error {
	hook, secret, err := s.webhooks.RotateWebhookSecret(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	return r.revealWebhookSecret(hook, secret)
}

func (s webhookPages) deleteWebhook(r *request) error {
	hook, err := s.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err == nil {
		err = s.webhooks.DeleteWebhook(r.Ctx, r.User(), hook.ID)
	}
	if err != nil {
		return err
	}
	r.flash("Webhook deleted")
	return r.redirect(hook.Owner.Path())
}
