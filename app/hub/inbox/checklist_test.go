package inbox_test

import (
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
)

func TestChecklistFillsANewPersonsEmptyInbox(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	wantDone := func(steps int) {
		t.Helper()
		if got := strings.Count(bob.Get("/notifications").Body, "Done:"); got != steps {
			t.Fatalf("want %d steps done, got %d", steps, got)
		}
	}
	bob.Get("/notifications").Want(http.StatusOK, "Watch repositories", "Set your hours", "Turn on push").WantNot("Connect a forge", "own mail")
	app.SignIn("root").Get("/notifications").Want(http.StatusOK, "Connect a forge")
	wantDone(0)
	app.As("bob").Watch()
	wantDone(1)
	app.As("bob").SetSchedule("mon-fri 09:00-18:00 UTC")
	wantDone(2)

	for _, kind := range []string{"github", "gitea", "gitlab"} {
		app.Admin().Post("/api/admin/connections", apptest.JSON{"name": kind, "kind": kind, "url": "https://" + kind + ".example/", "secret": "a sample secret"})
	}
	bob.Get("/notifications").Want(http.StatusOK, "Link your forge account", "does not replace", "security alerts",
		"https://github.example/settings/notifications", "https://gitea.example/user/settings", "https://gitlab.example/-/profile/notifications")
	bob.Get(apptest.AccountPage).Want(http.StatusOK, `id="forges"`, "an administrator can link your account there").WantNot("Unlink")
	app.Admin().Put("/api/admin/connections/gitea/identities/7", apptest.JSON{"login": "bob", "forge_login": "robert"})
	wantDone(3)
	unlink := bob.Get(apptest.AccountPage).Want(http.StatusOK, "linked as robert").Find(`action="(\S+/untie)"`)
	bob.TryForm(unlink).Want(http.StatusSeeOther)
	wantDone(2)

	issue := app.As("alice").OpenIssue("A")
	app.As("bob").Post(apptest.Notifications+"/done", apptest.JSON{"thread_ids": []int64{issue.ID}})
	bob.Get("/notifications").WantNot("Set your hours")
	bob.Get("/settings/first-steps").Want(http.StatusOK, "Set your hours")
}
