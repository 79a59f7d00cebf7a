package forge_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestRepositories(t *testing.T) {
	t.Parallel()
	onGitHubAndGitea(t, func(t *testing.T, f testForge) {
		f.WantTranslated(t, map[string]forgetest.Translation{
			"deleted": {
				Event:     "repository deleted",
				Payload:   merge(f.RepoJSON, `{"action": "deleted"}`),
				Want:      []forge.Change{{Action: forge.RepoDeleted, Repo: f.Repo, Actor: bob}},
				NeedsSync: true,
			},
		})
	})
}

func TestReleases(t *testing.T) {
	t.Parallel()
	onGitHubAndGitea(t, func(t *testing.T, f testForge) {
		f.WantTranslated(t, map[string]forgetest.Translation{
			"published": {
				Event:   "release published",
				Payload: merge(f.ReleaseJSON, `{"action": "published"}`),
				Want:    []forge.Change{{Action: forge.Opened, Repo: f.Repo, Actor: bob, Thread: f.Release}},
			},
			"deleted": {
				Event:   "release deleted",
				Payload: merge(f.ReleaseJSON, `{"action": "deleted"}`),
				Want:    []forge.Change{{Action: forge.ThreadDeleted, Repo: f.Repo, Actor: bob, Thread: f.Release}},
			},
		})
	})
}

func TestStatuses(t *testing.T) {
	t.Parallel()
	onGitHubAndGitea(t, func(t *testing.T, f testForge) {
		f.WantTranslated(t, map[string]forgetest.Translation{
			"pending": {
				Event:   "status",
				Payload: merge(f.StatusJSON, `{"state": "pending"}`),
				Want:    []forge.Change{{Action: forge.Checked, Repo: f.Repo, Actor: bob, Check: f.LintCheck(model.CheckPending), At: hour(10)}},
			},
			"success": {
				Event:   "status",
				Payload: merge(f.StatusJSON, `{"state": "success"}`),
				Want:    []forge.Change{{Action: forge.Checked, Repo: f.Repo, Actor: bob, Check: f.LintCheck(model.CheckSuccess), At: hour(10)}},
			},
			"failure": {
				Event:   "status",
				Payload: merge(f.StatusJSON, `{"state": "failure"}`),
				Want:    []forge.Change{{Action: forge.Checked, Repo: f.Repo, Actor: bob, Check: f.LintCheck(model.CheckFailure), At: hour(10)}},
			},
			"error": {
				Event:   "status",
				Payload: merge(f.StatusJSON, `{"state": "error"}`),
				Want:    []forge.Change{{Action: forge.Checked, Repo: f.Repo, Actor: bob, Check: f.LintCheck(model.CheckError), At: hour(10)}},
			},
			"no name or link": {
				Event:   "status",
				Payload: merge(f.StatusJSON, `{"state": "failure", "context": "", "target_url": null}`),
				Want: []forge.Change{{
					Action: forge.Checked, Repo: f.Repo, Actor: bob,
					At: hour(10), Check: forge.Check{Name: "default", SHA: "c0ffee", State: model.CheckFailure, Sequence: f.StatusSequence},
				}},
			},
		})
	})
}
