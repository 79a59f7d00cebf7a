package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/views"
)

func panePath(thread int64) string { return fmt.Sprint("/notifications/thread/", thread) }

// wantInOrder checks that a page says each text, and each after the one before.
func wantInOrder(t *testing.T, page apptest.Response, texts ...string) {
	t.Helper()
	rest := page.Want(http.StatusOK, texts...).Body
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("%q is out of the order %q in %s", text, texts, page.Body)
		}
	}
}

const (
	foldBegins  = `id="earlier"`
	foldEnds    = "</details>"
	unreadBegin = `id="first-unread"`
)

func TestThePaneBeginsAtTheFirstThingUnread(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	issue := app.As("alice").Open("issues", apptest.JSON{"title": "Too slow", "body": "The description, @bob."}).Comment("One.")

	wantInOrder(t, bob.Get(panePath(issue.ID)), "The description, @bob.", "One.")
	if app.Inbox("bob").Unread != 0 {
		t.Fatal("opening the pane left the line unread")
	}

	issue.Comment("Two.").Comment("Three, @bob.")
	opened := bob.Get(panePath(issue.ID) + "?part=pane")
	wantInOrder(t, opened, foldBegins, "The description, @bob.", "One.", foldEnds, unreadBegin, "Two.", "names-reader", "Three, @bob.")
	bob.Post(apptest.Attribute(t, opened.Body, "data-read"), nil)
	// Its own address keeps the place, until there is something newer to begin at.
	again := apptest.Attribute(t, opened.Body, "data-url")
	wantInOrder(t, bob.Get(again), unreadBegin, "Two.")
	issue.Comment("Four.").Comment("Five.")
	wantInOrder(t, bob.Get(again+"&part=text"), "Three, @bob.", foldEnds, unreadBegin, "Four.")
	bob.Post(apptest.Attribute(t, opened.Body, "data-read"), nil)
	if app.Inbox("bob").Unread != 1 {
		t.Error("what came after the pane was drawn is marked read")
	}

	bob.Get(again)
	allRead := bob.Get(panePath(issue.ID)).WantNot(unreadBegin)
	wantInOrder(t, allRead, "The description, @bob.", foldBegins, "Two.", foldEnds, "Three, @bob.", "Four.", "Five.")
}

func TestALineShowsTheMentionThatALaterCommentHasFollowed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	issue := app.As("alice").OpenIssue("Too slow").Comment("@bob can we ship `<b>` by 3pm?").As("carol").Comment("I hope so.")

	wantInOrder(t, bob.Get("/notifications"), "carol commented on #1", "is-mention", "<b>alice:</b>", "@bob can we ship &lt;b&gt; by 3pm?", fmt.Sprint("/notifications/open/", issue.ID))
	bob.Get(panePath(issue.ID))
	bob.Get("/notifications").Want(http.StatusOK, "I hope so.").WantNot("is-mention", "carol:", "3pm")
}

func TestALongConversationIsCutAndSaysSo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Endless").Assign("bob")
	for i := range 120 {
		issue.Comment(fmt.Sprintf("Number %d.", i))
	}
	wantInOrder(t, app.SignIn("bob").Get(panePath(issue.ID)).WantNot("Number 19."), "See what came before this", "Number 20.", "Number 119.")
}

func TestAListOfUnreadLinesKeepsThoseThatWereOpened(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	var threads []apptest.Thread
	for _, title := range []string{"First", "Second", "Third"} {
		threads = append(threads, app.As("alice").OpenIssue(title).Assign("bob"))
	}
	form := bob.Get("/notifications?unread=true").Form("/notifications/read?unread=true")
	bob.Get(panePath(threads[1].ID))
	bob.Get(panePath(threads[2].ID))

	form.Set("kept", fmt.Sprintf("%d.%d.nonsense", threads[2].ID, threads[1].ID))
	after := bob.Post(fmt.Sprint("/notifications/done?unread=true&thread=", threads[2].ID), form).Location()
	wantInOrder(t, bob.Get(after).WantNot("Third"), "Second", "First")
	bob.Get("/notifications?unread=true").WantNot("Second")
	wantInOrder(t, bob.Get(fmt.Sprint("/notifications?unread=true&open=", threads[1].ID)), "Second", "First")
}

func TestThePanesOwnPageSparesNewsAndLeadsBackToItsList(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	issue := app.As("alice").OpenIssue("Too slow").Assign("bob")
	link := apptest.Attribute(t, bob.Get("/notifications?reason=assigned").Find(`(class="line-link"[^>]+)`), "href")
	done := func(page apptest.Response) apptest.Response {
		action := apptest.Attribute(t, page.Find(`(formaction="/notifications/done[^"]+")`), "formaction")
		return bob.Get(bob.Post(action, page.Form(apptest.Attribute(t, page.Find(`(id="triage"[^>]+)`), "action"))).Location())
	}

	for _, address := range []string{link, panePath(issue.ID)} {
		page := bob.Get(address)
		issue.Comment("One more thing.")
		done(page).Want(http.StatusOK, "there is news that you have not seen")
	}
	done(bob.Get(link)).Want(http.StatusOK, "1 thread marked done", "Remove the filter Assigned")
}

func TestAnOpenPaneIsToldOfItsNews(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	pull := app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	poll := "/live?" + apptest.Attribute(t, bob.Get(panePath(pull.ID)).Body, "data-live-query")

	bob.TryForm(panePath(pull.ID)+"/reply", "body", "Looking.").Want(http.StatusSeeOther)
	bob.Get(poll).WantNot("live-news")
	pull.Comment("One.").Comment("Two.")
	bob.Get(poll).Want(http.StatusOK, "2 updates to this thread")
	pull.Edit(apptest.JSON{"head_sha": "def456"})
	bob.Get(poll).Want(http.StatusOK, "New commits were pushed")
	app.Admin().Delete("/api/repos/acme/api/collaborators/bob")
	bob.Get(poll).Want(http.StatusOK, "you may no longer read it").WantNot("commits", "updates")
}

func TestALocalReplyFromThePane(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	pull := app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	reply := panePath(pull.ID) + "/reply"
	head := headOn(bob.Get(panePath(pull.ID)))
	app.SignIn("alice").Get(panePath(pull.ID)).Want(http.StatusOK, "Comment").WantNot("Approve")

	bob.TryForm(reply, "body", " \r\n").Want(http.StatusUnprocessableEntity, "text is required.")
	pull.Edit(apptest.JSON{"head_sha": "def456"})
	bob.TryForm(reply, "event", "APPROVE", views.SeenHead, head, "body", "Fine <b>by</b> me").
		Want(http.StatusUnprocessableEntity, "New commits were pushed", "Fine <b>by</b> me</textarea>", `value="def456"`)

	// The second try comes after a restart, which forgets every form's answer.
	for range 2 {
		bob.TryForm(reply+"?part=outcome", "once", "one form", "event", "APPROVE", views.SeenHead, "def456").Want(http.StatusOK, "You approved #1.")
		app.Stop()
		app.Start()
	}
	app.WantLine("alice", "bob approved #1: Add rate limits", "author", 1)
}
