package paths_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestAnOutageAndARestartOnlyDelayThePaths(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.followBilling()
		s.Forge.Fail(s.anyList(), forgetest.ServerError)
		pull := s.open("Round up", "billing/round.go")
		pull.Comment("alice", "No event or page brings the retry forward.")
		s.look("Round up").Want(http.StatusOK, "answered with an error", "keeps trying")
		s.wantLists(1)
		for range 60 {
			s.Advance(time.Second)
		}
		if tries := s.Forge.Calls(s.anyList()); tries < 3 || tries > 4 {
			t.Errorf("want a backoff, got %d tries in a minute", tries)
		}

		s.Restart()
		s.Forge.Mend()
		s.Advance(5 * time.Minute)
		s.wantTitles("", "Round up")
		if strings.Contains(s.Log(), "round.go") {
			t.Error("the log names a path")
		}
	})
}

func TestAReadThatAShutdownCutsShortIsMadeAgain(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.followBilling()
		reading, release := s.Forge.Hang(s.anyList())
		s.Repo.OpenPullChanging("alice", "Round up", "billing/round.go")
		await(t, "the read", reading)
		s.Stop()
		release()
		s.Start()
		s.Settle()

		s.wantTitles("", "Round up")
	})
}

func TestARateLimitHoldsBackEveryReadUntilItEnds(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.followBilling()
		s.Forge.Fail(s.anyList(), forgetest.RateLimit)
		s.open("First", "billing/a.go")
		s.Forge.Mend()
		s.Restart()
		s.open("Second", "billing/b.go")
		s.Advance(forgetest.RateLimitLasts - time.Minute)
		s.look("Second").Want(http.StatusOK, "rate limit is used up")
		s.wantLists(1)

		s.Advance(time.Minute)
		s.wantTitles("", "First", "Second")
	})
}

func TestAForgeThatSaysWhenToComeBackIsLeftAloneUntilThen(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.followBilling()
		s.Forge.Fail(s.anyList(), forgetest.Maintenance)
		s.open("Round up", "billing/round.go")
		s.Forge.Mend()
		s.Advance(forgetest.RateLimitLasts - time.Second)
		s.wantLists(1)

		s.Advance(time.Second)
		s.wantTitles("", "Round up")
	})
}

func TestAfterARefusalOnlyANewHeadOrTokenIsTried(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.followBilling()
		s.Forge.Fail(s.anyList(), forgetest.Forbidden)
		first, second := s.open("First", "billing/a.go"), s.open("Second", "billing/b.go")
		s.Forge.Mend()
		first.Comment("alice", "Hello?")
		s.Advance(time.Hour)
		s.look("First").Want(http.StatusOK, "The list cannot be read").WantNot("part=files")
		s.wantLists(2)
		s.wantTitles("")

		s.push(second, forgetest.Modified("billing/c.go")...)
		s.wantTitles("", "Second")
		s.Admin().Put(connectiontest.API+"/token", apptest.JSON{"token": forgetest.Token})
		s.look("First").Want(http.StatusOK, "a.go")
	})
}

func TestBelfryGivesUpOnAListThatAlwaysFails(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.followBilling()
		s.Forge.Fail(s.listOf(1), forgetest.ServerError)
		s.open("Fails", "billing/a.go")
		s.open("Works", "billing/b.go")
		s.wantTitles("", "Works")
		s.Advance(2 * time.Hour)
		tries := s.Forge.Calls(s.anyList())
		s.Advance(2 * time.Hour)
		s.look("Fails").Want(http.StatusOK, "The list cannot be read: the forge answered with an error.")
		s.wantLists(tries)

		s.Forge.Mend()
		s.Advance(24 * time.Hour)
		s.look("Fails").Want(http.StatusOK, "a.go")
	}, apptest.Env("BELFRY_GIVE_UP_AFTER", "1h"))
}

// openMany gives bob a line for each of so many pull requests, whose paths nothing has asked for.
func (s scene) openMany(count int) {
	s.Watch("bob")
	for i := range count {
		s.open(fmt.Sprint("Old ", i), "docs/old.md")
	}
	s.wantLists(0)
}

func TestSlowReadsForASearchAndASlowSyncDoNotHoldUpAnEvent(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		const old = 30
		s.openMany(old)
		eventRead, releaseEvent := s.Forge.Hang(s.listOf(old + 1))
		searchRead, releaseSearch := s.Forge.Hang(s.anyList())
		syncing, releaseSync := s.Forge.Hang(map[bool]string{true: "/groups/", false: "/orgs/"}[s.Forge.Kind == model.GitLab])
		s.Admin().Put(connectiontest.API+"/token", apptest.JSON{"token": forgetest.Token})
		await(t, "the sync", syncing)
		s.As("bob").Get(apptest.Notifications + filtered("path:docs/**"))
		await(t, "the search's read", searchRead)

		s.As("bob").AddRule("path:billing/**", "done")
		s.Repo.OpenPullChanging("alice", "Urgent", "billing/a.go")
		await(t, "the event's read", eventRead)
		if started := s.Forge.Calls(s.anyList()); started > 3 {
			t.Errorf("%d reads were begun", started)
		}
		releaseEvent()
		releaseSearch()
		releaseSync()
		s.Settle()
		s.wantLists(old + 1)
		s.wantTitles("?box=done", "Urgent")
	})
}

func TestASearchLeavesHalfOfTheQuotaToEventsAndPanes(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		if s.Forge.Kind == model.Gitea {
			t.Skip("Gitea has no rate limit")
		}
		const old = 10
		s.openMany(old)
		s.Forge.LeaveQuota(2000, 5000)
		s.As("bob").Get(apptest.Notifications + filtered("path:docs/**"))
		s.Settle()
		begun := s.Forge.Calls(s.anyList())
		if begun > 2 {
			t.Fatalf("the search went on for %d lists", begun)
		}

		s.As("bob").AddRule("path:billing/**", "done")
		s.open("Urgent", "billing/a.go")
		s.wantTitles("?box=done", "Urgent")
		s.look("Old 5").Want(http.StatusOK, "old.md")
		s.wantLists(begun + 2)

		s.Advance(forgetest.RateLimitLasts)
		s.wantLists(old + 1)
	})
}

func TestADeadForgeDoesNotHoldUpAnother(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		other := forgetest.New(t, s.Forge.Kind, s.Now)
		repo := other.Org("other", "bob").Repo("api", true)
		s.Admin().Post("/api/admin/connections", apptest.JSON{"name": "other", "kind": other.Kind, "url": other.URL, "token": forgetest.Token})
		s.Admin().Put(fmt.Sprint("/api/admin/connections/other/identities/", other.ID("bob")), apptest.JSON{"login": "bob"})
		s.Admin().Post("/api/admin/connections/other/organizations/other/hook", nil)
		s.Advance(time.Minute)
		s.followBilling()
		stuck, releaseStuck := other.Hang(s.anyList())
		for range 10 {
			repo.OpenPullChanging("alice", "Stuck", "docs/a.md")
		}
		await(t, "the other forge's reads", stuck)

		reading, release := s.Forge.Hang(s.anyList())
		s.Repo.OpenPullChanging("alice", "Round up", "billing/round.go")
		await(t, "this forge's read", reading)
		release()
		releaseStuck()
		s.Settle()
		s.wantTitles("", "Round up")
	})
}
