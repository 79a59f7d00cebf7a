package personal_test

import (
	"fmt"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
	"belfry/jobs"
)

// requestsDuring gives the requests that someone's token makes while do runs.
func requestsDuring(p *person, do func()) []string {
	before := len(p.Account.Requests())
	do()
	return p.Account.Requests()[before:]
}

// pollsIn counts the polls of someone's token over some minutes.
func pollsIn(w world, p *person, minutes int) (polls int) {
	w.T.Helper()
	last := p.State().PolledAt
	for range minutes {
		w.Advance(time.Minute)
		if at := p.State().PolledAt; at.After(last) {
			polls, last = polls+1, at
		}
	}
	return polls
}

// await waits for what another goroutine does while a request hangs, when the queues cannot settle.
func await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

func awaitHang(t testing.TB, hanging <-chan struct{}) {
	t.Helper()
	select {
	case <-hanging:
	case <-time.After(time.Minute):
		t.Fatal("the request that was to hang never came")
	}
}

func TestStoryQuietMinuteCostsAtMostTwoRequests(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		w.Mention("Slow start", "bob")
		w.Ask("Add rate limits", "bob")
		w.Repo.OpenPull("bob", "Drop the cache", "").Ask("bob", "carol")
		secretPull(w)
		w.Advance(time.Hour)
		bob := w.Join("bob")
		bob.Poll()

		const minutes = 30
		unchanged := bob.Account.NotModified()
		for minute := range minutes {
			if requests := requestsDuring(bob, func() { w.Advance(time.Minute) }); len(requests) < 1 || len(requests) > 2 {
				t.Errorf("minute %d has the requests %q", minute, requests)
			}
		}
		// Gitea has no conditional requests, and on GitHub one poll in five does not trust them.
		if unchanged = bob.Account.NotModified() - unchanged; w.Forge.Kind != model.Gitea && unchanged < minutes*2/3 {
			t.Errorf("only %d of %d quiet polls were answered 304", unchanged, minutes)
		}
	})
}

func TestStoryPollsKeepToTheConfiguredInterval(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		bob := w.Join("bob")
		bob.Poll()
		if polls := pollsIn(w, bob, 20); polls != 4 {
			t.Errorf("want 4 polls in 20 minutes, got %d", polls)
		}
	}, apptest.Env("BELFRY_POLL_INTERVAL", "5m"))
}

func TestStoryPollsKeepToTheIntervalThatGitHubAsksFor(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.GitHub)
	bob := w.Join("bob")
	w.Forge.SetPollInterval(15 * time.Minute)
	bob.Poll()
	if requests := requestsDuring(bob, func() { w.Pass(14 * time.Minute) }); len(requests) > 0 {
		t.Errorf("Belfry did not wait: %q", requests)
	}

	// That is more than ten of Belfry's own intervals, and must not count as time offline.
	w.Mention("Slow start", "bob")
	w.Forge.SetPollInterval(time.Minute)
	bob.Poll()
	w.WantDelivery("bob", "email", "sent", "Sent at once")
	bob.Poll()
	if polls := pollsIn(w, bob, 5); polls != 5 {
		t.Errorf("want a poll each minute again, got %d in 5", polls)
	}
}

func TestStoryRateLimitIsWaitedOut(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		bob, _ := mentionedIn(w, "Slow start")
		carol := w.Join("carol")
		bob.Account.Fail("", forgetest.RateLimit)
		w.PassUntil(2*time.Minute, "the limit is met", func() bool { return bob.State().Error != "" })
		w.Forge.Mend()

		if requests := requestsDuring(bob, func() {
			bob.Mark("read", "Slow start")
			w.Mention("Meanwhile", "bob", "carol")
			carol.Poll()
			carol.WantUnreadHere("Meanwhile")
			w.Restart()
			w.Pass(forgetest.RateLimitLasts - 2*time.Minute)
		}); len(requests) > 0 {
			t.Errorf("Belfry did not wait: %q", requests)
		}

		w.Pass(4 * time.Minute)
		bob.WantUnreadHere("Meanwhile")
		bob.WantUnreadThere("Meanwhile")
		w.WantMail("bob", 2, "Meanwhile")
		if notices, state := bob.Notices(), bob.State(); len(notices) > 0 || state.Error != "" {
			t.Errorf("the limit has left the notices %q and the token %+v", notices, state)
		}
	})
}

// crowd has people paste their tokens within the same moment.
func crowd(w world, size int) []*person {
	w.T.Helper()
	w.Name()
	people := make([]*person, size)
	for i := range people {
		login := fmt.Sprint("member", i)
		w.AddUser(login)
		people[i] = w.Person(login)
		people[i].Post(personaltest.TokensAPI, apptest.JSON{"connection": personaltest.Connection, "token": people[i].Account.Token().Secret})
	}
	w.Settle()
	return people
}

func TestStoryPollsAreSpreadOverPeople(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.Gitea)
	people := crowd(w, 12)
	const step = 3 * time.Second // A long one would itself bring the polls together.
	wantSpread := func(when string) {
		t.Helper()
		for range 20 {
			before := model.Map(people, func(p *person) int { return len(p.Account.Requests()) })
			w.Advance(step)
			polled := 0
			for i, p := range people {
				polled += min(len(p.Account.Requests())-before[i], 1)
			}
			if polled > len(people)/2 {
				t.Errorf("%s, %d of %d people are polled within %v", when, polled, len(people), step)
			}
		}
	}
	for range 40 {
		w.Advance(step)
	}
	wantSpread("two minutes after a start together")
	w.Offline(time.Hour)
	wantSpread("after an hour offline")
}

func TestStoryHangingRequestDelaysNoOtherPerson(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		bob, carol := w.Join("bob"), w.Join("carol")
		w.Forge.BeforeEach = nil
		hanging, release := bob.Account.Hang("")
		defer release()
		w.Jump(2 * time.Minute)
		awaitHang(t, hanging)

		w.Jump(time.Second)
		w.Mention("Slow start", "bob", "carol")
		await(t, "carol has her mail", func() bool {
			w.Jump(time.Second)
			return len(w.SMTP.To("carol@example.com")) == 1
		})
		carol.Mark("read", "Slow start")
		await(t, "carol's mark has reached the forge", func() bool { return len(carol.Account.Unread()) == 0 })
		w.WantInbox("bob")

		release()
		bob.Poll()
		bob.WantUnreadHere("Slow start")
	})
}

func TestStoryHangingForgeDelaysNobodyOnAnother(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.Gitea)
	people := crowd(w, jobs.Polls(w.Hub.Tokens).Workers+1)
	other := forgetest.New(t, model.GitHub, w.Now)
	w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "other", "kind": other.Kind, "url": other.URL})
	w.SignIn("bob").Post(personaltest.TokensAPI, apptest.JSON{"connection": "other", "token": other.Account("bob").Token().Secret})
	w.Settle()

	for _, p := range people {
		_, release := p.Account.Hang("")
		defer release()
	}
	// The first poll may have been ahead of the crowd's. The second cannot be.
	repo := other.Org("zoo", "zoe").Repo("site", false)
	for mails := 1; mails <= 2; mails++ {
		w.Jump(time.Second)
		repo.OpenIssue("zoe", "Slow start", "For @bob")
		w.Jump(2 * time.Minute) // Among so many, a poll may be put off by half an interval.
		await(t, "bob has his mail", func() bool { return len(w.SMTP.To("bob@example.com")) == mails })
	}
	// Bob did not have to wait until a request that hangs was given up.
	w.WantRows("forge_tokens WHERE error <> ''", 0)
}
