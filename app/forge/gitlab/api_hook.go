package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// hookEvents are those that every edition has, for groups and projects alike.
type hookEvents struct {
	Pushes             bool `json:"push_events"`
	Issues             bool `json:"issues_events"`
	ConfidentialIssues bool `json:"confidential_issues_events"`
	Merges             bool `json:"merge_requests_events"`
	Notes              bool `json:"note_events"`
	ConfidentialNotes  bool `json:"confidential_note_events"`
	Pipelines          bool `json:"pipeline_events"`
	Deployments        bool `json:"deployment_events"`
	Releases           bool `json:"releases_events"`
}

var wantedEvents = hookEvents{
	Pushes: true, Issues: true, ConfidentialIssues: true, Merges: true, Notes: true,
	ConfidentialNotes: true, Pipelines: true, Deployments: true, Releases: true,
}

type listedHook struct {
	hookEvents
	ID     int64  `json:"id"`
	URL    string `json:"url"`
	Status string `json:"alert_status"`
}

// newHook also has the events that GitLab ignores where it does not offer them.
type newHook struct {
	hookEvents
	URL             string `json:"url"`
	Token           string `json:"token"`
	Vulnerabilities bool   `json:"vulnerability_events"`
	Members         bool   `json:"member_events"`
	Subgroups       bool   `json:"subgroup_events"`
	Projects        bool   `json:"project_events"`
}

// hookSite is a group or a project, with the hooks that it has to one address.
type hookSite struct {
	path  string
	hooks []listedHook
}

// hookSites is the group, or else each of its projects: only the paid tiers have group hooks.
func (a *API) hookSites(ctx context.Context, org, url string) ([]hookSite, error) {
	site, err := a.hookSite(ctx, rest.Path("/groups/%s/hooks", org), url)
	if err == nil {
		return []hookSite{site}, nil
	}
	if !rest.Is(err, rest.Missing, rest.Forbidden) {
		return nil, err
	}
	repos, err := a.Repos(ctx, org)
	if err != nil {
		return nil, err
	}
	sites := make([]hookSite, len(repos))
	for i, repo := range repos {
		if sites[i], err = a.hookSite(ctx, rest.Path("/projects/%d/hooks", repo.ID), url); err != nil {
			return nil, err
		}
	}
	return sites, nil
}

func (a *API) hookSite(ctx context.Context, path, url string) (hookSite, error) {
	hooks, err := rest.List[listedHook](ctx, a.client, path)
	if err != nil {
		return hookSite{}, err
	}
	return hookSite{path: path, hooks: slices.DeleteFunc(hooks, func(h listedHook) bool { return h.URL != url })}, nil
}

var hookTroubles = map[string]string{
	"temporarily_disabled": "is paused by GitLab after failed deliveries",
	"disabled":             "is switched off by GitLab after failed deliveries",
}

// Hook implements forge.API.
func (a *API) Hook(ctx context.Context, org, url string, _ model.Time) (forge.Hook, error) {
	sites, err := a.hookSites(ctx, org, url)
	if err != nil {
		return forge.Hook{}, err
	}
	var state forge.Hook
	withoutHook := 0
	for _, site := range sites {
		if len(site.hooks) == 0 {
			withoutHook++
		}
		for _, hook := range site.hooks {
			state.Exists, state.IsOutdated = true, state.IsOutdated || hook.hookEvents != wantedEvents
			if trouble, ok := hookTroubles[hook.Status]; ok {
				state.Fault = trouble
			}
		}
	}
	if state.Exists && state.Fault == "" && withoutHook > 0 {
		state.Fault = fmt.Sprintf("is missing from %d of its %d projects", withoutHook, len(sites))
	}
	return state, nil
}

// CreateHook implements forge.API. An edit does not revive a disabled hook, so
// it makes a new one and then deletes the old.
func (a *API) CreateHook(ctx context.Context, org, url, secret string) error {
	sites, err := a.hookSites(ctx, org, url)
	if err != nil {
		return err
	}
	made := newHook{hookEvents: wantedEvents, URL: url, Token: secret, Vulnerabilities: true, Members: true, Subgroups: true, Projects: true}
	for _, site := range sites {
		if _, err := a.client.Do(ctx, http.MethodPost, site.path, made, nil); err != nil {
			return err
		}
		for _, old := range site.hooks {
			if _, err := a.client.Do(ctx, http.MethodDelete, site.path+rest.Path("/%d", old.ID), nil, nil); err != nil {
				return err
			}
		}
	}
	return nil
}
