package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func explain(by apptest.Client, address string) apptest.Response {
	by.App.T.Helper()
	return by.Get("/notifications/history?thread=" + url.QueryEscape(address))
}

func TestEveryKindOfThreadHasAPageAndAHistory(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	api, alice := app.As("alice"), app.SignIn("alice")
	alice.Get("/acme/api").WantNot("/acme/api/discussions", "/acme/api/builds")

	api.Open("discussions", apptest.JSON{"title": "Which queue?", "body": "Two come to mind"})
	api.Open("alerts", apptest.JSON{"title": "A weak cipher"})
	api.Open("deployments", apptest.JSON{"environment": "staging", "description": "Ship it", "reviewers": []string{"bob"}})
	api.Push("main", apptest.SHA("2"), "Tidy up")
	api.Post(api.RepoAPI()+"/commits/"+apptest.SHA("2")+"/comments", apptest.JSON{"body": "Why this?"})
	api.SetStatus(apptest.SHA("2"), "lint", "failure")
	commit := alice.Get("/acme/api").Want(http.StatusOK, `"/acme/api/discussions"`, `"/acme/api/builds"`).Find(`"(/acme/api/commits/\d+)"`)

	for path, want := range map[string]struct {
		title         string
		takesComments bool
	}{
		"/acme/api/discussions/1": {"Which queue?", true}, commit: {"Tidy up", true}, buildPage: {"Tidy up", false},
		"/acme/api/alerts/1": {"A weak cipher", false}, "/acme/api/deployments/1": {"Ship it", false},
	} {
		page := alice.Get(path).Want(http.StatusOK, want.title, "Notifications").WantNot("Assignees", "Edit this", `icons.svg#"`)
		if want.takesComments {
			press(alice, page, path+"/comments", "body", "From the page").Want(http.StatusOK, "From the page")
		} else {
			page.WantNot("comment-form")
		}
		explain(alice, path).Want(http.StatusOK, want.title)
	}
	explain(alice, "acme/api#1").Want(http.StatusOK, "Which queue?")
	for _, path := range []string{"/acme/api/builds/new", "/acme/api/discussions/new"} {
		alice.Try(http.MethodGet, path, nil).Want(http.StatusNotFound)
	}
}

func TestHistoryKnowsAForgesAddressForEachKind(t *testing.T) {
	t.Parallel()
	s := connectiontest.NewStory(t, model.GitHub, forgetest.ByWebhook)
	s.Happen(func() {
		s.Repo.Discuss("bob", "Drop XML?", "Well, @alice?")
		s.Repo.Push("bob", "Tidy").Comment("carol", "Was this meant, @alice?")
		s.Repo.Deploy("bob", "production", "alice")
		s.Repo.Alert(forgetest.CodeAlerts, "Something is exposed")
	})
	alice := s.SignIn("alice")
	lines := s.Inbox("alice").Items
	if len(lines) != 4 {
		t.Fatalf("want a line of each kind, got %+v", lines)
	}
	for _, line := range lines {
		onForge := alice.Try(http.MethodGet, fmt.Sprint("/notifications/open/", line.ThreadID), nil).Location()
		if !strings.HasPrefix(onForge, s.Forge.URL) {
			t.Errorf("%q leads to %s", line.Message, onForge)
		}
		explain(alice, onForge).Want(http.StatusOK, fmt.Sprint("/threads/", line.ThreadID, "/"), "In your inbox because")
	}
}

func TestOldAddressOfAMovedIssueLeadsToTheNewOne(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, page := app.As("alice"), app.SignIn("alice")
	alice.Post("/api/orgs/acme/repos", apptest.JSON{"name": "annex", "private": true})
	issue := alice.OpenIssue("Wrong place")
	alice.Post(issue.IssueAPI()+"/transfer", apptest.JSON{"repository": "acme/annex"})
	moved := page.Try(http.MethodGet, issue.URL, nil).Want(http.StatusSeeOther).Location()
	page.Get(moved).Want(http.StatusOK, "This issue has moved to acme/annex", "Wrong place")
	app.AddUser("dave")
	app.SignIn("dave").Try(http.MethodGet, issue.URL, nil).Want(http.StatusNotFound).WantNot("annex")
}

func TestWatchWithoutTheNewKindsNamesWhatItHas(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").WatchOnly("issues", "pulls", "releases")
	app.SignIn("bob").Get("/acme/api").Want(http.StatusOK, "You watch pull requests, issues and releases here", `value="discussions"`, `value="builds"`)
}

func TestDeletingACommentAsksFirst(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Slow start")
	app.AddUser("dave")
	app.As("alice").Put("/api/repos/acme/api/collaborators/dave", apptest.JSON{"permission": "read"})
	issue.As("bob").Comment("Never mind, @carol")
	bob, dave, action := app.SignIn("bob"), app.SignIn("dave"), issue.URL+"/comments/delete"
	form := bob.Get(issue.URL).Form(action)

	dave.Get(issue.URL).WantNot(action)
	dave.Try(http.MethodPost, action, form).Want(http.StatusNotFound)
	question := bob.Try(http.MethodPost, action, form)
	dave.Get(issue.URL).Want(http.StatusOK, "Never mind")
	bob.Get(bob.Agree(question, "Delete bob’s comment?", "Never mind").Location()).Want(http.StatusOK, "The comment is deleted").WantNot("Never mind")
	bob.Get(bob.Try(http.MethodPost, action, form).Location()).Want(http.StatusOK, "already gone")

	carol := app.SignIn("carol")
	explain(carol, issue.URL).Want(http.StatusOK, "The comment was deleted").WantNot("In your inbox because")
	carol.Get("/notifications/history").WantNot("In your inbox because")
}

func TestDismissingAVerdictAsksFirst(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	pull.As("bob").Review("REQUEST_CHANGES")
	alice, action := app.SignIn("alice"), pull.URL+"/reviews/dismiss"
	stale := alice.Try(http.MethodPost, action, alice.Get(pull.URL).Form(action))

	pull.As("bob").Review("APPROVE")
	page := alice.Get(alice.Agree(stale, "Dismiss bob’s request for changes?").Location()).Want(http.StatusOK, "replaced by a later one", "Approved")
	question := alice.Try(http.MethodPost, action, page.Form(action))
	alice.Get(alice.Agree(question, "Dismiss bob’s approval?").Location()).Want(http.StatusOK, "The review is dismissed", "Dismissed").WantNot("Approved", action)
}

func TestConnectionPageOffersToUpdateAnOlderWebhook(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Connect()
	w.Acme.AgeHooks()
	w.Sync()
	root := w.SignIn("root")
	page := root.Get("/admin/connections/corp").Want(http.StatusOK, "Update the webhook", "Until it is updated", "its webhook works")
	press(root, page, "/admin/connections/corp/organizations/acme/hook").Want(http.StatusOK, "its webhook is set up").WantNot("Update the webhook")
}
