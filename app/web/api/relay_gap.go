package api

import (
	"context"
	"net/http"

	"belfry/app/hub/connection"
	"belfry/app/hub/webhook"
	"belfry/app/model"
)

// relayGapHandlers say which of a relay's events the forge does not send, and add them.
type relayGapHandlers struct {
	webhooks *webhook.Endpoints
	forges   *connection.Forges
}

func (h relayGapHandlers) addRoutes(r routes) {
	r.callers.GET("/hooks/:id/gap", h.answerWith(h.forges.RelayGap))
	r.callers.POST("/hooks/:id/gap", withoutFields(h.answerWith(h.forges.MendRelayGap)))
}

type relayGapJSON struct {
	Needed        []string          `json:"needed"`
	Hooks         []hookGapJSON     `json:"hooks"`
	Unchecked     *string           `json:"unchecked"`
	UncheckedOrgs []string          `json:"unchecked_organizations"`
	Unreachable   []unreachableJSON `json:"unreachable"`
}

type hookGapJSON struct {
	Org         string   `json:"organization"`
	Fault       *string  `json:"fault"`
	IsOnRepos   bool     `json:"on_repositories"`
	Missing     []string `json:"missing"`
	Refused     []string `json:"refused"`
	Unavailable []string `json:"unavailable"`
	AppURL      *string  `json:"app_url"`
	MayMend     bool     `json:"may_mend"`
}

type unreachableJSON struct {
	Name   model.EventKind         `json:"event"`
	Reason model.UnreachableReason `json:"reason"`
}

func (h relayGapHandlers) answerWith(work func(context.Context, model.User, model.Webhook) (model.RelayGap, error)) func(*request) error {
	return func(r *request) error {
		hook, err := h.webhooks.Webhook(r.Ctx, r.User(), r.WebhookID())
		if err != nil {
			return err
		}
		gap, err := work(r.Ctx, r.User(), hook)
		if err != nil {
			return err
		}
		return r.JSON(http.StatusOK, relayGapJSON{
			Needed: gap.Needed.Names(), Hooks: model.Map(gap.Hooks, hookGapOf),
			Unchecked: orNull(string(gap.Unchecked)), UncheckedOrgs: append([]string{}, gap.UncheckedOrgs...),
			Unreachable: model.Map(gap.Unreachable, func(e model.UnreachableEvent) unreachableJSON { return unreachableJSON(e) }),
		})
	}
}

func hookGapOf(gap model.HookGap) hookGapJSON {
	return hookGapJSON{
		Org: gap.Org, Fault: orNull(gap.Fault), IsOnRepos: gap.IsOnRepos, AppURL: orNull(gap.AppURL), MayMend: gap.MayMend,
		Missing: gap.Missing.Names(), Refused: gap.Refused.Names(), Unavailable: gap.Unavailable.Names(),
	}
}
