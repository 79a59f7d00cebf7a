package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// failuresToReport is how many deliveries in a row must fail before the webhook is reported as failing.
const failuresToReport = 5

var basicEvents = slices.Concat(syncEvents, []string{
	"issues", "issue_comment", "pull_request", "pull_request_review", "pull_request_review_comment",
	"release", "status", "check_run", "check_suite", "workflow_run", "push", "commit_comment", "deployment_status",
})

// newerEvents may be unknown to an old Enterprise Server, and the last of them are the newest.
// Only a GitHub App can have deployment_review, so it is in neither list.
var newerEvents = []string{"code_scanning_alert", "secret_scanning_alert", "discussion", "discussion_comment", "dependabot_alert"}

// Enterprise Server has all the newer events from this version on, if not before.
const completeMajor, completeMinor = 3, 14

type webhook struct {
	ID     int64      `json:"id,omitzero"`
	Name   string     `json:"name"`
	Active bool       `json:"active"`
	Events []string   `json:"events"`
	Config hookConfig `json:"config"`
}

type hookConfig struct {
	URL         string          `json:"url"`
	ContentType string          `json:"content_type"`
	Secret      string          `json:"secret"`
	InsecureSSL json.RawMessage `json:"insecure_ssl,omitzero"` // a string or a number
}

func (a *API) findHook(ctx context.Context, org, url string) (webhook, error) {
	hooks, err := listAll[webhook](ctx, a.client, rest.Path("/orgs/%s/hooks", org))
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
	state := forge.Hook{Exists: true, Triggers: model.TriggersOf(found.Events...)}
	if state.IsOutdated, err = a.isOutdated(ctx, found); err != nil {
		return state, err
	}
	if !found.Active {
		state.Fault = "is switched off"
		return state, nil
	}
	newest, err := rest.Get[[]Attempt](ctx, a.client, rest.Path("/orgs/%s/hooks/%d/deliveries?per_page=%d", org, found.ID, failuresToReport))
	if err != nil {
		return state, err
	}
	state.Fault = DeliveryLog{Attempts: newest}.Fault(upSince)
	return state, nil
}

// isOutdated does not count events that the server may not have, since no update could add them.
func (a *API) isOutdated(ctx context.Context, hook webhook) (bool, error) {
	lacks := func(event string) bool {
		return !slices.Contains(hook.Events, event) && !slices.Contains(hook.Events, "*")
	}
	if slices.ContainsFunc(basicEvents, lacks) {
		return true, nil
	}
	if !slices.ContainsFunc(newerEvents, lacks) {
		return false, nil
	}
	meta, err := rest.Get[struct {
		Version string `json:"installed_version"` // only Enterprise Server has one
	}](ctx, a.client, "/meta")
	if rest.Halts(err) {
		return false, err
	}
	var major, minor int
	read, _ := fmt.Sscanf(meta.Version, "%d.%d", &major, &minor)
	return read < 2 || major > completeMajor || major == completeMajor && minor >= completeMinor, nil
}

// CreateHook implements forge.API.
func (a *API) CreateHook(ctx context.Context, org, url, secret string, extra ...model.EventKind) error {
	old, err := a.findHook(ctx, org, url)
	if err != nil {
		return err
	}
	method, path := http.MethodPost, rest.Path("/orgs/%s/hooks", org)
	if old.ID != 0 {
		// GitHub refuses a second hook to the same address.
		method, path = http.MethodPatch, path+rest.Path("/%d", old.ID)
	}
	hook := webhook{Name: "web", Active: true, Config: hookConfig{URL: url, ContentType: "json", Secret: secret}}
	var made struct {
		ID int64 `json:"id"`
	}
	// One event that the server does not know makes it reject the whole webhook.
	for count := len(newerEvents); ; count-- {
		hook.Events = slices.Concat(basicEvents, newerEvents[:count])
		hook.Events = append(hook.Events, model.TriggersOf(old.Events...).Without(model.TriggersOf(hook.Events...)).Names()...)
		if slices.Contains(hook.Events, "*") {
			hook.Events = []string{"*"}
		}
		_, err := a.client.Do(ctx, method, path, hook, &made)
		if err == nil {
			hook.ID = made.ID
			return a.addTriggers(ctx, org, hook, extra)
		}
		if count == 0 || !rest.Is(err, rest.Rejected) {
			return err
		}
	}
}
