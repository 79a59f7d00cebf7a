package live_test

import (
	"fmt"
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
)

// wantBanner makes a change while a page is open. The socket must nudge, the banner must say
// exactly these words, and the page must have no banner once it is drawn again.
func wantBanner(t *testing.T, reader apptest.Client, page, words string, change func()) {
	t.Helper()
	poll, socket := reader.PollAddress(page), reader.Socket(page+"/live/socket")
	change()
	reader.Get(poll).Want(http.StatusOK, "<span>"+words+"</span>")
	socket.WantNudge()
	reader.Get(reader.PollAddress(page)).WantNot("Reload")
}

func TestEveryChangeToALocalThreadRaisesTheBanner(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.SignIn("bob")
	pull := alice.OpenPull("Add rate limits")
	check := func(name, state string) { alice.SetStatus(apptest.HeadSHA, name, state) }
	for _, step := range []struct {
		words  string
		change func()
	}{
		{"1 new check result", func() { check("test", "success") }},
		{"A check failed", func() { check("test", "pending"); check("test", "failure") }},
		{"1 new check result", func() { check("lint", "success") }},
		{"A check failed, a check passed", func() { check("test", "success"); check("lint", "error") }},
		{"A check passed", func() { check("lint", "success") }},
		{"A check failed", func() { check("lint", "pending"); check("test", "failure") }},
		{"2 new check results, a check failed", func() { check("lint", "failure"); check("docs", "success") }},
		{"A check failed", func() { check("test", "pending"); check("lint", "pending"); check("docs", "failure") }},
		{"The title changed", func() { pull.Edit(apptest.JSON{"title": "A secret plan"}) }},
		{"The title and the description changed", func() { pull.Edit(apptest.JSON{"title": "Limits", "body": "Soon"}) }},
		{"The reviewers changed", func() { pull.RequestReview("carol") }},
		{"The reviewers changed", func() { pull.WithdrawRequest("carol") }},
		{"New activity", func() { pull.RequestReview("carol").WithdrawRequest("carol") }},
		{"The assignees changed", func() { pull.Assign("carol") }},
		{"The assignees changed", func() { alice.Do("DELETE", pull.IssueAPI()+"/assignees", apptest.JSON{"assignees": []string{"carol"}}) }},
		{"Turned into a draft", func() { pull.Edit(apptest.JSON{"draft": true}) }},
		{"Marked ready for review", func() { pull.Edit(apptest.JSON{"draft": false}) }},
		{"Merged since you opened this page", func() { pull.Merge() }},
		{"A check passed", func() { check("docs", "success") }},
	} {
		wantBanner(t, bob, pull.URL, step.words, step.change)
	}
}

func TestChangesOnAForgeRaiseTheBanner(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(t *testing.T, f *connectiontest.Inbound) {
		const page = "/acme@corp/api/pull/12"
		f.Send(f.Pull("opened", "alice", apptest.JSON{"head": apptest.JSON{"sha": "aaa"}}), f.Status("aaa", "test", "success"))
		root := f.SignIn("root")
		wantBanner(t, root, page, "A check failed", func() { f.Send(f.Status("aaa", "test", "failure")) })
		wantBanner(t, root, page, "The title changed", func() { f.Send(f.Pull("edited", "alice", apptest.JSON{"title": "Limits"})) })
		wantBanner(t, root, page, "The reviewers changed", func() { f.Send(f.Ask("bob")) })
		wantBanner(t, root, page, "The reviewers changed", func() { f.Send(f.Reviewer("review_request_removed", "bob")) })
		wantBanner(t, root, page, "The assignees changed", func() { f.Send(f.Assign("bob")) })
	})
}

func TestAReleaseThatIsADraftAgainIsNotCalledReopened(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.SignIn("bob")
	release := fmt.Sprint("/api/repos/acme/api/releases/", alice.Post("/api/repos/acme/api/releases", apptest.JSON{"tag_name": "v1"}).ID())
	wantBanner(t, bob, "/acme/api/releases/1", "Turned into a draft", func() { alice.Patch(release, apptest.JSON{"draft": true}) })
	wantBanner(t, bob, "/acme/api/releases/1", "Published since you opened this page", func() { alice.Patch(release, apptest.JSON{"draft": false}) })
}

func TestWhatChangesNothingOnThePageRaisesNoBanner(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.SignIn("bob")
	pull := alice.OpenPull("Add rate limits").RequestReview("carol")
	alice.SetStatus(apptest.HeadSHA, "test", "failure")
	poll := bob.PollAddress(pull.URL)
	pull.Edit(apptest.JSON{"title": "Add rate limits"}).RequestReview("carol")
	alice.SetStatus(apptest.HeadSHA, "test", "failure")
	alice.SetStatus("f00dfeed", "test", "success")
	bob.Get(poll).WantNot("Reload")
}

func TestThePollOfAnEarlierReleaseStillWorks(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull, bob := app.As("alice").OpenPull("Add rate limits").Assign("carol"), app.SignIn("bob")
	poll := pull.URL + "/live?comments=0&reviews=0&checks=0&state=open&head=" + apptest.HeadSHA
	bob.Get(poll).WantNot("Reload")
	pull.Comment("News")
	bob.Get(poll).Want(http.StatusOK, "<span>1 new comment</span>")
}
