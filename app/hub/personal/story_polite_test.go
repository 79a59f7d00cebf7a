package personal_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/forge"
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

// fillAPage has bob asked for as many reviews as fit on the first page of the forge's list. What he was asked before is then on the second.
func fillAPage(w world) (pulls []*forgetest.Thread) {
	size := 100
	if w.Forge.Kind == model.Gitea {
		size = 50
	}
	w.Forge.BeforeEach = func() { w.Jump(time.Second) }
	for i := range size {
		pulls = append(pulls, w.Ask(fmt.Sprint("Change ", i), "bob"))
	}
	return pulls
}

// joinWithAllRead leaves the list of review requests as the only way to learn of them.
func joinWithAllRead(w world) *person {
	w.T.Helper()
	w.Forge.Account("bob").ReadAll()
	w.Advance(time.Hour)
	bob := w.Join("bob")
	bob.AwaitImport()
	return bob
}

func isOnReviews(p *person, title string) bool {
	var reviews struct {
		Requests []struct{ Thread struct{ Title string } }
	}
	p.Get("/api/user/reviews").Into(&reviews)
	for _, request := range reviews.Requests {
		if request.Thread.Title == title {
			return true
		}
	}
	return false
}

// isPageOfRequests knows a request to Gitea for a page of someone's review requests.
func isPageOfRequests(number int) func(string) bool {
	return func(request string) bool {
		return strings.Contains(request, "review_requested") && strings.HasSuffix(request, fmt.Sprint("&page=", number))
	}
}

func awaitPage(w world, p *person, number int) {
	w.T.Helper()
	before := len(p.Account.Requests())
	w.PassUntil(aRound, fmt.Sprint("page ", number, " is read"), func() bool {
		return slices.ContainsFunc(p.Account.Requests()[before:], isPageOfRequests(number))
	})
}

func TestStoryLongListOfRequestsIsReadAPageAtATime(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		oldest := w.Ask("Oldest", "bob")
		fillAPage(w)
		bob := joinWithAllRead(w)
		if !isOnReviews(bob, "Oldest") {
			t.Fatal("the import lacks the request on the second page")
		}

		w.Pass(aRound)
		for minute := range 20 {
			if requests := requestsDuring(bob, func() { w.Advance(time.Minute) }); len(requests) > 2 {
				t.Errorf("minute %d has the requests %q", minute, requests)
			}
		}

		oldest.Approve("bob").Merge("bob")
		w.PassUntil(aRound, "the request has ended", func() bool { return !isOnReviews(bob, "Oldest") })
	})
}

func TestStoryRequestThatComesDuringARoundIsNotMissing(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.Gitea)
	w.Ask("Oldest", "bob")
	fillAPage(w)
	bob := joinWithAllRead(w)
	awaitPage(w, bob, 1)
	w.Ask("Newest", "bob")
	bob.Poll()
	w.Restart()
	if requests := requestsDuring(bob, func() { awaitPage(w, bob, 2) }); slices.ContainsFunc(requests, isPageOfRequests(1)) {
		t.Errorf("the round began again: %q", requests)
	}
	w.WantRows("token_threads WHERE missed_at IS NOT NULL", 0)
	if !isOnReviews(bob, "Newest") {
		t.Error("the new request is not on Reviews")
	}
}

func TestStoryRequestToATeamOutlastsRoundsThatSkipIt(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.Gitea)
	w.Acme.Team("backend", "bob", "carol")
	w.Ask("Oldest", "bob")
	ours := w.Repo.OpenPull("alice", "Ours", "").AskTeam("alice", "backend")
	pulls := fillAPage(w)
	bob := joinWithAllRead(w)

	// It heads the second page, and moves up to the first just after that has been read.
	for _, pull := range pulls[:3] {
		awaitPage(w, bob, 1)
		pull.Close("alice")
		awaitPage(w, bob, 2)
		w.Ask("Another", "bob")
	}
	if !isOnReviews(bob, "Ours") {
		t.Fatal("the request was taken for ended")
	}

	ours.Approve("carol")
	w.PassUntil(2*aRound, "the request has ended", func() bool { return !isOnReviews(bob, "Ours") })
}

func TestStoryRoundEndsThoughTheListGoesOn(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.Gitea)
	for range forge.MaxPullPages {
		fillAPage(w)
	}
	w.Ask("One too many", "bob")
	bob := joinWithAllRead(w)
	requests := bob.Account.Requests()
	if !slices.ContainsFunc(requests, isPageOfRequests(forge.MaxPullPages)) || slices.ContainsFunc(requests, isPageOfRequests(forge.MaxPullPages+1)) {
		t.Errorf("the import did not end with page %d", forge.MaxPullPages)
	}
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
