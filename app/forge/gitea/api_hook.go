package gitea

import (
	"context"
	"net/http"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// commonEvents are those that every Gitea and Forgejo offers.
var commonEvents = []string{
	"issues", "issue_assign", "issue_label", "issue_comment", "pull_request", "pull_request_assign", "pull_request_label",
	"pull_request_comment", "pull_request_review", "pull_request_review_request", "pull_request_sync", "push", "release", "repository",
}

// Gitea's "*" selects nothing, so each event is named. A forge ignores the names that it does not know.
var hookEvents = slices.Concat(commonEvents, []string{"status"}, runEvents)

type webhook struct {
	ID     int64      `json:"id,omitzero"`
	Type   string     `json:"type"`
	Active bool       `json:"active"`
	Events []string   `json:"events"`
	Config hookConfig `json:"config"`

	BranchFilter  string `json:"branch_filter,omitzero"`
	Authorization string `json:"authorization_header,omitzero"`
}

// isOutdated asks only for events that this forge is known to accept, so that an update always helps.
func isOutdated(triggers model.Triggers, v version) bool {
	sends := func(event string) bool { return triggers.Has(model.EventKind(event)) }
	switch {
	case slices.ContainsFunc(commonEvents, func(event string) bool { return !sends(event) }):
		return true
	case v.isForgejo():
		sendsEnds := func(prefix string) bool { return sends(prefix+"failure") && sends(prefix+"success") }
		return v.isAtLeast(17, 0) && !sendsEnds("action_run_") && !sendsEnds("workflow_run_")
	default:
		return v.isAtLeast(1, 25) && !sends("status")
	}
}

type hookConfig struct {
	URL         string `json:"url"`
	ContentType string `json:"content_type"`
	Secret      string `json:"secret"`
}

func (a *API) hooksTo(ctx context.Context, org, url string) ([]webhook, error) {
	hooks, err := rest.List[webhook](ctx, a.client, rest.Path("/orgs/%s/hooks", org))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(hooks, func(h webhook) bool { return h.Config.URL != url }), nil
}

// Hook implements forge.API. Gitea's API says nothing of deliveries.
func (a *API) Hook(ctx context.Context, org, url string, _ model.Time) (forge.Hook, error) {
	hooks, err := a.hooksTo(ctx, org, url)
	if err != nil {
		return forge.Hook{}, err
	}
	if len(hooks) == 0 {
		return forge.Hook{}, nil
	}
	if hooks = activeOnly(hooks); len(hooks) == 0 {
		return forge.Hook{Exists: true, Fault: "is switched off"}, nil
	}
	v, err := a.readVersion(ctx)
	triggers := triggersOf(hooks...)
	return forge.Hook{Exists: true, IsOutdated: isOutdated(triggers, v), Triggers: triggers, Unavailable: unavailableTriggers(v)}, err
}

// CreateHook implements forge.API. An edit cannot change the secret, so it
// makes a new hook and then deletes the old.
func (a *API) CreateHook(ctx context.Context, org, url, secret string, extra ...model.EventKind) error {
	existing, err := a.hooksTo(ctx, org, url)
	if err != nil {
		return err
	}
	events := model.TriggersOf(hookEvents...).With(triggersOf(existing...)).With(extra).Names()
	made := webhook{Type: "gitea", Active: true, Events: events, Config: hookConfig{URL: url, ContentType: "json", Secret: secret}}
	if _, err := a.client.Do(ctx, http.MethodPost, rest.Path("/orgs/%s/hooks", org), made, nil); err != nil {
		return err
	}
	for _, old := range existing {
		if _, err := a.client.Do(ctx, http.MethodDelete, rest.Path("/orgs/%s/hooks/%d", org, old.ID), nil, nil); err != nil {
			return err
		}
	}
	return nil
}
