package github_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
)

func TestChangesOfAccess(t *testing.T) {
	t.Parallel()
	const org = `"organization": {"id": 3}`
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"from the organization": {
			Event: "organization member_removed", Payload: `{"action": "member_removed", "membership": {"user": {"id": 7}}, ` + org + `}`,
			NeedsSync: true, Removal: forge.Removal{Kind: forge.LeftOrg, PersonID: 7, OrgID: 3},
		},
		"an invitation, which has no membership": {
			Event: "organization member_invited", Payload: `{"action": "member_invited", ` + org + `}`, NeedsSync: true,
		},
		"a new collaborator":      {Event: "member added", Payload: merge(repoJSON, `{"action": "added"}`), NeedsSync: true, ChangedRepo: api.ID},
		"a team's new repository": {Event: "team_add", Payload: repoJSON, NeedsSync: true, ChangedRepo: api.ID},
		"a team is deleted": {
			Event: "team deleted", Payload: `{"action": "deleted", "team": {"id": 5}, ` + org + `}`,
			NeedsSync: true, Removal: forge.Removal{Kind: forge.TeamDeleted, OrgID: 3, TeamID: 5},
		},
		"from a team": {
			Event: "membership removed", Payload: `{"action": "removed", "member": {"id": 7}, "team": {"id": 5}, ` + org + `}`,
			NeedsSync: true, Removal: forge.Removal{Kind: forge.LeftTeam, PersonID: 7, OrgID: 3, TeamID: 5},
		},
		"from a repository": {
			Event: "member removed", Payload: `{"action": "removed", "member": {"id": 7}, "repository": {"id": 10}}`,
			NeedsSync: true, ChangedRepo: 10, Removal: forge.Removal{Kind: forge.LeftRepo, PersonID: 7, RepoID: 10},
		},
		"a team from a repository": {
			Event: "team removed_from_repository", Payload: `{"action": "removed_from_repository", "team": {"id": 5}, "repository": {"id": 10}, ` + org + `}`,
			NeedsSync: true, ChangedRepo: 10, Removal: forge.Removal{Kind: forge.TeamLeftRepo, OrgID: 3, TeamID: 5, RepoID: 10},
		},
		"a repository goes to another owner": {
			Event: "repository transferred", Payload: merge(repoJSON, `{"action": "transferred"}`),
			Want:      []forge.Change{{Action: forge.RepoSeen, Repo: api, Actor: bob}},
			NeedsSync: true, ChangedRepo: api.ID, Removal: forge.Removal{Kind: forge.RepoMoved, RepoID: api.ID},
		},
	})
}
