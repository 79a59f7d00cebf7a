package web

import (
	"cmp"
	"strings"

	"belfry/app/chat"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/views"
)

func (p webhookPages) showNewWebhook(r *request, form views.WebhookForm) error {
	owner, err := p.webhooks.WebhookOwner(r.Ctx, r.User(), r.WebhookOwnerSlug())
	if err != nil {
		return err
	}
	form.Owner, form.IsNew = owner, true
	return r.render(formStatus(form.Err), views.WebhookNew(r.webhookChrome("New webhook", owner), form))
}

func (p webhookPages) createWebhook(r *request) error {
	in, form := r.webhookForm()
	slug, err := p.chosenOwner(r, form)
	if form.Err = cmp.Or(err, form.Err); isInvalid(form.Err) {
		return p.showNewWebhook(r, form)
	} else if err != nil {
		return err
	}
	hook, secret, err := p.webhooks.CreateWebhook(r.Ctx, r.User(), slug, in)
	switch form.Err = err; {
	case isInvalid(err):
		return p.showNewWebhook(r, form)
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

// chosenOwner is the slug of the page's owner, or of the one within it that a new relay's form names.
func (p webhookPages) chosenOwner(r *request, form views.WebhookForm) (string, error) {
	if form.Format != model.FormatForge || strings.TrimSpace(form.For) == "" {
		return r.WebhookOwnerSlug(), nil
	}
	within, err := p.webhooks.WebhookOwner(r.Ctx, r.User(), r.WebhookOwnerSlug())
	if err != nil {
		return "", err
	}
	name, err := input.ParseForgeName("for", form.For, within)
	if err != nil {
		return "", err
	}
	slug := within.Connection.SlugOf(name)
	if _, err = p.webhooks.RelayOwner(r.Ctx, r.User(), slug); model.KindOf(err) == model.KindNotFound {
		err = model.Invalid("for", "only an administrator of %s can give it a relay", name)
	}
	return slug, err
}

func (p webhookPages) showWebhookSettings(r *request) error {
	hook, err := p.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	return p.showWebhookForm(r, hook, views.WebhookForm{
		URL: hook.URL, Format: hook.Format, Events: hook.Events, Filter: hook.Filter, IsInsecure: hook.IsInsecure,
		Headers: redactedHeaderLines(hook.HeaderNames), IsOrdered: hook.IsOrdered,
		Room: hook.Room, IsPrivateShown: hook.IsPrivateShown, Reminder: views.ReminderFormOf(hook.Reminder, r.User()),
	})
}

func (p webhookPages) showWebhookForm(r *request, hook model.Webhook, form views.WebhookForm) error {
	token, _ := input.ChatField(chat.Of(model.ChatKind(hook.Format)), "token")
	form.Owner, form.HasToken, form.HasOptionalToken = hook.Owner, hook.HasToken, hook.HasToken && token.IsOptional
	if form.IsListener = hook.Listener != nil; form.IsListener {
		form.URL, form.Format = hook.URL, hook.Format
	}
	return r.render(formStatus(form.Err), views.WebhookSettings(r.webhookChrome("Webhook settings", hook.Owner), hook, form))
}

func (p webhookPages) updateWebhook(r *request) error {
	in, form := r.webhookForm()
	if form.Err != nil {
		hook, err := p.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
		if err != nil {
			return err
		}
		return p.showWebhookForm(r, hook, form)
	}
	hook, err := p.webhooks.UpdateWebhook(r.Ctx, r.User(), r.WebhookID(), in)
	if form.Err = err; isInvalid(err) {
		return p.showWebhookForm(r, hook, form)
	}
	return p.webhookDone(r, err, "Saved")
}

func (p webhookPages) rotateWebhook(r *request) error {
	hook, secret, err := p.webhooks.RotateWebhookSecret(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return p.webhookDone(r, err, "")
	}
	return r.revealWebhookSecret(hook, secret)
}

func (p webhookPages) deleteWebhook(r *request) error {
	hook, err := p.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	if err := p.webhooks.DeleteWebhook(r.Ctx, r.User(), hook.ID); err != nil {
		return err
	}
	r.flash("Webhook deleted")
	// An awaited owner has a page only while it has a relay.
	return r.redirect(hook.Owner.Holder().Path())
}

func webhookSecretCookie(hook model.Webhook) string { return "belfry_webhook_" + hook.ID.String() }

// revealWebhookSecret redirects to the webhook's page, which shows a new secret once. The secret
// travels in a cookie, so that a reload neither shows it again nor repeats the action.
func (r *request) revealWebhookSecret(hook model.Webhook, secret string) error {
	r.leaveCookie(webhookSecretCookie(hook), secret)
	return r.redirect(hook.Path())
}

func (r *request) takeWebhookSecret(hook model.Webhook) string {
	// A background refresh in another tab must not consume the cookie before the secret is shown.
	if r.Request().Header.Get("HX-Request") != "" {
		return ""
	}
	return r.takeCookie(webhookSecretCookie(hook))
}
