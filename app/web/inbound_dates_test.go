package web_test

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

const year = 365 * 24 * time.Hour

func TestAPayloadDatedAYearAheadFreezesNothing(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		f.goPublicAndWatch("carol")
		f.now, f.step = f.Now().Add(year), 0
		f.repo["updated_at"] = f.now // and it stays so in every payload
		opened, asked := f.pull("opened", "alice"), f.ask("bob")
		f.send(opened, asked)

		f.Advance(time.Second / 2) // a forge dates to the second
		f.now = f.Now().Truncate(time.Second)
		f.repo["full_name"] = "acme/gateway"
		f.send(f.pull("edited", "alice", JSON{"title": "Limit rates"}))
		f.WantInbox("carol", "alice opened pull request #12: Limit rates")
		f.As("carol").Get("/api/repos").Want(http.StatusOK, "acme@corp/gateway")

		f.Advance(time.Minute)
		f.now = f.Now()
		f.send(f.approve("bob"))
		f.As("bob").Get("/api/user/reviews").Want(http.StatusOK, `"requests":[]`)

		f.repo["private"] = true
		f.send(f.pull("closed", "bob", JSON{"state": "closed", "merged": true}))
		f.Advance(time.Hour)
		f.send(opened, asked) // they are no newer for coming again
		f.WantInbox("carol")
		f.As("alice").Get("/api/repos/acme@corp/gateway/pulls/12").Want(http.StatusOK, `"state":"merged"`)
		f.wantEvents(model.PullOpened, model.ReviewRequested, model.ReviewSubmitted, model.PullMerged)
	})
}

func TestAChangeToPrivateAndAMergeApplyWhateverTheirDate(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		f.goPublicAndWatch("carol")
		opened := f.pull("opened", "alice")
		f.send(opened)

		f.now, f.repo["private"] = f.now.Add(-year), true
		f.send(f.pull("closed", "bob", JSON{"state": "closed", "merged": true}), opened)
		f.WantInbox("carol")
		f.As("alice").Get("/api/repos/acme@corp/api/pulls/12").Want(http.StatusOK, `"state":"merged"`)

		f.now, f.repo["private"] = f.Now(), false
		f.send(f.comment("bob", "Public again."))
		f.WantInbox("carol", "bob commented on #12: Add rate limits")
	})
}

func TestAChangeToConfidentialAppliesWhateverItsDate(t *testing.T) {
	t.Parallel()
	f := inboundGitLab(t, "issue")
	f.publicWatchedBy("carol")
	opened := f.act("open", "alice")
	f.send(opened)
	f.WantInbox("carol", "alice opened issue #12: Add rate limits")

	f.now, f.thread["confidential"] = f.now.Add(-year), true
	f.send(f.act("update", "alice"), opened)
	f.WantInbox("carol")
}

func TestAChangeToPrivateDoesNotWaitForASync(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.GitHub)
	open := w.acme.Repo("open", false)
	w.connect("alice", "bob", "carol")
	w.As("carol").In("acme@corp/open").Watch()
	pull := open.OpenPull("alice", "Add rate limits", "")
	w.wantPull("carol", "alice opened pull request #1: Add rate limits", "watching", 1)

	w.forge.Fail("/", forgetest.ServerError)
	w.forge.Unheard(open.MakePrivate)
	pull.Ask("alice", "bob") // no list has bob as a reader
	w.Admin().Get(syncAPI+"/sync").Want(http.StatusOK, `"deferred":1`)
	w.WantInbox("carol")
}

// onEachForgeWithAClock runs a test on forges whose clock the test can put ahead of Belfry's.
func onEachForgeWithAClock(t *testing.T, test func(w syncWorld, setAhead func(time.Duration))) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			var ahead atomic.Int64
			w := syncWorld{App: apptest.New(t)}
			w.forge = forgetest.New(t, kind, func() time.Time { return w.Now().Add(time.Duration(ahead.Load())) })
			w.acme = w.forge.Org("acme", "alice")
			w.repo = w.acme.Repo("api", true)
			w.repo.Grant(forgetest.Member, "bob")
			test(w, func(d time.Duration) { ahead.Store(int64(d)) })
		})
	}
}

func TestAForgeWhoseClockIsAheadRepeatsNothingInACatchUp(t *testing.T) {
	for _, ahead := range []time.Duration{time.Minute, 10 * time.Minute, 2 * time.Hour} {
		t.Run(ahead.String(), func(t *testing.T) {
			onEachForgeWithAClock(t, func(w syncWorld, setAhead func(time.Duration)) {
				setAhead(ahead)
				w.connect("alice", "bob")
				pull := w.repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
				w.Advance(20 * time.Second)
				pull.Approve("bob")
				for range 10 {
					w.Advance(15 * time.Minute)
				}
				w.wantPull("bob", askedForLimits, "review_requested", 1)
				w.wantPull("alice", "bob approved #1: Add rate limits", "author", 1)
				w.As("bob").Get("/api/user/reviews").Want(http.StatusOK, `"requests":[]`)
			})
		})
	}
}

func TestCatchUpGoesOnAfterAForgesClockIsSetBack(t *testing.T) {
	onEachForgeWithAClock(t, func(w syncWorld, setAhead func(time.Duration)) {
		setAhead(year)
		w.connect("alice", "bob")
		setAhead(0)
		w.whileStopped(func() { w.repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob") })
		w.wantPull("bob", askedForLimits, "review_requested", 1)
		w.whileStopped(func() { w.repo.OpenIssue("alice", "Broken", "").Assign("alice", "bob") })
		w.WantInbox("bob", "alice assigned you #2: Broken", w.say(askedForLimits))
	})
}
