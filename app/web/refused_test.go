package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"belfry/app/apptest"
)

func TestTheAddressOfARefusedFormLeadsToItsPage(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull, root := app.As("alice").OpenPull("Add rate limits"), app.SignIn("root")
	for address, page := range map[string]string{
		apptest.AccountPage + "/password":        apptest.AccountPage,
		"/settings/notifications/mutes/7/delete": "/settings/notifications",
		"/notifications/done":                    "/notifications",
		"/admin/orgs/acme/repos/api/delete":      "/admin/orgs/acme/repos/api",
		pull.URL + "/edit":                       pull.URL,
		"/logout":                                "/",
	} {
		if got := root.Try(http.MethodGet, address, nil).Want(http.StatusSeeOther).Location(); got != page {
			t.Errorf("%s leads to %s, want %s", address, got, page)
		}
	}
	root.Get("/notifications").Want(http.StatusOK, "Signed in as root")
}

func TestAFormSentAfterTheSessionEndedIsKept(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob").With("Referer", app.URL+"/acme/api/issues/new")
	bob.Post("/logout", url.Values{})

	bob.TryForm("/acme/api/issues", "title", "Slow <start>", "body", "A long story").
		Want(http.StatusUnauthorized, "Nothing was saved", `action="/acme/api/issues"`, `name="title" value="Slow <start>"`, `value="A long story"`)

	answer := bob.TryForm(apptest.AccountPage+"/password", "password", "a new sample password").Want(http.StatusSeeOther).WantNot("sample password")
	bob.Get(answer.Location()).Want(http.StatusOK, "You were signed out, so that was not saved.", `value="/acme/api/issues/new"`)
}

func TestPagesShowNoNamesOfFields(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull, alice := app.As("alice").OpenPull("Add rate limits"), app.SignIn("alice")

	alice.TryForm(pull.URL+"/reviewers", "reviewers", "acme/ghosts").Want(http.StatusUnprocessableEntity, "has no team").WantNot("eam_reviewers")
	alice.TryForm("/notifications/done", "thread_ids", "x").Want(http.StatusUnprocessableEntity, "is not a thread").WantNot("hread_ids")
	alice.Try(http.MethodGet, "/notifications?box=attic", nil).Want(http.StatusUnprocessableEntity, "In the address, “box” must be one of")
}

func TestARefreshLeavesTheFlashMessageForItsPage(t *testing.T) {
	t.Parallel()
	bob := apptest.New(t).SignIn("bob")
	bob.TryForm("/settings/notifications/mutes", "subject", "bots", "until", "1h")

	bob.With("HX-Request", "true").Get("/reviews").WantNot("muted until")
	bob.Get("/settings/notifications").Want(http.StatusOK, "muted until")
}
