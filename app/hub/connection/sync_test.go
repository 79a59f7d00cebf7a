package connection_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestOnlyWhomTheForgeListsCanRead(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob", "dave", "erin")
		w.Connect("alice", "bob", "carol")
		w.Repo.OpenPull("alice", "Add rate limits", "For @bob and @carol")

		w.WantPull("bob", "alice opened pull request #1: Add rate limits", "mentioned", 1)
		w.WantInbox("carol")
		w.As("carol").Try(http.MethodPut, connectiontest.RepoAPI+"/subscription", nil).Want(http.StatusNotFound)
		w.As("bob").Try(http.MethodGet, connectiontest.RepoAPI+"/hooks", nil).Want(http.StatusNotFound)
		w.As("alice").Get(connectiontest.RepoAPI + "/hooks")
		w.As("alice").Get("/api/orgs/acme@corp/hooks")
		w.Sync().Want(http.StatusOK, `"repositories":1`, `"readers":4`, `"deferred":0`)
	})
}

func TestARemovedCollaboratorIsShownAndSentNothing(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("bob")
		w.As("bob").Put(connectiontest.RepoAPI+"/subscription", nil)
		pull := w.Repo.OpenPull("alice", "Add rate limits", "")
		w.WantPull("bob", "alice opened pull request #1: Add rate limits", "watching", 1)

		w.Repo.Revoke("bob")
		w.Sync().Want(http.StatusOK)
		pull.Comment("alice", "@bob?")
		w.Advance(time.Hour)
		w.WantInbox("bob")
		w.WantMails("bob", 0)
		w.As("bob").Get("/api/repos").WantNot("acme@corp")
	})
}

func TestAccessFollowsTheForgeUnaskedWithinAQuarterOfAnHour(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Connect("bob")
		w.Repo.Grant(forgetest.Member, "bob")
		if w.Forge.Kind == model.Gitea { // which sends no event for it
			w.Advance(15 * time.Minute)
		}
		w.Settle()
		w.As("bob").Get("/api/repos").Want(http.StatusOK, "acme@corp")
	})
}

func TestAFailingSyncTakesNobodysAccess(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		web := w.Acme.Repo("web", true)
		web.Grant(forgetest.Member, "dave", "erin")
		w.Repo.Grant(forgetest.Member, "adam", "bob")
		w.Acme.Join("dave", "erin")
		w.Connect("bob", "carol")
		w.Forge.Unheard(func() { web.Grant(forgetest.Member, "carol") })

		for _, c := range []struct {
			where string
			fault forgetest.Fault
			words string
		}{
			{"/api/", forgetest.Unauthorized, "refused the token"},
			{"page=2", forgetest.ServerError, "server failed"},
			{map[bool]string{true: fmt.Sprint("projects/", web.ID), false: "/web/"}[w.Forge.Kind == model.GitLab], forgetest.ServerError, "server failed"},
			{"page=2", forgetest.RateLimit, "rate limit"},
		} {
			w.Forge.Mend()
			w.Forge.Fail(c.where, c.fault)
			w.Sync().Want(http.StatusUnprocessableEntity, c.words).WantNot(forgetest.Token)
			w.As("bob").Get("/api/repos").Want(http.StatusOK, "acme@corp")
			w.As("carol").Get("/api/repos").WantNot("acme@corp")
		}
		w.SignIn("root").Get(connectiontest.Page).Want(http.StatusOK, "The last sync failed", "rate limit").WantNot(forgetest.Token)

		w.Forge.Mend()
		calls := w.Forge.Calls("")
		w.Advance(forgetest.RateLimitLasts - time.Minute)
		w.Sync().Want(http.StatusUnprocessableEntity)
		if w.Forge.Calls("") != calls {
			w.T.Error("the forge was called during its rate limit")
		}
		w.Advance(time.Minute)
		w.As("carol").Get("/api/repos").Want(http.StatusOK, "acme@corp")
	})
}

func TestASyncThatKeepsFailingRaisesOneNoticeUntilItWorks(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Connect()
	w.Forge.Fail("/api/", forgetest.ServerError)
	w.Advance(15 * time.Minute)
	w.Notices().WantNot("failing")
	for range 4 {
		w.Advance(15 * time.Minute)
	}
	w.Notices().Want(http.StatusOK, "The sync with corp is failing")
	w.WantMails("root", 1)
	w.Forge.Mend()
	w.Advance(15 * time.Minute)
	w.Notices().WantNot("failing")
}

func TestATokenIsWarnedOfBeforeItExpiresAndAtOnceAfter(t *testing.T) {
	t.Parallel()
	for _, kind := range []model.ForgeKind{model.GitHub, model.GitLab} {
		w := connectiontest.NewWorld(t, kind)
		w.Forge.ExpireToken(time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC))
		w.Connect()
		w.Notices().WantNot("expires")
		w.AdvanceTo("2026-03-20 10:00")
		w.Notices().Want(http.StatusOK, "expires on 1 April 2026")
		w.AdvanceTo("2026-04-01 00:10")
		w.Notices().Want(http.StatusOK, "revoked or expired")
		w.Admin().Try(http.MethodPut, connectiontest.API+"/token", apptest.JSON{"token": "mistyped"}).Want(http.StatusUnprocessableEntity, "token: was not saved")

		w.Forge.ExpireToken(time.Time{})
		w.Admin().Put(connectiontest.API+"/token", apptest.JSON{"token": " " + forgetest.Token + "\n"})
		w.Notices().WantNot("expire")
	}
}

func TestADeadHookIsNoticedAndMendedInOneStep(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("bob")
		w.Acme.DisableHooks()
		w.Advance(15 * time.Minute)
		w.Notices().Want(http.StatusOK, "The webhook of acme on corp is switched off")

		root := w.SignIn("root")
		root.Get(connectiontest.Page).Want(http.StatusOK, "its webhook is switched off")
		root.Post(connectiontest.Page+"/organizations/acme/hook", url.Values{})
		w.Notices().WantNot("webhook")
		if n := w.Acme.HookCount(); n != 1 {
			t.Errorf("%d hooks", n)
		}
		w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
		w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
	})
}

func TestAGitLabWithoutGroupHooksGetsOneOnEachProject(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitLab)
	w.Forge.Fail("/groups/acme/hooks", forgetest.NotFound)
	w.Connect()
	if n := w.Forge.Calls(fmt.Sprintf("POST /api/v4/projects/%d/hooks", w.Repo.ID)); n != 1 {
		t.Errorf("%d hooks were made on the project", n)
	}
	w.Admin().Get(connectiontest.API+"/organizations").Want(http.StatusOK, `"has_hook":true`)
}

func TestAnEventAheadOfTheListsWaitsForASyncAndIsNotLost(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Connect("bob", "carol")
		w.Forge.Fail("/api/", forgetest.ServerError)
		fresh := w.Acme.Repo("fresh", true)
		w.Forge.Unheard(func() {
			w.Repo.Grant(forgetest.Member, "bob")
			fresh.Grant(forgetest.Member, "carol")
		})
		w.Repo.OpenPull("alice", "Add rate limits", "").Comment("alice", "@bob?")
		fresh.OpenPull("alice", "Add rate limits", "").Ask("alice", "carol")
		w.Advance(time.Minute)
		w.WantInbox("bob")
		w.Admin().Get(connectiontest.API+"/inbound").Want(http.StatusOK, "deferred")

		w.Restart()
		w.Settle()
		w.Forge.Mend()
		w.Advance(15 * time.Minute)
		w.WantPull("bob", "alice mentioned you in #1: Add rate limits", "mentioned", 1)
		w.WantPull("carol", connectiontest.WorldRequest, "review_requested", 1)
		w.WantMails("carol", 1)
		w.Admin().Get(connectiontest.API+"/inbound").Want(http.StatusOK, "1 person was told of review:requested").WantNot("deferred")
	})
}

func TestAnEventForAKnownReaderDoesNotWaitForTheForge(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("bob")
		w.Forge.Fail("/api/", forgetest.ServerError)
		w.Repo.OpenPull("alice", "Add rate limits", "Uses @Override").Ask("alice", "bob")
		w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
	})
}

func TestATeamIsReachedWholeByRequestsAndMentions(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Acme.Team("api", "adam", "ann", "bob")
		w.Connect("bob", "carol")
		w.Forge.Unheard(func() { w.Acme.Team("api", "adam", "ann", "bob", "bea", "carol") })
		pull := w.Repo.OpenPull("alice", "Add rate limits", "")
		sentence, reason := "alice asked your team api to review #1: Add rate limits", "review_requested"
		if w.Forge.Kind == model.GitLab {
			pull.Comment("alice", "Over to @ACME/api")
			sentence, reason = "alice mentioned your team api in #1: Add rate limits", "team_mention"
		} else {
			pull.AskTeam("alice", "api")
		}
		w.Settle()
		w.Sync().Want(http.StatusOK)
		for _, login := range []string{"bob", "carol"} {
			w.WantPull(login, sentence, reason, 1)
			w.WantMails(login, 1)
		}
	})
}

func TestAWatchOnTheForgeCountsUntilAChoiceIsMadeInBelfry(t *testing.T) {
	t.Parallel()
	for _, kind := range []model.ForgeKind{model.GitHub, model.Gitea} {
		w := connectiontest.NewWorld(t, kind)
		w.Repo.Grant(forgetest.Member, "bob", "carol")
		w.Repo.Watch("adam", "bob", "carol")
		w.Connect("bob", "carol")
		w.As("carol").Delete(connectiontest.RepoAPI + "/subscription")
		w.Sync().Want(http.StatusOK)
		w.Repo.OpenPull("alice", "Add rate limits", "")
		w.WantPull("bob", "alice opened pull request #1: Add rate limits", "watching", 1)
		w.WantInbox("carol")
	}
}

func TestGitLabsGuestsReadIssuesButNeitherMergeRequestsNorConfidences(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitLab)
	w.Repo.Grant(forgetest.Guest, "bob")
	w.Repo.Grant(forgetest.Member, "carol")
	w.Connect("bob", "carol")
	w.Repo.OpenIssue("alice", "Slow", "@bob")
	w.Repo.OpenPull("alice", "Add rate limits", "@bob")
	w.Repo.OpenConfidentialIssue("alice", "A leak").Assign("alice", "bob").Assign("alice", "carol")
	w.Settle()
	w.WantInbox("bob", "alice opened issue #1: Slow")
	w.WantInbox("carol", "alice assigned you #3: A leak")

	w.Repo.Grant(forgetest.Guest, "carol")
	w.Settle()
	w.WantInbox("carol")
}

func TestARenamedRepositoryKeepsItsWatchersMutesAndWebhooks(t *testing.T) {
	receiver := hooktest.New(t)
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("alice", "bob")
		w.Admin().Put(connectiontest.API+"/organizations", apptest.JSON{"organizations": []string{"Acme"}})
		w.As("bob").Put(connectiontest.RepoAPI+"/subscription", nil)
		w.As("bob").Mute("repository", w.As("bob").Get(connectiontest.RepoAPI).ID(), "")
		hook := w.As("alice").Post(connectiontest.RepoAPI+"/hooks", apptest.JSON{"url": receiver.URL, "events": []string{"*"}}).ID()
		w.Settle()

		w.Forge.Unheard(func() {
			w.Repo.Rename("gateway")
			w.Acme.Rename("apex")
		})
		w.Sync().Want(http.StatusOK, `"gaps":[]`)
		w.As("bob").Get("/api/repos/apex@corp/gateway")
		w.Admin().Get(connectiontest.API+"/organizations").Want(http.StatusOK, `"name":"apex","admitted":true`).WantNot("acme")
		w.Repo.OpenPull("alice", "Add rate limits", "")
		w.Settle()
		if lines := w.Inbox("bob").Items; len(lines) != 1 || !lines[0].Muted {
			t.Errorf("bob's inbox: %+v", lines)
		}
		w.As("alice").Get(fmt.Sprint("/api/hooks/", hook, "/deliveries")).Want(http.StatusOK, "pr:opened")
	}, apptest.Receivers(receiver))
}

func TestOneRepositoryThatTheTokenCannotReadHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Repo.Grant(forgetest.Member, "bob")
	web, old := w.Acme.Repo("web", true), w.Acme.Repo("old", false)
	w.Connect("bob", "carol")
	w.Forge.Fail("/api/collaborators", forgetest.Forbidden)
	old.Delete()
	web.Grant(forgetest.Member, "carol")

	w.Sync().Want(http.StatusOK, "acme/api: the token lacks a permission", "acme/old: it is deleted or hidden")
	w.As("bob").Get(connectiontest.RepoAPI)
	w.As("carol").Get("/api/repos").Want(http.StatusOK, "acme/web").WantNot("acme/old")
	w.Notices().Want(http.StatusOK, "cannot read everything")
}

func TestRemovingTheTokenLetsWaitingEventsGoUnderTheRulesWithoutOne(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Connect("alice", "bob")
	w.Forge.Fail("/api/", forgetest.Unauthorized)
	w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	w.Notices().Want(http.StatusOK, "failing")

	w.Admin().Delete(connectiontest.API + "/token")
	w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
	w.Notices().WantNot("failing")
	w.As("alice").Try(http.MethodGet, "/api/orgs/acme@corp/hooks", nil).Want(http.StatusNotFound)
	w.Sync().Want(http.StatusUnprocessableEntity, "needs an API token")
}

func TestAnEventWaitsForASyncNoLongerThanAnythingIsRetried(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]forgetest.Fault{"/api/": forgetest.Unauthorized, "/collaborators": forgetest.Forbidden, "/teams": forgetest.RateLimit} {
		w := connectiontest.NewWorld(t, model.GitHub)
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("bob", "carol")
		w.Admin().Put(w.IdentityAPI("carol"), apptest.JSON{"login": "carol", "forge_login": "carol"})
		w.Forge.Fail(name, fault)
		w.Repo.OpenPull("alice", "Add rate limits", "For @bob and @carol")
		w.Settle()
		w.Jump(71 * time.Hour)
		w.Sync()
		w.Admin().Get(connectiontest.API+"/sync").Want(http.StatusOK, `"deferred":1`)
		w.Jump(time.Hour)
		w.Sync()
		w.Admin().Get(connectiontest.API+"/sync").Want(http.StatusOK, `"deferred":0`)
		w.WantPull("bob", "alice opened pull request #1: Add rate limits", "mentioned", 1)
		w.WantInbox("carol")
	}
}
