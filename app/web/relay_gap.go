package web

import (
	"slices"

	"belfry/app/model"
)

// readRelayGap is empty for a webhook that is no relay.
func (p webhookPages) readRelayGap(r *request, hook model.Webhook) (model.RelayGap, error) {
	if !hook.IsRelay() {
		return model.RelayGap{}, nil
	}
	return p.forges.RelayGap(r.Ctx, r.User(), hook)
}

func (p webhookPages) mendRelayGap(r *request) error {
	hook, err := p.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
	if err != nil {
		return err
	}
	left, err := p.forges.MendRelayGap(r.Ctx, r.User(), hook)
	forge := hook.Owner.Connection.Kind.Label()
	if slices.ContainsFunc(left.Hooks, func(gap model.HookGap) bool { return len(gap.Missing) > 0 }) {
		return p.webhookDone(r, err, forge+" still does not send some of the events")
	}
	return p.webhookDone(r, err, "Updated the webhook on "+forge)
}
