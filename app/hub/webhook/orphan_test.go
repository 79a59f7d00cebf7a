package webhook_test

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/smtptest"
	"belfry/app/model"
)

const (
	bobOnAPI    = "/api/repos/acme/api/collaborators/bob"
	setUpByBob  = "was set up by bob, who no longer administers acme"
	switchedOff = "was switched off because"
)

var asAdmin = apptest.JSON{"permission": "admin"}

type step = func(*apptest.App)

// onPage is the administrator sending a form, and agreeing to its question if it asks one.
func onPage(path string, fields ...string) step {
	return func(app *apptest.App) {
		root := app.SignIn("root")
		answer := root.TryForm(path, fields...)
		if answer.Status == http.StatusConflict {
			answer = root.Agree(answer)
		}
		answer.Want(http.StatusSeeOther)
	}
}

func setAdmin(login string, isAdmin bool) step {
	return onPage("/admin/people/"+login+"/admin", "admin", strconv.FormatBool(isAdmin))
}

func noticesOf(c apptest.Client) apptest.Response {
	c.App.T.Helper()
	c.App.Settle()
	return c.Get(apptest.Notifications + "/notices")
}

func TestTheAdministratorsAreToldHoweverAWebhooksCreatorLosesTheRight(t *testing.T) {
	t.Parallel()
	onRepo := func(app *apptest.App) { app.As("alice").Put(bobOnAPI, asAdmin) }
	for name, c := range map[string]struct{ give, take step }{
		"removed": {onRepo, func(app *apptest.App) { app.As("alice").Delete(bobOnAPI) }},
		"lowered": {onRepo, func(app *apptest.App) { app.As("alice").Put(bobOnAPI, apptest.JSON{"permission": "write"}) }},
		"organization": {
			onPage("/admin/orgs/acme/admins", "login", "bob"),
			onPage("/admin/orgs/acme/admins/remove", "login", "bob"),
		},
		"demoted":   {setAdmin("bob", true), setAdmin("bob", false)},
		"suspended": {onRepo, onPage("/admin/people/bob/suspend")},
		"deleted":   {onRepo, func(app *apptest.App) { app.Admin().Delete("/api/admin/users/bob") }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			receiver := hooktest.New(t)
			app := apptest.New(t, apptest.Receivers(receiver))
			c.give(app)
			hook := app.As("bob").AddWebhook(receiver.URL)
			noticesOf(app.As("alice")).WantNot("bob")

			c.take(app)
			noticesOf(app.As("alice")).Want(http.StatusOK, setUpByBob, receiver.URL, hook.Page())
			noticesOf(app.As("carol")).WantNot("bob")
			app.SignIn("alice").Get(hook.Page()).Want(http.StatusOK, setUpByBob)
			app.Advance(time.Hour)
			app.WantMail("alice", 1, setUpByBob)
			app.As("alice").OpenIssue("Still sent")
			app.WantWebhooks(receiver, model.IssueOpened, 1)
		})
	}
}

func TestASyncThatTakesTheRightAwayLeadsToTheNoticeToo(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	w := connectiontest.NewWorld(t, model.GitHub, apptest.Receivers(receiver))
	w.Repo.Grant(forgetest.Maintainer, "bob")
	w.Connect("bob")
	w.As("bob").Post(connectiontest.RepoAPI+"/hooks", apptest.JSON{"url": receiver.URL})
	w.Repo.Grant(forgetest.Member, "bob")
	w.Sync()
	noticesOf(w.Admin()).Want(http.StatusOK, setUpByBob)
}

func TestTheNoticeOfAnOrphanedWebhookEndsWhenItIsNoLongerTrue(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	alice := app.As("alice")
	alice.Put(bobOnAPI, asAdmin)
	app.As("bob").Patch(hook.API(), apptest.JSON{"url": receiver.URL + "/bobs"})
	for _, end := range []func(){
		func() { alice.Put(bobOnAPI, asAdmin) },
		func() { alice.Patch(hook.API(), apptest.JSON{"active": false}) },
		func() { alice.Patch(hook.API(), apptest.JSON{"url": receiver.URL + "/ours"}) },
	} {
		alice.Put(bobOnAPI, apptest.JSON{"permission": "write"})
		alice.Patch(hook.API(), apptest.JSON{"active": true})
		noticesOf(alice).Want(http.StatusOK, setUpByBob)
		end()
		noticesOf(alice).WantNot("bob")
	}
}

func TestANoticeAndItsMailFollowAccess(t *testing.T) {
	t.Parallel()
	app, receiver, _ := apptest.NewWithWebhook(t)
	app.As("alice").Put(bobOnAPI, asAdmin)
	app.SMTP.Fail(smtptest.Down)
	receiver.Answer(hooktest.Status(http.StatusGone))
	app.As("alice").OpenIssue("Crash")
	noticesOf(app.As("bob")).Want(http.StatusOK, switchedOff)

	app.As("alice").Delete(bobOnAPI)
	noticesOf(app.As("bob")).WantNot(switchedOff)
	app.SignIn("bob").Get("/notifications").WantNot(receiver.Host)
	app.SMTP.Fail(smtptest.Healthy)
	app.Advance(time.Hour)
	app.WantMail("alice", 1, switchedOff)
	app.WantMails("bob", 0)
	app.WantRows("system_mails", 0)
}

func TestANoticeForBelfrysAdministratorsIsHiddenFromAFormerOne(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	setAdmin("carol", true)(app)
	app.SMTP.Fail(smtptest.Down)
	app.As("alice").OpenIssue("Crash").Assign("bob")
	app.Advance(time.Hour)
	noticesOf(app.As("carol")).Want(http.StatusOK, "mail server")
	setAdmin("carol", false)(app)
	noticesOf(app.As("carol")).WantNot("mail server")
}

func TestANoticeAndItsMailGoWithTheWebhooksOwner(t *testing.T) {
	t.Parallel()
	for _, deleteOwner := range []step{
		func(app *apptest.App) { app.As("alice").Delete("/api/repos/acme/api") },
		onPage("/admin/orgs/acme/delete", "confirm", "acme"),
	} {
		app, receiver, _ := apptest.NewWithWebhook(t)
		app.SMTP.Fail(smtptest.Down)
		receiver.Answer(hooktest.Status(http.StatusGone))
		app.As("alice").OpenIssue("Crash")
		noticesOf(app.As("alice")).Want(http.StatusOK, switchedOff)
		deleteOwner(app)
		app.WantRows("notices", 0)
		app.WantRows("system_mails", 0)
	}
}
