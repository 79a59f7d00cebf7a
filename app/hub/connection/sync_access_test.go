package connection_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func canRead(w connectiontest.World, login string) bool {
	return w.As(login).Try(http.MethodGet, connectiontest.RepoAPI, nil).Status == http.StatusOK
}

func wantReader(w connectiontest.World, login string, want bool) {
	w.T.Helper()
	if got := canRead(w, login); got != want {
		w.T.Fatalf("may %s read? want %t, got %t", login, want, got)
	}
}

func TestAWebhookThatRemovesSomeoneTakesTheirAccessWithoutARequest(t *testing.T) {
	t.Parallel()
	inTeam := func(w connectiontest.World) { w.Acme.Team("core", "bob") }
	for name, c := range map[string]struct{ give, take func(connectiontest.World) }{
		"from the organization": {
			func(w connectiontest.World) {
				w.Acme.LetMembersRead(true)
				w.Acme.Team("core", "bob")
				w.Repo.Grant(forgetest.Maintainer, "bob")
			},
			func(w connectiontest.World) { w.Forge.Unheard(func() { w.Repo.Revoke("bob") }); w.Acme.Remove("bob") },
		},
		"from a team":             {inTeam, func(w connectiontest.World) { w.Acme.RemoveFromTeam("core", "bob") }},
		"their team is deleted":   {inTeam, func(w connectiontest.World) { w.Acme.DeleteTeam("core") }},
		"their team loses access": {inTeam, func(w connectiontest.World) { w.Repo.RemoveTeam("core") }},
		"from a child team": {
			func(w connectiontest.World) {
				w.Acme.Team("all")
				w.Acme.Team("core", "bob")
				w.Acme.Nest("core", "all")
				w.Repo.KeepToTeams("all")
			},
			func(w connectiontest.World) { w.Acme.RemoveFromTeam("core", "bob") },
		},
		"from the repository": {
			func(w connectiontest.World) { w.Repo.Grant(forgetest.Member, "bob") }, func(w connectiontest.World) { w.Repo.Revoke("bob") },
		},
	} {
		for way, hidesBase := range map[string]bool{"as defined": false, "as a list of readers": true} {
			t.Run(name+"/"+way, func(t *testing.T) {
				t.Parallel()
				w := connectiontest.NewWorld(t, model.GitHub)
				if hidesBase {
					w.Acme.HideBasePermission()
				}
				c.give(w)
				w.Repo.Grant(forgetest.Member, "carol")
				wantRemoved(w, func() { c.take(w) })
			})
		}
	}
	t.Run("from a GitLab group", func(t *testing.T) {
		t.Parallel()
		w := connectiontest.NewWorld(t, model.GitLab)
		w.Acme.Team("core", "bob")
		w.Repo.Grant(forgetest.Member, "carol")
		wantRemoved(w, func() { w.Acme.RemoveFromTeam("core", "bob") })
	})
}

// wantRemoved removes bob, who watches, while the forge answers nothing. Carol watches too, and must miss nothing.
func wantRemoved(w connectiontest.World, remove func()) {
	w.T.Helper()
	w.Connect("bob", "carol")
	for _, login := range []string{"bob", "carol"} {
		w.As(login).Put(connectiontest.RepoAPI+"/subscription", nil)
	}
	issue := w.Repo.OpenIssue("alice", "Slow", "")
	w.Settle()
	w.WantLine("bob", "alice opened issue #1: Slow", "watching", 1)

	w.Forge.Fail("/api/", forgetest.RateLimit)
	w.Sync().Want(http.StatusUnprocessableEntity)
	calls := w.Forge.Calls("")
	remove()
	wantReader(w, "bob", false)
	w.WantInbox("bob")
	issue.Comment("alice", "A secret")
	w.Advance(forgetest.RateLimitLasts - time.Minute)
	if w.Forge.Calls("") != calls {
		w.T.Error("the forge was called")
	}

	w.Forge.Mend()
	w.Advance(time.Hour)
	wantReader(w, "bob", false)
	w.WantMails("bob", 0)
	w.WantLine("carol", "alice commented on #1: Slow", "watching", 2)
	w.WantRows("access_doubts", 0)
	w.WantRows("team_doubts", 0)
}

func TestARemovalThatLeavesNoDoubtHoldsUpNoEvent(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Acme.Team("core", "bob", "carol")
	w.Repo.Grant(forgetest.Member, "carol")
	w.Repo.Watch("bob", "carol")
	w.Connect("bob", "carol")
	w.Forge.Fail("/api/", forgetest.ServerError)
	w.Acme.RemoveFromTeam("core", "bob")
	w.Acme.RemoveFromTeam("core", "carol")
	w.Repo.OpenIssue("alice", "Slow", "")
	w.WantPull("carol", "alice opened issue #1: Slow", "watching", 1)
	w.WantInbox("bob")
}

func TestInDoubtAccessIsClosedAndTheEventWaits(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		kind model.ForgeKind
		give func(connectiontest.World)
	}{
		"a list of readers": {model.GitHub, func(w connectiontest.World) { w.Acme.HideBasePermission(); w.Repo.Grant(forgetest.Member, "bob") }},
		"a parent team": {model.GitHub, func(w connectiontest.World) {
			w.Acme.Team("all", "bob")
			w.Acme.Nest("core", "all")
			w.Repo.KeepToTeams("all")
		}},
		"a child team": {model.GitHub, func(w connectiontest.World) {
			w.Acme.Team("inner", "bob")
			w.Acme.Nest("inner", "core")
			w.Repo.KeepToTeams("core")
		}},
		"GitLab": {model.GitLab, func(w connectiontest.World) { w.Repo.Grant(forgetest.Member, "bob") }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := connectiontest.NewWorld(t, c.kind)
			w.Acme.Team("core", "bob")
			c.give(w)
			w.Connect("bob")
			w.As("bob").Put(connectiontest.RepoAPI+"/subscription", nil)
			w.Forge.Fail("/api/", forgetest.ServerError)
			w.Acme.RemoveFromTeam("core", "bob")
			wantReader(w, "bob", false)
			w.Repo.OpenIssue("alice", "Slow", "")
			if state := stateOfSync(w); state.Deferred != 1 {
				t.Fatalf("the event does not wait: %+v", state)
			}
			w.Forge.Mend()
			w.Advance(time.Minute)
			w.WantLine("bob", "alice opened issue #1: Slow", "watching", 1)
		})
	}
}

func TestAListReadBeforeARemovalDoesNotUndoIt(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Forge.UseRealPages()
	w.Acme.Team("core", "bob")
	w.Repo.KeepToTeams("core")
	w.Connect("bob")
	hanging, release := w.Forge.HangAnswers("/teams/core/members")
	w.Jump(15 * time.Minute)
	<-hanging
	w.Acme.RemoveFromTeam("core", "bob")
	w.Forge.Fail("/api/", forgetest.RateLimit)
	release()
	w.Settle()
	wantReader(w, "bob", false)
}

func TestAMemberWhoStaysAsAnOutsideCollaboratorMissesNothing(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Acme.Join("bob")
	w.Repo.Grant(forgetest.Member, "bob")
	w.Repo.Watch("bob")
	w.Connect("bob")
	w.Forge.Fail("/api/", forgetest.ServerError)
	w.Acme.Remove("bob")
	wantReader(w, "bob", false)
	w.Repo.OpenIssue("alice", "Slow", "")
	w.Settle()
	w.Forge.Mend()
	w.Advance(time.Hour)
	w.WantLine("bob", "alice opened issue #1: Slow", "watching", 1)
}

func TestASecondRemovalCountsThoughItsPayloadIsTheSame(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Acme.Team("core", "bob")
	w.Connect("bob")
	w.Acme.RemoveFromTeam("core", "bob")
	w.Acme.Team("core", "bob")
	w.Advance(time.Minute)
	wantReader(w, "bob", true)
	w.Forge.Fail("/api/", forgetest.ServerError)
	w.Acme.RemoveFromTeam("core", "bob")
	wantReader(w, "bob", false)
}

func TestAnOldListDoesNotReopenARepositoryThatWasInternal(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Forge.UseRealPages()
	w.Acme.Join("bob")
	w.Repo.SetInternal(true)
	w.Connect("bob")
	hanging, release := w.Forge.HangAnswers("/acme/repos")
	w.Jump(15 * time.Minute)
	<-hanging
	w.Repo.SetInternal(false)
	w.Repo.OpenIssue("alice", "A secret", "")
	release()
	w.Settle()
	wantReader(w, "bob", false)
}

func TestATeamThatFailsHoldsUpNoOtherChangeToARepository(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Repo.Grant(forgetest.Member, "carol")
	w.Connect("carol")
	w.Forge.Fail("/teams/fresh/", forgetest.ServerError)
	w.Forge.Unheard(func() {
		w.Acme.Team("fresh", "bob")
		w.Repo.Revoke("carol")
	})
	w.Sync().Want(http.StatusUnprocessableEntity, "server failed")
	wantReader(w, "carol", false)
}

func TestAccessFollowsTheBasePermission(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Acme.Join("bob")
	w.Acme.Repo("api-ghsa-7f3h-9q2x-c4mv", true)
	w.Connect("bob", "carol")
	wantReader(w, "bob", false)
	w.Acme.LetMembersRead(true)
	w.Sync().Want(http.StatusOK, `"readers":2`)
	wantReader(w, "bob", true)
	wantReader(w, "carol", false)
	w.WantRows("member_grants", 1) // not in the advisory's fork
	w.As("bob").Try(http.MethodGet, connectiontest.RepoAPI+"/hooks", nil).Want(http.StatusNotFound)
	w.Acme.LetMembersRead(false)
	w.Sync().Want(http.StatusOK)
	wantReader(w, "bob", false)
}

func TestAnInternalRepositoryClosesToMembersWithTheFirstWebhookThatSaysSo(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Acme.Join("bob")
	w.Repo.SetInternal(true)
	w.Connect("bob")
	w.Repo.OpenIssue("alice", "Slow", "@bob")
	w.WantPull("bob", "alice opened issue #1: Slow", "mentioned", 1)
	w.Forge.Fail("/api/", forgetest.ServerError)
	w.Repo.SetInternal(false)
	w.Repo.OpenIssue("alice", "A secret", "@bob")
	w.Settle()
	w.WantInbox("bob")
}

func TestSomeoneWhoReadsByARoleIsFoundAndLosesItAgain(t *testing.T) {
	t.Parallel()
	for name, teamSize := range map[string]int{"in a short list": 1, "by asking": 120, "by asking in a catch-up": 121} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, _ := gitHubOrg(t, 0, 0)
			w.Acme.LetMembersRead(false)
			w.Acme.Team("core", sampleLogins(teamSize)...)
			w.AddUser("zoe")
			w.Acme.Join("zoe")
			w.Acme.SetAuditors("zoe")
			w.Connect("zoe")
			wantReader(w, "zoe", teamSize == 1)
			if mention := func() { w.Repo.OpenIssue("alice", "Slow", "@zoe") }; teamSize == 121 {
				w.WhileStopped(mention)
			} else {
				mention()
			}
			w.WantPull("zoe", "alice opened issue #1: Slow", "mentioned", 1)
			w.Sync().Want(http.StatusOK)
			wantReader(w, "zoe", true)
			w.Acme.SetAuditors()
			w.Sync().Want(http.StatusOK)
			wantReader(w, "zoe", false)
		})
	}
}

func TestATeamThatTheTokenMayNotListHoldsUpNothingElse(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Acme.Team("core", "bob")
	w.Acme.Team("hidden", "carol")
	w.Forge.Fail("/teams/hidden/", forgetest.Forbidden)
	w.Connect("bob")
	w.Sync().Want(http.StatusOK, "the team acme/hidden: the token lacks a permission")
	w.Repo.OpenPull("alice", "Add rate limits", "").AskTeam("alice", "core")
	w.WantPull("bob", "alice asked your team core to review #1: Add rate limits", "review_requested", 1)
}

func TestGitLabsPlannersReadMergeRequestsUnlessThoseAreForMembersOnly(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitLab)
	w.Repo.Grant(forgetest.Planner, "bob")
	w.Repo.SetMergeAccess("enabled")
	w.Connect("bob")
	w.Repo.OpenPull("alice", "Add rate limits", "@bob")
	w.WantPull("bob", "alice opened pull request #1: Add rate limits", "mentioned", 1)
	w.Repo.SetMergeAccess("private")
	w.Sync().Want(http.StatusOK)
	w.WantInbox("bob")
}

func TestRemovingTheTokenDeletesAllThatItsSyncsStored(t *testing.T) {
	t.Parallel()
	w, repos := gitHubOrg(t, 5, 1)
	for _, repo := range repos {
		repo.Watch(sampleLogins(140)...)
		repo.Grant(forgetest.Member, sampleLogins(140)...)
	}
	w.Connect("bob")
	w.Admin().Delete(connectiontest.API + "/token")
	for _, table := range []string{
		"syncs", "sync_steps", "synced_repos", "synced_orgs", "synced_teams", "forge_watches", "forge_answers", "org_members", "member_grants", "team_grants",
		forgeGrants,
	} {
		w.WantRows(table, 0)
	}
	w.Admin().Put(connectiontest.API+"/token", apptest.JSON{"token": forgetest.Token})
	w.Settle()
	wantReader(w, "bob", true)
}
