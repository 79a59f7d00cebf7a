package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// failuresToReport is how many deliveries in a row must fail before the webhook is reported as failing.
const failuresToReport = 5

var hookEvents = slices.Concat(syncEvents, []string{
	"issues", "issue_comment", "pull_request", "pull_request_review", "pull_request_review_comment",
	"release", "status", "check_run", "check_suite", "workflow_run",
})

type webhook struct {
	ID     int64      `json:"id,omitzero"`
	Name   string     `json:"name"`
	Active bool       `json:"active"`
	Events []string   `json:"events"`
	Config hookConfig `json:"config"`
}

type hookConfig struct {
	URL         string `json:"url"`
	ContentType string `json:"content_type"`
	Secret      string `json:"secret"`
}

type hookDelivery struct {
	Status string     `json:"status"`
	Code   int        `json:"status_code"`
	At     forge.Time `json:"delivered_at"`
}

func (a *API) findHook(ctx context.Context, org, url string) (webhook, error) {
	hooks, err := rest.List[webhook](ctx, a.client, rest.Path("/orgs/%s/hooks", org))
	if err != nil {
		return webhook{}, err
	}
	if i := slices.IndexFunc(hooks, func(h webhook) bool { return h.Config.URL == url }); i >= 0 {
		return hooks[i], nil
	}
	return webhook{}, nil
}

// Hook implements forge.API.
func (a *API) Hook(ctx context.Context, org, url string, upSince model.Time) (forge.Hook, error) {
	found, err := a.findHook(ctx, org, url)
	if err != nil {
		return forge.Hook{}, err
	}
	if found.ID == 0 {
		return forge.Hook{}, nil
	}
	if !found.Active {
		return forge.Hook{Exists: true, Fault: "is switched off"}, nil
	}
	newest, err := rest.Get[[]hookDelivery](ctx, a.client, rest.Path("/orgs/%s/hooks/%d/deliveries?per_page=%d", org, found.ID, failuresToReport))
	if err != nil {
		return forge.Hook{Exists: true}, err
	}
	if len(newest) < failuresToReport || newest[0].At.Time < upSince || slices.ContainsFunc(newest, func(d hookDelivery) bool { return d.Code/100 == 2 }) {
		return forge.Hook{Exists: true}, nil
	}
	return forge.Hook{Exists: true, Fault: fmt.Sprintf("keeps failing (%.100s)", newest[0].Status)}, nil
}

// CreateHook implements forge.API.
func (a *API) CreateHook(ctx context.Context, org, url, secret string) error {
	old, err := a.findHook(ctx, org, url)
	if err != nil {
		return err
	}
	method, path := http.MethodPost, rest.Path("/orgs/%s/hooks", org)
	if old.ID != 0 {
		// GitHub refuses a second hook to the same address.
		method, path = http.MethodPatch, path+rest.Path("/%d", old.ID)
	}
	_, err = a.client.Do(ctx, method, path, webhook{
		Name: "web", Active: true, Events: hookEvents, Config: hookConfig{URL: url, ContentType: "json", Secret: secret},
	}, nil)
	return err
}
