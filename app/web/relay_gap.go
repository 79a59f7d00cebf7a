package web

import (
	"slices"

	"belfry/app/model"
)

func (p webhookPages) mendRelayGap(r *request) error {
	hook, err := p.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	left, err := p.forges.MendRelayGap(r.Ctx, r.User(), hook)
	if !hook.IsRelay() {
		return p.webhookDone(r, err, "Only a relay needs events added on a forge")
	}
	forge := hook.Owner.Connection.Kind.Label()
	if slices.ContainsFunc(left.Hooks, func(gap model.HookGap) bool { return len(gap.Missing) > 0 }) {
		return p.webhookDone(r, err, forge+" still does not send some of the events")
	}
	return p.webhookDone(r, err, "Updated the webhook on "+forge)
}
