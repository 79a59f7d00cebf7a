package gitlab

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// triggerFields are the fields of a hook that switch its events on.
var triggerFields = map[model.EventKind]string{
	"push": "push_events", "tag_push": "tag_push_events", "merge_request": "merge_requests_events",
	"issue": "issues_events", "confidential_issue": "confidential_issues_events", "note": "note_events", "confidential_note": "confidential_note_events",
	"emoji": "emoji_events", "pipeline": "pipeline_events", "job": "job_events", "deployment": "deployment_events", "release": "releases_events",
	"milestone": "milestone_events", "wiki_page": "wiki_page_events", "feature_flag": "feature_flag_events", "vulnerability": "vulnerability_events",
	"access_token": "resource_access_token_events", "deploy_token": "resource_deploy_token_events",
	"member": "member_events", "project": "project_events", "subgroup": "subgroup_events",
}

var (
	allTriggers = model.Triggers(slices.Sorted(maps.Keys(triggerFields)))
	// commonTriggers are those that Belfry uses and every edition has, for groups and projects alike.
	commonTriggers = model.TriggersOf("push", "issue", "confidential_issue", "merge_request", "note", "confidential_note", "pipeline", "deployment", "release")
	// ownTriggers also has those that GitLab ignores where it does not offer them.
	ownTriggers = commonTriggers.With(model.TriggersOf("vulnerability", "member", "subgroup", "project"))
)

type listedHook struct {
	ID        int64      `json:"id"`
	URL       string     `json:"url"`
	Status    string     `json:"alert_status"`
	CreatedAt forge.Time `json:"created_at"`

	triggers, offered model.Triggers
}

// UnmarshalJSON takes a trigger as offered if the hook has its field, whether that is on or off.
func (h *listedHook) UnmarshalJSON(text []byte) error {
	type plain listedHook
	var fields map[string]json.RawMessage
	if err := cmp.Or(json.Unmarshal(text, (*plain)(h)), json.Unmarshal(text, &fields)); err != nil {
		return err
	}
	for _, trigger := range allTriggers {
		value, isOffered := fields[triggerFields[trigger]]
		if isOffered {
			h.offered = append(h.offered, trigger)
		}
		if string(value) == "true" {
			h.triggers = append(h.triggers, trigger)
		}
	}
	return nil
}

// hookSettings create or edit a hook. An edit needs the token too, since some versions erase one that it leaves out.
type hookSettings struct {
	url, token string
	triggers   model.Triggers // those to switch on
}

func (s hookSettings) MarshalJSON() ([]byte, error) {
	url, urlErr := json.Marshal(s.url)
	token, tokenErr := json.Marshal(s.token)
	if err := cmp.Or(urlErr, tokenErr); err != nil {
		return nil, err
	}
	fields := map[string]json.RawMessage{"url": url, "token": token}
	for _, trigger := range s.triggers.Within(allTriggers) {
		fields[triggerFields[trigger]] = json.RawMessage("true")
	}
	return json.Marshal(fields)
}

// triggers are those of all the site's hooks together.
func (s hookSite) triggers() (triggers model.Triggers) {
	for _, hook := range s.hooks {
		triggers = triggers.With(hook.triggers)
	}
	return triggers
}

// AddHookTriggers implements forge.API. It edits the group's hook if that is run, and else those of the projects.
func (a *API) AddHookTriggers(ctx context.Context, org, url, secret string, wanted model.Triggers) error {
	settings := hookSettings{url: url, token: secret, triggers: wanted}
	group, isRun, err := a.groupSite(ctx, org, url)
	if err != nil {
		return err
	}
	if isRun && len(group.hooks) > 0 {
		return a.addTriggers(ctx, group, settings)
	}
	projects, err := rest.List[hookProject](ctx, a.client, hookProjects(org)+"&order_by=id&sort=asc")
	if err != nil {
		return err
	}
	sites, unread, err := a.projectSites(ctx, projects, url)
	if sites = slices.DeleteFunc(sites, func(site hookSite) bool { return len(site.hooks) == 0 }); err != nil || len(sites) == 0 {
		return cmp.Or(err, unread, forge.ErrNoHook)
	}
	var done atomic.Int64
	refusals, err := inParallel(ctx, len(sites), func(ctx context.Context, i int) error {
		err := a.addTriggers(ctx, sites[i], settings)
		if err == nil {
			done.Add(1)
		}
		return err
	})
	if err = cmp.Or(err, cmp.Or(refusals...)); err != nil {
		return fmt.Errorf("%d of %d projects have them, and on another %w", done.Load(), len(sites), err)
	}
	return nil
}

// addTriggers edits one of a site's hooks, and leaves out what another has, which would then come twice.
func (a *API) addTriggers(ctx context.Context, site hookSite, settings hookSettings) error {
	hook := site.hooks[max(slices.IndexFunc(site.hooks, func(h listedHook) bool { return hookTroubles[h.Status] == "" }), 0)]
	if settings.triggers = settings.triggers.Without(site.triggers()).Within(hook.offered); len(settings.triggers) == 0 {
		return nil
	}
	_, err := a.client.Do(ctx, http.MethodPut, site.path+rest.Path("/%d", hook.ID), settings, nil)
	return err
}
