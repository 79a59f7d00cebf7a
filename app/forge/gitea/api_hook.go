package gitea

import (
	"context"
	"net/http"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// Gitea's "*" selects nothing, so each event is named.
var hookEvents = []string{
	"issues", "issue_assign", "issue_comment", "pull_request", "pull_request_assign", "pull_request_comment",
	"pull_request_review", "pull_request_review_request", "pull_request_sync", "release", "status", "repository",
}

type webhook struct {
	ID     int64      `json:"id,omitzero"`
	Type   string     `json:"type"`
	Active bool       `json:"active"`
	Events []string   `json:"events"`
	Config hookConfig `json:"config"`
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
	if len(hooks) > 0 && !slices.ContainsFunc(hooks, func(h webhook) bool { return h.Active }) {
		return forge.Hook{Exists: true, Fault: "is switched off"}, nil
	}
	return forge.Hook{Exists: len(hooks) > 0}, nil
}

// CreateHook implements forge.API. An edit cannot change the secret, so it
// makes a new hook and then deletes the old.
func (a *API) CreateHook(ctx context.Context, org, url, secret string) error {
	existing, err := a.hooksTo(ctx, org, url)
	if err != nil {
		return err
	}
	made := webhook{Type: "gitea", Active: true, Events: hookEvents, Config: hookConfig{URL: url, ContentType: "json", Secret: secret}}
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
