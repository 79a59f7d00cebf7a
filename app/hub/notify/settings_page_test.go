package notify_test

import (
	"fmt"
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/pushtest"
	"belfry/app/model"
)

func TestRemovingWhatIsGoneComesBackAndSaysSo(t *testing.T) {
	t.Parallel()
	service := pushtest.New(t)
	app := apptest.New(t, apptest.PushService(service))
	mute := fmt.Sprint("/mutes/", app.As("bob").Mute("bots", 0, ""))
	device := service.Browser()
	browser := fmt.Sprint("/browsers/", app.As("bob").AddBrowser(device))
	wantGone := func(client apptest.Client) {
		t.Helper()
		submit(client, mute+"/delete").Want(http.StatusOK, "That mute had already ended or been removed.")
		submit(client, browser+"/test").Want(http.StatusOK, "No test was sent")
		submit(client, browser+"/delete").Want(http.StatusOK, "That browser had already been removed.")
	}

	// To anyone else they are as good as gone, and stay as they are.
	wantGone(app.SignIn("root"))
	app.WantPushes(device, 0)
	bob := app.SignIn("bob")
	submit(bob, mute+"/delete").Want(http.StatusOK, "Unmuted.")
	submit(bob, browser+"/delete").Want(http.StatusOK, "Push is off in that browser.")
	wantGone(bob)
	app.As("bob").Try(http.MethodDelete, apptest.Notifications+mute, nil).Want(http.StatusNotFound)
}

func TestMutesOfOneNameSayWhereEachIs(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.Gitea)
	f.Send(f.Ask("bob"))
	var repos struct{ Items []struct{ ID int64 } }
	f.As("bob").Get("/api/repos").Into(&repos)
	for _, repo := range repos.Items {
		f.As("bob").Mute("repository", repo.ID, "")
	}
	submit(f.SignIn("bob"), "/mutes", "subject", "actor", "login", "alice").
		Want(http.StatusOK, "Account on corp", "Account in Belfry", "Repository on corp", "Repository in Belfry")
	f.As("bob").Get(apptest.Notifications+"/mutes").Want(http.StatusOK, `"name":"alice","connection":"corp"`, `"name":"alice","connection":null`)
}

func TestRefusedSettingsFormsSayWhyAndKeepWhatWasTyped(t *testing.T) {
	t.Parallel()
	bob := apptest.New(t).SignIn("bob")
	refused := func(form string, fields ...string) apptest.Response {
		t.Helper()
		return bob.TryForm(settingsPage+form, fields...).Want(http.StatusUnprocessableEntity)
	}
	refused("/mutes", "subject", "actor", "login", " @", "until", "1h").
		Want(http.StatusUnprocessableEntity, "Enter the login of the person or bot to mute", `value=" @"`, `value="1h" selected`).WantNot("ubject_id")
	refused("/schedule", "starts_at", "07:00", "ends_at", "15:00", "break_through", "mention").
		Want(http.StatusUnprocessableEntity, "Choose at least one day", `value="07:00"`, `id="break-through" open`)
	refused("/away", "until", "").Want(http.StatusUnprocessableEntity, "Say when the pause ends")
	submit(bob, "/away", "until", "1w")
	refused("/away", "until", "2026-03-01").Want(http.StatusUnprocessableEntity, "is not in the future")
}
