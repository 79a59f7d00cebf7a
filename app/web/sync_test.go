package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestOnlyWhomTheForgeListsCanRead(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob", "dave", "erin")
		w.connect("alice", "bob", "carol")
		w.repo.OpenPull("alice", "Add rate limits", "For @bob and @carol")

		w.wantPull("bob", "alice opened pull request #1: Add rate limits", "mentioned", 1)
		w.WantInbox("carol")
		w.As("carol").Try(http.MethodPut, syncRepo+"/subscription", nil).Want(http.StatusNotFound)
		w.As("bob").Try(http.MethodGet, syncRepo+"/hooks", nil).Want(http.StatusNotFound)
		w.As("alice").Get(syncRepo + "/hooks")
		w.As("alice").Get("/api/orgs/acme@corp/hooks")
		w.sync().Want(http.StatusOK, `"repositories":1`, `"readers":4`, `"deferred":0`)
	})
}

func TestARemovedCollaboratorIsShownAndSentNothing(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob")
		w.connect("bob")
		w.As("bob").Put(syncRepo+"/subscription", nil)
		pull := w.repo.OpenPull("alice", "Add rate limits", "")
		w.wantPull("bob", "alice opened pull request #1: Add rate limits", "watching", 1)

		w.repo.Revoke("bob")
		w.sync().Want(http.StatusOK)
		pull.Comment("alice", "@bob?")
		w.Advance(time.Hour)
		w.WantInbox("bob")
		w.WantMails("bob", 0)
		w.As("bob").Get("/api/repos").WantNot("acme@corp")
	})
}

func TestAccessFollowsTheForgeUnaskedWithinAQuarterOfAnHour(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.connect("bob")
		w.repo.Grant(forgetest.Member, "bob")
		if w.forge.Kind == model.Gitea { // which sends no event for it
			w.Advance(15 * time.Minute)
		}
		w.Settle()
		w.As("bob").Get("/api/repos").Want(http.StatusOK, "acme@corp")
	})
}

func TestAFailingSyncTakesNobodysAccessAndChangesNothing(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.acme.Repo("web", true).Grant(forgetest.Member, "dave", "erin")
		w.repo.Grant(forgetest.Member, "adam", "bob")
		w.connect("bob", "carol")
		w.forge.Unheard(func() { w.repo.Grant(forgetest.Member, "carol") })

		for _, c := range []struct {
			where string
			fault forgetest.Fault
			words string
		}{
			{"/api/", forgetest.Unauthorized, "refused the token"},
			{"page=2", forgetest.ServerError, "server failed"},
			{map[bool]string{true: fmt.Sprint("projects/", w.repo.ID+1), false: "/web/"}[w.forge.Kind == model.GitLab], forgetest.ServerError, "server failed"},
			{"page=2", forgetest.RateLimit, "rate limit"},
		} {
			w.forge.Mend()
			w.forge.Fail(c.where, c.fault)
			w.sync().Want(http.StatusUnprocessableEntity, c.words).WantNot(forgetest.Token)
			w.As("bob").Get("/api/repos").Want(http.StatusOK, "acme@corp")
			w.As("carol").Get("/api/repos").WantNot("acme@corp")
		}
		w.SignIn("root").Get(syncPage).Want(http.StatusOK, "The last sync failed", "rate limit").WantNot(forgetest.Token)

		w.forge.Mend()
		calls := w.forge.Calls("")
		w.Advance(forgetest.RateLimitLasts - time.Minute)
		w.sync().Want(http.StatusUnprocessableEntity)
		if w.forge.Calls("") != calls {
			w.T.Error("the forge was called during its rate limit")
		}
		w.Advance(time.Minute)
		w.As("carol").Get("/api/repos").Want(http.StatusOK, "acme@corp")
	})
}

func TestASyncThatKeepsFailingRaisesOneNoticeUntilItWorks(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.GitHub)
	w.connect()
	w.forge.Fail("/api/", forgetest.ServerError)
	w.Advance(15 * time.Minute)
	w.notices().WantNot("failing")
	for range 4 {
		w.Advance(15 * time.Minute)
	}
	w.notices().Want(http.StatusOK, "The sync with corp is failing")
	w.WantMails("root", 1)
	w.forge.Mend()
	w.Advance(15 * time.Minute)
	w.notices().WantNot("failing")
}

func TestATokenIsWarnedOfBeforeItExpiresAndAtOnceAfter(t *testing.T) {
	t.Parallel()
	for _, kind := range []model.ForgeKind{model.GitHub, model.GitLab} {
		w := newSyncWorld(t, kind)
		w.forge.ExpireToken(time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC))
		w.connect()
		w.notices().WantNot("expires")
		w.AdvanceTo("2026-03-20 10:00")
		w.notices().Want(http.StatusOK, "expires on 1 April 2026")
		w.AdvanceTo("2026-04-01 00:10")
		w.notices().Want(http.StatusOK, "revoked or expired")
		w.Admin().Try(http.MethodPut, syncAPI+"/token", JSON{"token": "mistyped"}).Want(http.StatusUnprocessableEntity, "token: was not saved")

		w.forge.ExpireToken(time.Time{})
		w.Admin().Put(syncAPI+"/token", JSON{"token": " " + forgetest.Token + "\n"})
		w.notices().WantNot("expire")
	}
}

func TestADeadHookIsNoticedAndMendedInOneStep(t *testing.T) {
	onEachForge(t, func(t *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob")
		w.connect("bob")
		w.acme.DisableHooks()
		w.Advance(15 * time.Minute)
		w.notices().Want(http.StatusOK, "The webhook of acme on corp is switched off")

		root := w.SignIn("root")
		root.Get(syncPage).Want(http.StatusOK, "its webhook is switched off")
		root.Post(syncPage+"/organizations/acme/hook", url.Values{})
		w.notices().WantNot("webhook")
		if n := w.acme.HookCount(); n != 1 {
			t.Errorf("%d hooks", n)
		}
		w.repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
		w.wantPull("bob", askedForLimits, "review_requested", 1)
	})
}

func TestAGitLabWithoutGroupHooksGetsOneOnEachProject(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.GitLab)
	w.forge.Fail("/groups/acme/hooks", forgetest.NotFound)
	w.connect()
	if n := w.forge.Calls(fmt.Sprintf("POST /api/v4/projects/%d/hooks", w.repo.ID)); n != 1 {
		t.Errorf("%d hooks were made on the project", n)
	}
	w.Admin().Get(syncAPI+"/organizations").Want(http.StatusOK, `"has_hook":true`)
}

func TestAnEventAheadOfTheListsWaitsForASyncAndIsNotLost(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.connect("bob", "carol")
		w.forge.Fail("/api/", forgetest.ServerError)
		fresh := w.acme.Repo("fresh", true)
		w.forge.Unheard(func() {
			w.repo.Grant(forgetest.Member, "bob")
			fresh.Grant(forgetest.Member, "carol")
		})
		w.repo.OpenPull("alice", "Add rate limits", "").Comment("alice", "@bob?")
		fresh.OpenPull("alice", "Add rate limits", "").Ask("alice", "carol")
		w.Advance(time.Minute)
		w.WantInbox("bob")
		w.Admin().Get(syncAPI+"/inbound").Want(http.StatusOK, "deferred")

		w.Restart()
		w.Settle()
		w.forge.Mend()
		w.Advance(15 * time.Minute)
		w.wantPull("bob", "alice mentioned you in #1: Add rate limits", "mentioned", 1)
		w.wantPull("carol", askedForLimits, "review_requested", 1)
		w.WantMails("carol", 1)
		w.Admin().Get(syncAPI+"/inbound").Want(http.StatusOK, "1 person was told of review:requested").WantNot("deferred")
	})
}

func TestAnEventForAKnownReaderDoesNotWaitForTheForge(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob")
		w.connect("bob")
		w.forge.Fail("/api/", forgetest.ServerError)
		w.repo.OpenPull("alice", "Add rate limits", "Uses @Override").Ask("alice", "bob")
		w.wantPull("bob", askedForLimits, "review_requested", 1)
	})
}

func TestATeamIsReachedWholeByRequestsAndMentions(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.acme.Team("api", "adam", "ann", "bob")
		w.connect("bob", "carol")
		w.forge.Unheard(func() { w.acme.Team("api", "adam", "ann", "bob", "bea", "carol") })
		pull := w.repo.OpenPull("alice", "Add rate limits", "")
		sentence, reason := "alice asked your team api to review #1: Add rate limits", "review_requested"
		if w.forge.Kind == model.GitLab {
			pull.Comment("alice", "Over to @ACME/api")
			sentence, reason = "alice mentioned your team api in #1: Add rate limits", "team_mention"
		} else {
			pull.AskTeam("alice", "api")
		}
		w.Settle()
		w.sync().Want(http.StatusOK)
		for _, login := range []string{"bob", "carol"} {
			w.wantPull(login, sentence, reason, 1)
			w.WantMails(login, 1)
		}
	})
}

func TestAWatchOnTheForgeCountsUntilAChoiceIsMadeInBelfry(t *testing.T) {
	t.Parallel()
	for _, kind := range []model.ForgeKind{model.GitHub, model.Gitea} {
		w := newSyncWorld(t, kind)
		w.repo.Grant(forgetest.Member, "bob", "carol")
		w.repo.Watch("adam", "bob", "carol")
		w.connect("bob", "carol")
		w.As("carol").Delete(syncRepo + "/subscription")
		w.sync().Want(http.StatusOK)
		w.repo.OpenPull("alice", "Add rate limits", "")
		w.wantPull("bob", "alice opened pull request #1: Add rate limits", "watching", 1)
		w.WantInbox("carol")
	}
}

func TestGitLabsGuestsReadIssuesButNeitherMergeRequestsNorConfidences(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.GitLab)
	w.repo.Grant(forgetest.Guest, "bob")
	w.repo.Grant(forgetest.Member, "carol")
	w.connect("bob", "carol")
	w.repo.OpenIssue("alice", "Slow", "@bob")
	w.repo.OpenPull("alice", "Add rate limits", "@bob")
	w.repo.OpenConfidentialIssue("alice", "A leak").Assign("alice", "bob").Assign("alice", "carol")
	w.Settle()
	w.WantInbox("bob", "alice opened issue #1: Slow")
	w.WantInbox("carol", "alice assigned you #3: A leak")

	w.repo.Grant(forgetest.Guest, "carol")
	w.Settle()
	w.WantInbox("carol")
}

func TestARenamedRepositoryKeepsItsWatchersMutesAndWebhooks(t *testing.T) {
	receiver := hooktest.New(t)
	onEachForge(t, func(t *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob")
		w.connect("alice", "bob")
		w.Admin().Put(syncAPI+"/organizations", JSON{"organizations": []string{"Acme"}})
		w.As("bob").Put(syncRepo+"/subscription", nil)
		w.As("bob").Mute("repository", w.As("bob").Get(syncRepo).ID(), "")
		hook := w.As("alice").Post(syncRepo+"/hooks", JSON{"url": receiver.URL, "events": []string{"*"}}).ID()
		w.Settle()

		w.forge.Unheard(func() {
			w.repo.Rename("gateway")
			w.acme.Rename("apex")
		})
		w.sync().Want(http.StatusOK, `"gaps":[]`)
		w.As("bob").Get("/api/repos/apex@corp/gateway")
		w.Admin().Get(syncAPI+"/organizations").Want(http.StatusOK, `"name":"apex","admitted":true`).WantNot("acme")
		w.repo.OpenPull("alice", "Add rate limits", "")
		w.Settle()
		if lines := w.Inbox("bob").Items; len(lines) != 1 || !lines[0].Muted {
			t.Errorf("bob's inbox: %+v", lines)
		}
		w.As("alice").Get(fmt.Sprint("/api/hooks/", hook, "/deliveries")).Want(http.StatusOK, "pr:opened")
	}, apptest.Receivers(receiver))
}

func TestOneRepositoryThatTheTokenCannotReadHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.GitHub)
	w.repo.Grant(forgetest.Member, "bob")
	web, old := w.acme.Repo("web", true), w.acme.Repo("old", false)
	w.connect("bob", "carol")
	w.forge.Fail("/api/collaborators", forgetest.Forbidden)
	old.Delete()
	web.Grant(forgetest.Member, "carol")

	w.sync().Want(http.StatusOK, "acme/api: the token lacks a permission", "acme/old: it is deleted or hidden")
	w.As("bob").Get(syncRepo)
	w.As("carol").Get("/api/repos").Want(http.StatusOK, "acme/web").WantNot("acme/old")
	w.notices().Want(http.StatusOK, "cannot read everything")
}

func TestRemovingTheTokenLetsWaitingEventsGoUnderTheRulesWithoutOne(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.Gitea)
	w.connect("alice", "bob")
	w.forge.Fail("/api/", forgetest.Unauthorized)
	w.repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	w.notices().Want(http.StatusOK, "failing")

	w.Admin().Delete(syncAPI + "/token")
	w.wantPull("bob", askedForLimits, "review_requested", 1)
	w.notices().WantNot("failing")
	w.As("alice").Try(http.MethodGet, "/api/orgs/acme@corp/hooks", nil).Want(http.StatusNotFound)
	w.sync().Want(http.StatusUnprocessableEntity, "needs an API token")
}

func TestAnEventWaitsForASyncNoLongerThanAnythingIsRetried(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]forgetest.Fault{"/api/": forgetest.Unauthorized, "/collaborators": forgetest.Forbidden, "/teams": forgetest.RateLimit} {
		w := newSyncWorld(t, model.GitHub)
		w.acme.Team("api", "bob")
		w.connect("bob")
		w.forge.Fail(name, fault)
		w.repo.OpenPull("alice", "Add rate limits", "").AskTeam("alice", "api")
		w.Settle()
		w.Jump(71 * time.Hour)
		w.sync()
		w.Admin().Get(syncAPI+"/sync").Want(http.StatusOK, `"deferred":1`)
		w.Jump(time.Hour)
		w.sync()
		w.Admin().Get(syncAPI+"/sync").Want(http.StatusOK, `"deferred":0`)
		w.wantPull("bob", "alice asked your team api to review #1: Add rate limits", "review_requested", 1)
	}
}
