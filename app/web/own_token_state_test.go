package web_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/views"
)

func TestTheInboxShowsAnImportsProgress(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.Gitea)
	w.Repo.OpenMany("alice", "bob", 3, time.Minute)
	w.Advance(time.Minute)
	hanging, release := w.Forge.Account("bob").Hang("/issues/2")
	bob, _ := bobWithToken(w)
	<-hanging
	bob.Get("/notifications").Want(http.StatusOK, "Importing from corp", "1 of 3 threads", views.ImportProgressPath)
	bob.Get(forgesPage).Want(http.StatusOK, "1 of 3 threads")
	w.As("bob").Get(forgeTokensAPI).Want(http.StatusOK, `"import":{"listing":false,"found":3,"done":1}`)

	release()
	w.Settle()
	bob.Get(views.ImportProgressPath).Want(http.StatusOK, "The import has ended")
	bob.Get("/notifications").Want(http.StatusOK, "Issue 1", "Issue 2", "Issue 3").WantNot(`id="import"`)
	bob.Get(forgesPage).Want(http.StatusOK, "Your notifications are in")
}

func TestAnEmptyInboxIsLoadedAnewWhenTheImportEnds(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.Gitea)
	hanging, release := w.Forge.Account("bob").Hang("review_requested")
	bob, _ := bobWithToken(w)
	<-hanging
	progress := bob.Get("/notifications").Want(http.StatusOK, "on their way").Find(`hx-get="(` + views.ImportProgressPath + `[^"]*)`)
	during := bob.Get(progress).Want(http.StatusOK, progress).Header.Get("HX-Refresh")
	release()
	w.Settle()
	if after := bob.Get(progress).Header.Get("HX-Refresh"); during != "" || after != "true" {
		t.Errorf("HX-Refresh is %q during the import, and %q after it", during, after)
	}
}

func TestThePageTellsAFailingForgeFromARefusedToken(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.Gitea)
	bob, token := bobWithToken(w)
	w.Settle()
	w.Forge.Fail("/notifications", forgetest.ServerError)
	w.Advance(time.Minute)
	bob.Get(forgesPage).Want(http.StatusOK, "The last poll failed", "500").WantNot(`class="token-replace" open`)

	w.Forge.Mend()
	token.Revoke()
	w.Advance(10 * time.Minute)
	bob.Get(forgesPage).Want(http.StatusOK, "This token no longer works", `class="token-replace" open`)
	bob.Get("/notifications").Want(http.StatusOK, "Your token for corp no longer works")

	pasteToken(bob, forgesPage, "token", w.Forge.Account("bob").Token().Secret)
	w.Settle()
	bob.Get(forgesPage).Want(http.StatusOK, "Your notifications are in")
	bob.Get("/notifications").WantNot("no longer works")
}

func TestAThreadThatIsKnownOnlyByItsTitleHasAPage(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.GitHub)
	w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	invitation := w.Repo.Invite("alice", "bob")
	w.Advance(time.Minute)
	bob, _ := bobWithToken(w, "notifications")
	w.Settle()
	bob.Get("/notifications").Want(http.StatusOK, "Add rate limits", invitation).WantNot(`icons.svg#"`)
	bob.Get("/acme@corp/api/pull/1").Want(http.StatusOK, "brought only the title of this pull request").WantNot("Reviewers", "Closed", `icons.svg#"`)
	bob.Get(bob.Get("/acme@corp/api").Find(`href="(/acme@corp/api/pulls?)"`)).Want(http.StatusOK, "Add rate limits")
	other := bob.Get("/acme@corp/api").Find(`"(/acme@corp/api/other/\d+)"`)
	bob.Get(other).Want(http.StatusOK, invitation, "brought only the title of this notification").WantNot(`icons.svg#"`)
	explain(bob, other).Want(http.StatusOK, invitation)
}

func TestAThreadThatIsOnlyWatchedOnTheForgeCanBeUnsubscribedFrom(t *testing.T) {
	t.Parallel()
	w := namedForge(t, model.GitHub)
	w.Repo.Watch("bob")
	w.Repo.OpenIssue("alice", "Crash", "")
	w.Advance(time.Minute)
	bob, _ := bobWithToken(w)
	w.Settle()
	const issue = "/acme@corp/api/issues/1"
	explain(bob, issue).Want(http.StatusOK, "Unsubscribe").WantNot("not subscribed")
	page := bob.Get(issue).Want(http.StatusOK, "Unsubscribe").WantNot("not subscribed")
	action := page.Find(`action="([^"#]*subscri[^"#]*)`)
	bob.Post(action, page.Form(action))
	w.Settle()
	if got := w.Forge.Account("bob").Unsubscribed(); !slices.Equal(got, []string{"Crash"}) {
		t.Errorf("on the forge bob has unsubscribed from %q", got)
	}
}
