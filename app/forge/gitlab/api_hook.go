package gitlab

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

const (
	// A sync checks the hooks of only so many projects, since each costs a request. They are the most
	// recently active ones: a quiet project has nothing to send, and joins them when it has.
	checkedProjects = 100
	// How many projects are worked on at once.
	hookWorkers = 4
)

// hookSite is a group or a project, with the hooks that it has to one address.
type hookSite struct {
	path  string
	hooks []listedHook
}

func (a *API) hookSite(ctx context.Context, path, url string) (hookSite, error) {
	hooks, err := rest.List[listedHook](ctx, a.client, path)
	if err != nil {
		return hookSite{}, err
	}
	return hookSite{path: path, hooks: slices.DeleteFunc(hooks, func(h listedHook) bool { return h.URL != url })}, nil
}

// runsGroupHooks tells whether a group's plan has webhooks. The free plan lets one be made, lists it as
// healthy and never runs it. No route tells a group's owner the plan of a self-managed GitLab, but a
// group has this field only where IP restrictions are licensed, and those come with group webhooks.
func (a *API) runsGroupHooks(ctx context.Context, org string) (bool, error) {
	details, err := rest.Get[struct {
		Ranges json.RawMessage `json:"ip_restriction_ranges"` // may be null
	}](ctx, a.client, rest.Path("/groups/%s?with_projects=false", org))
	return details.Ranges != nil, err
}

// groupSite is the group, and whether hooks on it are run.
func (a *API) groupSite(ctx context.Context, org, url string) (site hookSite, isRun bool, err error) {
	site, err = a.hookSite(ctx, rest.Path("/groups/%s/hooks", org), url)
	if rest.Is(err, rest.Missing, rest.Forbidden) { // the Community Edition has no such route, and only owners may use it
		return site, false, nil
	}
	if err != nil {
		return site, false, err
	}
	isRun, err = a.runsGroupHooks(ctx, org)
	return site, isRun, err
}

type hookProject struct {
	ID int64 `json:"id"`
}

// hookProjects is the path of the list of projects that want a hook. Nothing happens in an archived one.
func hookProjects(org string) string {
	return rest.Path("/groups/%s/projects?include_subgroups=true&with_shared=false&archived=false&simple=true", org)
}

// projectSites reads the hooks of projects. It leaves out those whose hooks the token may not see,
// and gives the refusal of one of them.
func (a *API) projectSites(ctx context.Context, projects []hookProject, url string) (sites []hookSite, refusal, err error) {
	read := make([]hookSite, len(projects))
	refusals, err := inParallel(ctx, len(projects), func(ctx context.Context, i int) (err error) {
		read[i], err = a.hookSite(ctx, rest.Path("/projects/%d/hooks", projects[i].ID), url)
		return err
	})
	return slices.DeleteFunc(read, func(site hookSite) bool { return site.path == "" }), cmp.Or(refusals...), err
}

// inParallel does some work for each of n projects. A refusal that concerns only one of them is
// kept at its index, and the work goes on. After any other error nothing new is begun, and what has begun is finished.
func inParallel(ctx context.Context, n int, work func(ctx context.Context, i int) error) (refusals []error, err error) {
	refusals = make([]error, n)
	var workers errgroup.Group
	var hasFailed atomic.Bool
	workers.SetLimit(hookWorkers)
	for i := 0; i < n && !hasFailed.Load(); i++ {
		workers.Go(func() error {
			err := work(ctx, i)
			if rest.Is(err, rest.Missing, rest.Forbidden, rest.Rejected) {
				refusals[i], err = err, nil
			}
			if err != nil {
				hasFailed.Store(true)
			}
			return err
		})
	}
	return refusals, workers.Wait()
}

var hookTroubles = map[string]string{
	"temporarily_disabled": "is paused by GitLab after failed deliveries",
	"disabled":             "is switched off by GitLab after failed deliveries",
}

// stateOf sums up the hooks that these sites have.
func stateOf(sites ...hookSite) (state forge.Hook) {
	for _, site := range sites {
		if len(site.hooks) == 0 {
			continue
		}
		if !state.Exists {
			state.Exists, state.Triggers, state.Unavailable = true, allTriggers, allTriggers
		}
		state.Triggers = state.Triggers.Within(site.triggers())
		for _, hook := range site.hooks {
			state.Unavailable = state.Unavailable.Without(hook.offered)
			state.IsOutdated = state.IsOutdated || len(commonTriggers.Without(hook.triggers)) > 0
			state.Fault = cmp.Or(hookTroubles[hook.Status], state.Fault)
		}
	}
	return state
}

// Hook implements forge.API.
func (a *API) Hook(ctx context.Context, org, url string, _ model.Time) (forge.Hook, error) {
	group, isRun, err := a.groupSite(ctx, org, url)
	if err != nil || isRun && len(group.hooks) > 0 {
		return stateOf(group), err
	}
	state, err := a.projectHooks(ctx, org, url)
	if err == nil && !state.Exists && len(group.hooks) > 0 {
		return forge.Hook{Exists: true, Fault: "is on the group, where GitLab's free plan never runs it, and has to be created again to go on each project"}, nil
	}
	return state, err
}

func (a *API) projectHooks(ctx context.Context, org, url string) (forge.Hook, error) {
	projects, err := firstPage[hookProject](ctx, a, hookProjects(org)+"&order_by=last_activity_at&sort=desc", checkedProjects)
	if err != nil {
		return forge.Hook{}, err
	}
	sites, refusal, err := a.projectSites(ctx, projects, url)
	if err != nil || len(sites) == 0 {
		return forge.Hook{}, cmp.Or(err, refusal)
	}
	state := stateOf(sites...)
	state.IsOnRepos = state.Exists
	missing := len(slices.DeleteFunc(sites, func(site hookSite) bool { return len(site.hooks) > 0 }))
	switch {
	case !state.Exists || state.Fault != "" || missing == 0:
	case len(projects) == checkedProjects:
		state.Fault = fmt.Sprintf("is missing from %d of its %d most recently active projects", missing, len(projects))
	default:
		state.Fault = fmt.Sprintf("is missing from %d of its %d projects", missing, len(projects))
	}
	return state, nil
}
