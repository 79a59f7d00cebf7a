package gitlab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"belfry/app/forge/rest"
	"belfry/app/model"
)

// CreateHook implements forge.API. It makes one hook on the group if that would be run, and else one on each project.
func (a *API) CreateHook(ctx context.Context, org, url, secret string, extra ...model.EventKind) error {
	hook := hookSettings{url: url, token: secret, triggers: ownTriggers.With(extra)}
	group, isRun, err := a.groupSite(ctx, org, url)
	if err != nil {
		return err
	}
	if isRun {
		return a.replaceHooks(ctx, group, hook)
	}
	hook.triggers = hook.triggers.With(group.triggers())
	if err := a.createProjectHooks(ctx, org, hook); err != nil {
		return err
	}
	return a.deleteHooks(ctx, group)
}

func (a *API) createProjectHooks(ctx context.Context, org string, hook hookSettings) error {
	projects, err := rest.List[hookProject](ctx, a.client, hookProjects(org)+"&order_by=id&sort=asc")
	if err != nil {
		return err
	}
	if len(projects) == 0 {
		return errors.New("without a paid plan GitLab runs only the webhooks of projects, and the group has no project yet")
	}
	sites, unread, err := a.projectSites(ctx, projects, hook.url)
	if err != nil {
		return err
	}
	// A rate limit or a timeout may end the work early. In this order, the next try goes on from there.
	slices.SortStableFunc(sites, func(x, y hookSite) int { return cmp.Compare(x.worksSince(), y.worksSince()) })
	var made atomic.Int64
	refusals, err := inParallel(ctx, len(sites), func(ctx context.Context, i int) error {
		err := a.replaceHooks(ctx, sites[i], hook)
		if err == nil {
			made.Add(1)
		}
		return err
	})
	refusal := cmp.Or(unread, cmp.Or(refusals...))
	switch {
	case made.Load() == 0:
		return cmp.Or(err, refusal)
	case err != nil:
		return fmt.Errorf("it was made on %d of %d projects, and then %w. Create it again to go on", made.Load(), len(projects), err)
	case refusal != nil:
		return fmt.Errorf("it was made on %d of %d projects, but on another %w", made.Load(), len(projects), refusal)
	default:
		return nil
	}
}

// worksSince is when the site's hook was made, or zero unless it has exactly one, with nothing wrong with it.
func (s hookSite) worksSince() model.Time {
	if state := stateOf(s); len(s.hooks) != 1 || state.IsOutdated || state.Fault != "" {
		return 0
	}
	return s.hooks[0].CreatedAt.Time
}

// replaceHooks makes a new hook and then deletes the old, since an edit does not revive a disabled one.
func (a *API) replaceHooks(ctx context.Context, site hookSite, hook hookSettings) error {
	hook.triggers = hook.triggers.With(site.triggers())
	_, err := a.client.Do(ctx, http.MethodPost, site.path, hook, nil)
	if _, reason := rest.Refusal(err); reason == "Invalid url given" {
		return fmt.Errorf("GitLab will not send to %s (%q). It says so when it cannot look up the name, or when the address is private. "+
			`For a private one, GitLab's administrator has to switch on "Allow requests to the local network from webhooks and integrations", `+
			"or list Belfry's host, under Admin → Settings → Network → Outbound requests. GitLab.com needs a public BELFRY_BASE_URL", hook.url, reason)
	}
	if err != nil {
		return err
	}
	return a.deleteHooks(ctx, site)
}

func (a *API) deleteHooks(ctx context.Context, site hookSite) error {
	for _, old := range site.hooks {
		if _, err := a.client.Do(ctx, http.MethodDelete, site.path+rest.Path("/%d", old.ID), nil, nil); rest.UnlessMissing(err) != nil {
			return err
		}
	}
	return nil
}
