package gitlab_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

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
			NeedsSync: true, ChangedRepo: 10,
		},
	})
}
