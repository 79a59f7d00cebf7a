package gitlab_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestPipelines(t *testing.T) {
	t.Parallel()
	pipelineJSON := merge(projectJSON, senderJSON, `{"object_kind": "pipeline", "merge_request": null, "object_attributes": {
		"id": 501, "status": "failed", "sha": "c0ffee", "source": "push", "finished_at": "2026-03-02 10:00:00 UTC",
		"url": "https://gitlab.example.com/acme/api/-/pipelines/501", "variables": [{"key": "DEPLOY_KEY", "value": "never stored"}]
	}}`)
	check := func(state model.CheckState, pull int64) forge.Check {
		return forge.Check{Name: "pipeline", SHA: "c0ffee", State: state, URL: api.URL + "/-/pipelines/501", Pull: pull}
	}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"failed": {
			Event:   "pipeline failed",
			Payload: pipelineJSON,
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Check: check(model.CheckFailure, 0), At: hour(10)}},
		},
		"passed": {
			Event:   "pipeline success",
			Payload: merge(pipelineJSON, `{"object_attributes": {"status": "success"}}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Check: check(model.CheckSuccess, 0), At: hour(10)}},
		},
		"running": {
			Event:   "pipeline running",
			Payload: merge(pipelineJSON, `{"object_attributes": {"status": "running", "finished_at": null}}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Check: check(model.CheckPending, 0)}},
		},
		"canceled": {
			Event:   "pipeline canceled",
			Payload: merge(pipelineJSON, `{"object_attributes": {"status": "canceled"}}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Check: check(model.CheckPending, 0), At: hour(10)}},
		},
		"of a merge request": {
			Event:   "pipeline failed",
			Payload: merge(pipelineJSON, `{"merge_request": {"iid": 2, "target_project_id": 10}}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Check: check(model.CheckFailure, 2), At: hour(10)}},
		},
		"of a merge request with no target named": {
			Event:   "pipeline failed",
			Payload: merge(pipelineJSON, `{"merge_request": {"iid": 2}}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Check: check(model.CheckFailure, 2), At: hour(10)}},
		},
		"of a merge request to another project": {
			Event:   "pipeline failed",
			Payload: merge(pipelineJSON, `{"merge_request": {"iid": 2, "target_project_id": 11}}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Check: check(model.CheckFailure, 0), At: hour(10)}},
		},
		"a child pipeline": {
			Event:   "pipeline failed",
			Payload: merge(pipelineJSON, `{"object_attributes": {"source": "parent_pipeline"}}`),
		},
	})
}

func TestReleases(t *testing.T) {
	t.Parallel()
	releaseJSON := merge(projectJSON, `{
		"object_kind": "release", "id": 401, "tag": "v1.2.0", "name": "Faster search", "description": "Thanks, @carol.",
		"url": "https://gitlab.example.com/acme/api/-/releases/v1.2.0", "created_at": "2026-03-02 08:00:00 UTC"
	}`)
	release := forge.Thread{
		Kind: model.Release, Number: 401, Ref: "v1.2.0", Title: "Faster search", State: model.Published,
		URL: api.URL + "/-/releases/v1.2.0", CreatedAt: hour(8), UpdatedAt: hour(8),
	}
	unnamed := forgetest.Edit(release, func(th *forge.Thread) { th.Title = "v1.2.0" })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"created": {
			Event:   "release create",
			Payload: merge(releaseJSON, `{"action": "create"}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Thread: release}},
		},
		"updated": {
			Event:   "release update",
			Payload: merge(releaseJSON, `{"action": "update"}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Thread: release}},
		},
		"deleted": {
			Event:   "release delete",
			Payload: merge(releaseJSON, `{"action": "delete"}`),
			Want:    []forge.Change{{Action: forge.ThreadDeleted, Repo: api, Thread: release}},
		},
		"without a name": {
			Event:   "release create",
			Payload: merge(releaseJSON, `{"action": "create", "name": null}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Thread: unnamed}},
		},
	})
}

func TestProjects(t *testing.T) {
	t.Parallel()
	pushJSON := merge(projectJSON, `{"object_kind": "push", "event_name": "push", "project_id": 10, "ref": "refs/heads/main"}`)
	private := forgetest.Edit(api, func(r *forge.Repo) { r.IsPrivate = true })
	nested := forgetest.Edit(api, func(r *forge.Repo) { r.FullName = "acme/tools/api" })
	membersOnly := func(kinds model.ThreadKind) forge.Repo {
		return forgetest.Edit(api, func(r *forge.Repo) { r.MembersOnly = new(model.ThreadKinds(kinds)) })
	}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"push": {
			Event:   "push",
			Payload: pushJSON,
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: api}},
		},
		"with its id only at the top": {
			Event:   "push",
			Payload: merge(pushJSON, `{"project": {"id": null}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: api}},
		},
		"in a subgroup": {
			Event:   "push",
			Payload: merge(pushJSON, `{"project": {"path_with_namespace": "acme/tools/api"}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: nested}},
		},
		"private": {
			Event:   "push",
			Payload: merge(pushJSON, `{"project": {"visibility_level": 0}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: private}},
		},
		"internal": {
			Event:   "push",
			Payload: merge(pushJSON, `{"project": {"visibility_level": 10}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: private}},
		},
		"public in the API's words": {
			Event:   "push",
			Payload: merge(pushJSON, `{"project": {"visibility_level": null, "visibility": "public"}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: api}},
		},
		"nothing kept from the public": {
			Event:   "push",
			Payload: merge(pushJSON, `{"project": {"issues_access_level": "enabled"}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: membersOnly(0)}},
		},
		"issues for members": {
			Event:   "push",
			Payload: merge(pushJSON, `{"project": {"issues_access_level": "private", "merge_requests_access_level": "enabled"}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: membersOnly(model.Issue)}},
		},
		"merge requests for members, and no releases": {
			Event:   "push",
			Payload: merge(pushJSON, `{"project": {"merge_requests_access_level": "private", "releases_access_level": "disabled"}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: membersOnly(model.Pull | model.Release)}},
		},
		"deleted": {
			Event:     "project_destroy destroy",
			Payload:   `{"event_name": "project_destroy", "project_id": 10, "path_with_namespace": "acme/api"}`,
			Want:      []forge.Change{{Action: forge.RepoDeleted, Repo: forge.Repo{ID: 10}}},
			NeedsSync: true,
		},
	})
}
