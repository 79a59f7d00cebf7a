package github_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestRepositories(t *testing.T) {
	t.Parallel()
	private := forgetest.Edit(api, func(r *forge.Repo) { r.IsPrivate = true })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"push, which has a date as a number": {
			Event:   "push",
			Payload: merge(repoJSON, `{"ref": "refs/heads/main", "repository": {"created_at": 1772431200}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: api, Actor: bob}},
		},
		"ping": {
			Event:   "ping",
			Payload: merge(repoJSON, `{"hook_id": 1}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: api, Actor: bob}},
		},
		"made public": {
			Event:     "public",
			Payload:   repoJSON,
			Want:      []forge.Change{{Action: forge.RepoSeen, Repo: api, Actor: bob}},
			NeedsSync: true, ChangedRepo: api.ID,
		},
		"renamed": {
			Event:     "repository renamed",
			Payload:   merge(repoJSON, `{"action": "renamed", "changes": {"repository": {"name": {"from": "server"}}}}`),
			Want:      []forge.Change{{Action: forge.RepoSeen, Repo: api, Actor: bob}},
			NeedsSync: true, ChangedRepo: api.ID,
		},
		"made private": {
			Event:     "repository privatized",
			Payload:   merge(repoJSON, `{"action": "privatized", "repository": {"private": true, "visibility": null}}`),
			Want:      []forge.Change{{Action: forge.RepoSeen, Repo: private, Actor: bob}},
			NeedsSync: true, ChangedRepo: api.ID,
		},
		"internal": {
			Event:   "push",
			Payload: merge(repoJSON, `{"repository": {"visibility": "internal"}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: forgetest.Edit(private, func(r *forge.Repo) { r.MemberAccess = forge.OpenToMembers }), Actor: bob}},
		},
	})
}

func TestReleases(t *testing.T) {
	t.Parallel()
	draft := forgetest.Edit(release, func(th *forge.Thread) { th.State, th.IsDraft, th.UpdatedAt = model.Open, true, hour(8) })
	unnamed := forgetest.Edit(release, func(th *forge.Thread) { th.Title = "v1.2.0" })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"released": {
			Event:   "release released",
			Payload: merge(releaseJSON, `{"action": "released"}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: release}},
		},
		"prereleased": {
			Event:   "release prereleased",
			Payload: merge(releaseJSON, `{"action": "prereleased"}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: release}},
		},
		"edited": {
			Event:   "release edited",
			Payload: merge(releaseJSON, `{"action": "edited"}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: release}},
		},
		"a draft": {
			Event:   "release created",
			Payload: merge(releaseJSON, `{"action": "created", "release": {"draft": true, "published_at": null}}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: draft}},
		},
		"null name and sender": {
			Event:   "release published",
			Payload: merge(releaseJSON, `{"action": "published", "release": {"name": null}, "sender": null}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: alice, Thread: unnamed}},
		},
	})
}
