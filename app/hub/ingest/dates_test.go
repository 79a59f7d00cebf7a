package ingest_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

const year = 365 * 24 * time.Hour

func TestAPayloadDatedAYearAheadFreezesNothing(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.GoPublicAndWatch("carol")
		f.ForgeTime, f.Step = f.Now().Add(year), 0
		f.Repo["updated_at"] = f.ForgeTime // and it stays so in every payload
		opened, asked := f.Pull("opened", "alice"), f.Ask("bob")
		f.Send(opened, asked)

		f.Advance(time.Second / 2) // a forge dates to the second
		f.ForgeTime = f.Now().Truncate(time.Second)
		f.Repo["full_name"] = "acme/gateway"
		f.Send(f.Pull("edited", "alice", apptest.JSON{"title": "Limit rates"}))
		f.WantInbox("carol", "alice opened pull request #12: Limit rates")
		f.As("carol").Get("/api/repos").Want(http.StatusOK, "acme@corp/gateway")

		f.Advance(time.Minute)
		f.ForgeTime = f.Now()
		f.Send(f.Approve("bob"))
		f.As("bob").Get("/api/user/reviews").Want(http.StatusOK, `"requests":[]`)

		f.Repo["private"] = true
		f.Send(f.Pull("closed", "bob", apptest.JSON{"state": "closed", "merged": true}))
		f.Advance(time.Hour)
		f.Send(opened, asked) // they are no newer for coming again
		f.WantInbox("carol")
		f.As("alice").Get("/api/repos/acme@corp/gateway/pulls/12").Want(http.StatusOK, `"state":"merged"`)
		f.WantEvents(model.PullOpened, model.ReviewRequested, model.ReviewSubmitted, model.PullMerged)
	})
}

func TestAChangeToPrivateAndAMergeApplyWhateverTheirDate(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.GoPublicAndWatch("carol")
		opened := f.Pull("opened", "alice")
		f.Send(opened)

		f.ForgeTime, f.Repo["private"] = f.ForgeTime.Add(-year), true
		f.Send(f.Pull("closed", "bob", apptest.JSON{"state": "closed", "merged": true}), opened)
		f.WantInbox("carol")
		f.As("alice").Get("/api/repos/acme@corp/api/pulls/12").Want(http.StatusOK, `"state":"merged"`)

		f.ForgeTime, f.Repo["private"] = f.Now(), false
		f.Send(f.Comment("bob", "Public again."))
		f.WantInbox("carol", "bob commented on #12: Add rate limits")
	})
}

func TestAChangeToConfidentialAppliesWhateverItsDate(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "issue")
	f.PublicWatchedBy("carol")
	opened := f.Act("open", "alice")
	f.Send(opened)
	f.WantInbox("carol", "alice opened issue #12: Add rate limits")

	f.ForgeTime, f.Thread["confidential"] = f.ForgeTime.Add(-year), true
	f.Send(f.Act("update", "alice"), opened)
	f.WantInbox("carol")
}

func TestAChangeToPrivateDoesNotWaitForASync(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	open := w.Acme.Repo("open", false)
	w.Connect("alice", "bob", "carol")
	w.As("carol").In("acme@corp/open").Watch()
	pull := open.OpenPull("alice", "Add rate limits", "")
	w.WantPull("carol", "alice opened pull request #1: Add rate limits", "watching", 1)

	w.Advance(time.Minute)
	stillPublicAt := w.Now()
	w.Advance(time.Minute)
	w.Forge.Fail("/", forgetest.ServerError)
	w.Forge.Unheard(open.MakePrivate)
	pull.Ask("alice", "bob") // no list has bob as a reader
	w.Admin().Get(connectiontest.API+"/sync").Want(http.StatusOK, `"deferred":1`)
	w.WantInbox("carol")

	// Nor does a payload from before the change undo it while it waits.
	var forgeID int64
	w.Must(w.SQL().QueryRow("SELECT forge_id FROM repos WHERE full_name = 'acme/open'").Scan(&forgeID))
	w.Admin().Patch(connectiontest.API, apptest.JSON{"secret": forgetest.Secret})
	header, body := forgetest.Request{Kind: model.GitHub, Event: "push", Payload: fmt.Sprintf(
		`{"repository": {"id": %d, "full_name": "acme/open", "private": false, "updated_at": %q}}`, forgeID, stillPublicAt.Format(time.RFC3339))}.Signed()
	w.Stranger().WithHeaders(header).Post("/hooks/corp", body).Want(http.StatusOK, "noted")
	w.WantInbox("carol")
}

// onEachForgeWithAClock runs a test on forges whose clock the test can put ahead of Belfry's.
func onEachForgeWithAClock(t *testing.T, test func(w connectiontest.World, setAhead func(time.Duration))) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			var ahead atomic.Int64
			w := connectiontest.World{App: apptest.New(t)}
			w.Forge = forgetest.New(t, kind, func() time.Time { return w.Now().Add(time.Duration(ahead.Load())) })
			w.Acme = w.Forge.Org("acme", "alice")
			w.Repo = w.Acme.Repo("api", true)
			w.Repo.Grant(forgetest.Member, "bob")
			test(w, func(d time.Duration) { ahead.Store(int64(d)) })
		})
	}
}

func TestAForgeWhoseClockIsAheadRepeatsNothingInACatchUp(t *testing.T) {
	for _, ahead := range []time.Duration{time.Minute, 10 * time.Minute, 2 * time.Hour} {
		t.Run(ahead.String(), func(t *testing.T) {
			onEachForgeWithAClock(t, func(w connectiontest.World, setAhead func(time.Duration)) {
				setAhead(ahead)
				w.Connect("alice", "bob")
				pull := w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
				w.Advance(20 * time.Second)
				pull.Approve("bob")
				for range 10 {
					w.Advance(15 * time.Minute)
				}
				w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
				w.WantPull("alice", "bob approved #1: Add rate limits", "author", 1)
				w.As("bob").Get("/api/user/reviews").Want(http.StatusOK, `"requests":[]`)
			})
		})
	}
}

func TestCatchUpGoesOnAfterAForgesClockIsSetBack(t *testing.T) {
	onEachForgeWithAClock(t, func(w connectiontest.World, setAhead func(time.Duration)) {
		setAhead(year)
		w.Connect("alice", "bob")
		setAhead(0)
		w.WhileStopped(func() { w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob") })
		w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
		w.WhileStopped(func() { w.Repo.OpenIssue("alice", "Broken", "").Assign("alice", "bob") })
		w.WantInbox("bob", "alice assigned you #2: Broken", w.Say(connectiontest.WorldRequest))
	})
}

func wantState(app *apptest.App, number int, state model.State) {
	app.T.Helper()
	app.Admin().Get(fmt.Sprint("/api/repos/acme@corp/api/pulls/", number)).Want(http.StatusOK, `"state":"`+string(state)+`"`)
}

func TestADateThatIsOnlyALittleAheadSwallowsNothing(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.ForgeTime, f.Step = f.Now().Add(2*time.Minute), 0
		f.Send(f.Pull("opened", "alice"))
		f.Advance(time.Minute)
		f.ForgeTime = f.Now()
		f.Send(f.Pull("closed", "alice", apptest.JSON{"state": "closed"}))
		wantState(f.App, 12, model.Closed)
	})
}

func TestAThreadCreatedAYearAheadCanBeAskedAboutAgain(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.ForgeTime, f.Step = f.Now().Add(year), 0
		f.Thread["created_at"] = f.ForgeTime
		f.Send(f.Pull("opened", "alice"), f.Ask("bob"))
		for _, next := range []func(string) forgetest.Request{f.Approve, f.Ask} {
			f.Advance(time.Hour)
			f.ForgeTime = f.Now()
			f.Send(next("bob"))
		}
		f.Advance(time.Hour)
		f.ForgeTime = f.Now()
		f.Send(f.Pull("edited", "alice"))
		f.WantEvents(model.PullOpened, model.ReviewRequested, model.ReviewSubmitted, model.ReviewRequested)
		f.WantRows("threads WHERE updated_at = "+fmt.Sprint(f.Now().UnixMilli()), 1)
	})
}

func TestALateWebhookOfAForgeWhoseClockIsAheadUndoesNothing(t *testing.T) {
	for _, ahead := range []time.Duration{3 * time.Second, time.Minute, year} {
		t.Run(ahead.String(), func(t *testing.T) {
			connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
				f.ForgeTime, f.Step = f.Now().Add(ahead), time.Second
				f.GoPublicAndWatch("carol")
				f.Advance(time.Second)
				f.Send(f.Pull("opened", "alice"))
				late := f.Comment("bob", "Written while it was open and public.")
				f.Advance(2 * time.Second)
				f.Repo["private"] = true
				f.Send(f.Pull("closed", "alice", apptest.JSON{"state": "closed"}))
				f.Advance(10 * time.Second)
				f.Send(late)
				f.WantInbox("carol")
				wantState(f.App, 12, model.Closed)
			})
		})
	}
}

func TestAClosingAfterAMissedCommentAppliesWhenTheForgesClockIsAhead(t *testing.T) {
	onEachForgeWithAClock(t, func(w connectiontest.World, setAhead func(time.Duration)) {
		setAhead(10 * time.Minute)
		w.Connect("alice", "bob")
		pull := w.Repo.OpenPull("alice", "Add rate limits", "")
		w.Advance(9 * time.Minute)
		w.Forge.Unheard(func() { pull.Comment("bob", "The catch-up reads this while its date is still ahead.") })
		w.Advance(6 * time.Minute)
		w.Advance(time.Minute)
		pull.Close("alice")
		w.Settle()
		wantState(w.App, 1, model.Closed)
	})
}
