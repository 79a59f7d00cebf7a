package local_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"belfry/app/apptest"
)

const refused = http.StatusUnprocessableEntity

func TestEditSavesOnlyWhatThePersonChanged(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").Open("issues", apptest.JSON{"title": "Slow start", "body": "\nTen seconds\nor <more>"})
	alice, edit := app.SignIn("alice"), issue.URL+"/edit"

	page := alice.Get(issue.URL)
	issue.As("bob").Edit(apptest.JSON{"body": "Twelve seconds"})
	alice.Post(edit, page.Form(edit, "title", "Slow first start"))
	page = alice.Get(issue.URL).Want(http.StatusOK, "Slow first start", "Twelve seconds")

	issue.As("bob").Edit(apptest.JSON{"title": "Cold start"})
	for range 2 { // as after an answer that was lost
		alice.Post(edit, page.Form(edit, "body", "Twenty seconds"))
	}
	alice.Get(issue.URL).Want(http.StatusOK, "Cold start", "Twenty seconds")
}

func TestEditOfWhatAColleagueChangedIsRefusedOnceAndShowsBoth(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").Open("issues", apptest.JSON{"title": "Slow start", "body": "Ten seconds"})
	alice, edit := app.SignIn("alice"), issue.URL+"/edit"
	page := alice.Get(issue.URL)
	issue.As("bob").Edit(apptest.JSON{"title": "Cold start", "body": "The **first** of Bob"})

	page = alice.Try("POST", edit, page.Form(edit, "body", "By Alice")).
		Want(refused, "omeone changed the description while you were editing", "The **first** of Bob</pre>")
	if form := page.Form(edit); form.Get("body") != "By Alice" || form.Get("title") != "Cold start" {
		t.Errorf("the form holds %v", form)
	}
	alice.Get(issue.URL).WantNot("By Alice")

	issue.As("bob").Edit(apptest.JSON{"body": "The second of Bob"})
	page = alice.Try("POST", edit, page.Form(edit)).Want(refused, "The second of Bob</pre>")
	alice.Post(edit, page.Form(edit))
	alice.Get(issue.URL).Want(http.StatusOK, "Cold start", "By Alice").WantNot("of Bob")
}

func TestEditThatIsRefusedForAnotherReasonShowsTheNewerTextToo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	alice, edit := app.SignIn("alice"), pull.URL+"/edit"
	page := alice.Get(pull.URL)
	pull.As("bob").Edit(apptest.JSON{"title": "Limit rates"})
	alice.Try("POST", edit, page.Form(edit, "title", "Add limits", "body", strings.Repeat("x", 262145))).
		Want(refused, "the limit is", "Limit rates</pre>")
}

func TestEditOfAReleaseKeepsAColleaguesChange(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	const release, edit = "/acme/api/releases/1", "/acme/api/releases/1/edit"
	id := app.As("alice").Post("/api/repos/acme/api/releases", apptest.JSON{"tag_name": "v1", "name": "Spring"}).ID()
	alice := app.SignIn("alice")
	page := alice.Get(release)
	app.As("bob").Patch(fmt.Sprint("/api/repos/acme/api/releases/", id), apptest.JSON{"tag_name": "v1.0"})

	alice.Post(edit, page.Form(edit, "name", "Summer"))
	alice.Get(release).Want(http.StatusOK, "Summer", `value="v1.0"`)
	alice.Try("POST", edit, page.Form(edit, "tag_name", "v2")).Want(refused, "omeone changed the tag", "v1.0</pre>", `value="v2"`)
}

func TestReviewMergeAndNewHeadAreForTheCommitThatWasShown(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	bob, comments, merge, edit := app.SignIn("bob"), pull.URL+"/comments", pull.URL+"/merge", pull.URL+"/edit"
	stale := bob.Get(pull.URL)
	pull.Edit(apptest.JSON{"head_sha": "f00dfeed"})

	bob.Try("POST", merge, stale.Form(merge)).Want(refused, "New commits were pushed", "nothing was merged")
	bob.Try("POST", edit, stale.Form(edit, "head_sha", "0ddba11")).Want(refused, "New commits were pushed", "Head commit f00dfeed")
	page := bob.Try("POST", comments, stale.Form(comments, "body", "Looks right", "event", "APPROVE")).
		Want(refused, "New commits were pushed", "your review was not sent", "Looks right</textarea>")
	app.WantReviews("alice", "Add rate limits: no_reviewer")

	bob.Post(comments, stale.Form(comments, "body", "A comment needs no commit"))
	bob.Post(comments, page.Form(comments, "event", "APPROVE"))
	bob.Post(merge, page.Form(merge))
	bob.Get(pull.URL).Want(http.StatusOK, "bob approved #1", "bob merged #1")
}

func TestClosingOrReopeningWhatWasMergedSaysSoAndPostsNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits").Merge()
	bob := app.SignIn("bob")
	for state, words := range map[string]string{"closed": "#1 is merged and cannot be closed", "open": "#1 is merged and cannot be reopened"} {
		bob.TryForm(pull.URL+"/comments", "body", "Not needed", "state", state).Want(refused, words, "Not needed</textarea>")
	}
	bob.Get(pull.URL).WantNot("Not needed")
	app.As("bob").Patch(pull.PullAPI(), apptest.JSON{"state": "closed"}).Want(http.StatusOK, `"state":"merged"`)
}

func TestDoingWhatAColleagueHasDoneSaysSo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue, pull := app.As("alice").OpenIssue("Slow start").Close(), app.As("alice").OpenPull("Add rate limits").Merge()
	bob := app.SignIn("bob")
	bob.Post(issue.URL+"/comments", url.Values{"body": {"Fixed by the cache"}, "state": {"closed"}})
	bob.Get(issue.URL).Want(http.StatusOK, "#1 was already closed.", "Fixed by the cache").WantNot("bob closed")
	bob.Post(pull.URL+"/merge", url.Values{})
	bob.Get(pull.URL).Want(http.StatusOK, "#2 was already merged.").WantNot("bob merged")
}

func TestADeletedAccountCanBeRemovedFromAThreadTwice(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits").Assign("bob").RequestReview("bob")
	app.Admin().Delete("/api/admin/users/bob")
	alice := app.SignIn("alice")
	for range 2 {
		alice.Post(pull.URL+"/assignees/delete", url.Values{"assignees": {"bob"}})
		alice.Post(pull.URL+"/reviewers/delete", url.Values{"reviewers": {"bob"}})
	}
	alice.Get(pull.URL).WantNot("Unassign bob", "Withdraw the request")
	app.As("alice").Try("DELETE", pull.IssueAPI()+"/assignees", apptest.JSON{"assignees": []string{"nobody"}}).Want(refused, "there is no account")
}
