package gitea

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// triggersOf gives what some webhooks send together. Forgejo lists reviews by their verdicts, and so does Gitea for a webhook with all events.
func triggersOf(hooks ...webhook) model.Triggers {
	var names []string
	for _, hook := range hooks {
		for _, name := range hook.Events {
			if verdict, isReview := strings.CutPrefix(name, "pull_request_review_"); isReview && verdict != "request" {
				name = "pull_request_review"
			}
			names = append(names, name)
		}
	}
	return model.TriggersOf(names...)
}

// unavailableTriggers are those that only the other of Gitea and Forgejo has.
func unavailableTriggers(v version) model.Triggers {
	if v.isForgejo() {
		return model.TriggersOf("status", "workflow_run", "workflow_job")
	}
	return model.TriggersOf(runEvents...)
}

// exactNames asks for these triggers and no others. To the API, issues and pull_request each choose a whole group.
func exactNames(triggers model.Triggers) []string {
	return model.Map(triggers.Names(), func(name string) string {
		if name == "issues" || name == "pull_request" {
			return name + "_only"
		}
		return name
	})
}

func activeOnly(hooks []webhook) []webhook {
	return slices.DeleteFunc(slices.Clone(hooks), func(h webhook) bool { return !h.Active })
}

// hookEdit repeats the branch filter and the Authorization header, since an edit erases them otherwise. It keeps the secret.
type hookEdit struct {
	Events        []string `json:"events"`
	BranchFilter  string   `json:"branch_filter"`
	Authorization string   `json:"authorization_header"`
}

// AddHookTriggers implements forge.API. It edits one webhook, and leaves out what another has, which would then come twice.
func (a *API) AddHookTriggers(ctx context.Context, org, url, _ string, wanted model.Triggers) error {
	hooks, err := a.hooksTo(ctx, org, url)
	if err != nil {
		return err
	}
	if hooks = activeOnly(hooks); len(hooks) == 0 {
		return forge.ErrNoHook
	}
	missing, hook := wanted.Without(triggersOf(hooks...)), hooks[0]
	if len(missing) == 0 {
		return nil
	}
	edit := hookEdit{Events: exactNames(triggersOf(hook).With(missing)), BranchFilter: hook.BranchFilter, Authorization: hook.Authorization}
	_, err = a.client.Do(ctx, http.MethodPatch, rest.Path("/orgs/%s/hooks/%d", org, hook.ID), edit, nil)
	return err
}
