package gitea_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestRepositories(t *testing.T) {
	t.Parallel()
	private := forgetest.Edit(api, func(r *forge.Repo) { r.IsPrivate = true })
	forMembers := forgetest.Edit(private, func(r *forge.Repo) { r.MemberAccess = forge.OpenToMembers })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"created": {
			Event:     "repository created",
			Payload:   merge(repoJSON, `{"action": "created"}`),
			Want:      []forge.Change{{Action: forge.RepoSeen, Repo: api, Actor: bob}},
			NeedsSync: true,
		},
		"private": {
			Event:   "push",
			Payload: merge(repoJSON, `{"repository": {"private": true}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: private, Actor: bob}},
		},
		"internal": {
			Event:   "push",
			Payload: merge(repoJSON, `{"repository": {"internal": true}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: forMembers, Actor: bob}},
		},
		"of a limited owner": {
			Event:   "push",
			Payload: merge(repoJSON, `{"repository": {"owner": {"visibility": "limited"}}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: forMembers, Actor: bob}},
		},
		"of a private owner": {
			Event:   "push",
			Payload: merge(repoJSON, `{"repository": {"owner": {"visibility": "private"}}}`),
			Want:    []forge.Change{{Action: forge.RepoSeen, Repo: forMembers, Actor: bob}},
		},
	})
}

func TestReleases(t *testing.T) {
	t.Parallel()
	draft := forgetest.Edit(release, func(th *forge.Thread) { th.State, th.IsDraft, th.UpdatedAt = model.Open, true, hour(8) })
	unnamed := forgetest.Edit(release, func(th *forge.Thread) { th.Title = "v1.2.0" })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"updated": {
			Event:   "release updated",
			Payload: merge(releaseJSON, `{"action": "updated"}`),
			Want:    []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: release}},
		},
		"an unknown action": {
			Event:   "release archived",
			Payload: merge(releaseJSON, `{"action": "archived"}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: release}},
		},
		"a draft": {
			Event:   "release updated",
			Payload: merge(releaseJSON, `{"action": "updated", "release": {"draft": true, "published_at": null}}`),
			Want:    []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: draft}},
		},
		"without a name": {
			Event:   "release published",
			Payload: merge(releaseJSON, `{"action": "published", "release": {"name": ""}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: unnamed}},
		},
	})
}
