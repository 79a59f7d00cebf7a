package inbox_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

const historyPage = "/notifications/history"

func askWhy(client apptest.Client, address string) apptest.Response {
	client.App.T.Helper()
	return client.Try(http.MethodGet, apptest.Notifications+"/explanation?thread="+url.QueryEscape(address), nil)
}

// wantExplanation checks the finding and, newest first, the start of each event's reason or of why it was missed.
func wantExplanation(client apptest.Client, address, finding string, events ...string) {
	client.App.T.Helper()
	client.App.Settle()
	type event struct {
		Reason string
		WhyNot string `json:"why_not"`
	}
	var got struct {
		Finding string
		Events  []event
	}
	askWhy(client, address).Want(http.StatusOK).Into(&got)
	if got.Finding != finding || !slices.EqualFunc(got.Events, events, func(e event, want string) bool { return strings.HasPrefix(e.Reason+e.WhyNot, want) }) {
		client.App.T.Fatalf("%s: want %s with %q, got %+v", address, finding, events, got)
	}
}

func TestHistorySaysWhatHappenedAndLinksToTheSetting(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-03 03:00 UTC"))
	app.As("bob").SetSchedule("mon-fri 09:00-18:00 UTC")
	app.As("bob").Prefer("comment:created", "email", "off")
	pull := app.As("alice").OpenPull("<b>A</b>").RequestReview("bob").Comment("Please")
	bob := app.SignIn("bob")

	page := bob.Get(historyPage).Want(http.StatusOK,
		"alice asked you to review #1", "Mail held", "Held until Tue 09:00", "/settings/notifications#schedule",
		"Mail skipped", "You turned mail off for comments", "/settings/notifications#preferences", "because your review was requested")
	if strings.Contains(page.Body, "<b>A") {
		t.Error("a title became markup")
	}
	app.AdvanceTo("09:00")
	bob.Get(historyPage).Want(http.StatusOK, "Mail sent").WantNot("Mail held")
	bob.Get(apptest.Notifications+"/history").Want(http.StatusOK, `"status":"sent"`, `"setting_url":"/settings/notifications#preferences"`)
	app.SignIn("carol").Get(historyPage).Want(http.StatusOK, "Nothing on record")

	app.As("alice").Delete("/api/repos/acme/api/collaborators/bob")
	bob.Get(historyPage).WantNot("#1")
	bob.Get(apptest.Notifications+"/history").Want(http.StatusOK, `"items":[]`)
	wantExplanation(bob, pull.URL, "no_event")
}

func TestHistoryExplainsEachEventOfAThread(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("A").RequestReview("bob")
	app.As("alice").SetStatus(apptest.HeadSHA, "ci/test", "failure")
	pull.As("bob").Comment("Hm")
	carol, page := app.SignIn("carol"), historyPage+"?thread="+url.QueryEscape(pull.URL)
	missed := []string{"You were not subscribed", "Only the author", "Only those whom it names", "At the time it did not mention you"}

	wantExplanation(app.As("bob"), pull.URL, "heard", "You did this yourself", "Only the author", "review_requested", "At the time it did not mention you")
	wantExplanation(carol, pull.URL, "not_subscribed", missed...)
	carol.Post(carol.Get(page).Want(http.StatusOK, "You are not subscribed").Find(`action="(/threads/\S+)"`), nil)
	wantExplanation(carol, pull.URL, "nothing_yet", missed...)

	app.As("carol").Mute("thread", pull.ID, "")
	pull.Comment("Mended")
	wantExplanation(carol, pull.URL, "heard", append([]string{"watching"}, missed...)...)
	carol.Get(page).Want(http.StatusOK, "You muted this thread, so", "Mail skipped", "#mutes")

	carol.Post(fmt.Sprint("/threads/", pull.ID, "/unsubscribe"), nil)
	pull.Merge()
	wantExplanation(carol, pull.URL, "unsubscribed", append([]string{"You were not subscribed", "watching"}, missed...)...)

	issue := app.As("alice").OpenIssue("B")
	app.Advance(31 * 24 * time.Hour)
	wantExplanation(carol, issue.URL, "not_subscribed", "It is older than the log")
	wantExplanation(app.As("alice"), app.As("alice").Open("pulls", apptest.JSON{"title": "C", "head_sha": "c", "draft": true}).URL, "nothing_yet")
}

func TestHistoryFindsAThreadByAnyOfItsAddresses(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.Gitea)
	f.Repo["html_url"] = "https://public.example.com/git/acme/api"
	f.Send(f.Ask("bob"))
	bob := f.As("bob")
	f.Settle()
	want := askWhy(bob, "/acme@corp/api/pull/12").Want(http.StatusOK, `"finding":"heard"`).Body
	for _, address := range []string{
		"https://git.example.com/acme/api/pulls/12/files#diff-1",
		" HTTP://Git.Example.com/ACME/Api/issues/12?x=1 ",
		"public.example.com/git/acme/API/pull/12",
		f.URL + "/Acme%40corp/api/pull/12#comment-3",
		"acme/api#12",
	} {
		if got := askWhy(bob, address).Body; got != want {
			t.Errorf("%s: want %s, got %s", address, want, got)
		}
	}
	bob.Get("/api/user/reviews").Want(http.StatusOK, `"repository":"acme@corp/api"`)

	f.As("carol").Watch()
	f.As("alice").Post("/api/repos/acme/api/releases", apptest.JSON{"tag_name": "v1.0"})
	wantExplanation(f.As("carol"), "/acme/api/releases/tag/v1.0", "heard", "watching")
	wantExplanation(f.As("carol"), "/acme/api/releases/1", "heard", "watching")
}

func TestHistoryAnswersForAHiddenThreadAsForAMissingOne(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	dave := f.AddUser("dave")
	askers := map[string]apptest.Client{"no_event": f.As("carol"), "not_tied": dave}
	const address = "https://git.example.com/acme/api/pull/12"
	carol, page := f.SignIn("carol"), historyPage+"?thread="+url.QueryEscape(address)
	before := map[string]string{"page": carol.Get(page).Want(http.StatusOK, "No event arrived").Body}
	for finding, client := range askers {
		before[finding] = askWhy(client, address).Want(http.StatusOK, finding).Body
	}

	f.Send(f.Ask("bob"))
	for finding, client := range askers {
		if after := askWhy(client, address).Body; after != before[finding] {
			t.Errorf("the answer went from %s to %s", before[finding], after)
		}
	}
	if carol.Get(page).Body != before["page"] {
		t.Error("the page gives the thread away")
	}
	wantExplanation(f.As("bob"), "https://elsewhere.example/acme/api/pull/12", "not_connected")
	askWhy(dave, "the one from yesterday").Want(http.StatusUnprocessableEntity, "thread: must be the address")
	carol.Try(http.MethodGet, historyPage+"?thread=nonsense", nil).Want(http.StatusUnprocessableEntity, `value="nonsense"`)
}
