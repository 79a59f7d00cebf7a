package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"belfry/app/apptest"
)

func TestAdminOrgFormsKeepWhatWasTyped(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root, alice := app.SignIn("root"), app.SignIn("alice")
	const org = "/admin/orgs/acme"
	for _, c := range []struct {
		path   string
		fields []string
		says   string
	}{
		{"/admin/orgs", []string{"login", "settings"}, "Belfry's own addresses"},
		{"/admin/orgs", []string{"login", "ACME"}, "already taken"},
		{org + "/repos", []string{"name", "a b"}, "at most 100 letters"},
		{org + "/members", []string{"login", "nobody", "team", "core"}, `There is no account "nobody"`},
		{org + "/members", []string{"team", "a/b", "login", "bob"}, "at most 100 letters"},
		{org + "/admins", []string{"login", "nobody"}, `There is no account "nobody"`},
		{org + "/delete", []string{"confirm", "yes"}, "Type acme to confirm"},
		{org + "/repos/api/collaborators", []string{"login", "bob", "permission", "owner"}, "Must be one of read"},
		{org + "/repos/api/delete", []string{"confirm", "api"}, "Type acme/api to confirm"},
	} {
		root.TryForm(c.path, c.fields...).Want(http.StatusUnprocessableEntity, c.says, `value="`+c.fields[1]+`"`)
		alice.TryForm(c.path, c.fields...).Want(http.StatusNotFound)
	}
	root.Try(http.MethodGet, "/admin/orgs/nope", nil).Want(http.StatusNotFound)
}

func TestConnectionFormKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	root := apptest.New(t).SignIn("root")
	form := url.Values{"kind": {"gitea"}, "name": {"corp"}}
	root.Try(http.MethodPost, "/admin/connections", form).Want(http.StatusUnprocessableEntity, "Is required", `value="corp"`)
}

func TestRefusedHoursKeepWhatWasTyped(t *testing.T) {
	t.Parallel()
	form := url.Values{"days": {"sat"}, "starts_at": {"07:15"}, "ends_at": {"16:45"}, "timezone": {"Mars/Olympus"}}
	apptest.New(t).SignIn("bob").Try(http.MethodPost, "/settings/notifications/schedule", form).
		Want(http.StatusUnprocessableEntity, `value="sat" checked`, `value="07:15"`, `value="Mars/Olympus"`, "is not a known time zone").
		WantNot(`value="mon" checked`)
}

func TestCellSavesByItself(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	staleTab := app.SignIn("bob")
	app.As("bob").Prefer("pr:merged", "email", "off")
	staleTab.Post("/settings/notifications/preferences", url.Values{"event": {"mention"}, "channel": {"email"}, "mode": {"digest"}})
	app.As("bob").Get(apptest.Notifications+"/preferences").Want(http.StatusOK,
		`"event":"pr:merged","channel":"email","mode":"off"`, `"event":"mention","channel":"email","mode":"digest"`,
		`"event":"mention","channel":"push","mode":"default","when_addressed":"off"`)
}

func TestMutingComesBackToThePageItWasDoneOn(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	const page = "/notifications?unread=true"
	answer := app.SignIn("bob").With("Referer", app.URL+page).Post("/settings/notifications/mutes", url.Values{"subject": {"bots"}, "until": {"1h"}})
	if answer.Location() != page {
		t.Errorf("led to %s", answer.Location())
	}
}

func TestRefusedFormKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	alice := app.SignIn("alice")
	refused := func(path string, form url.Values, texts ...string) {
		t.Helper()
		alice.Try("POST", path, form).Want(http.StatusUnprocessableEntity, texts...)
	}
	refused("/acme/api/issues", url.Values{"title": {"Slow"}, "body": {"A long story"}, "assignees": {"nobody"}}, "There is no account", "A long story")
	refused(pull.URL+"/comments", url.Values{"body": {""}}, "Is required")
	refused(pull.URL+"/reviewers", url.Values{"reviewers": {"acme/ghosts"}}, "has no team", `value="acme/ghosts"`)
	refused(pull.URL+"/edit", url.Values{"title": {""}, "body": {"Rewritten at length"}}, "Is required", "Rewritten at length")
	pull.Close()
	refused(pull.URL+"/merge", url.Values{}, "reopen it to merge it")
}
