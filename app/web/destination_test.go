package web_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/chattest"
	"belfry/app/model"
)

func TestADestinationSaysHowItsLastAttemptWent(t *testing.T) {
	t.Parallel()
	topic := chattest.New(t, model.Ntfy)
	app := apptest.New(t, apptest.ChatServices(topic))
	app.As("bob").AddDestination(model.Ntfy, topic, apptest.JSON{"name": "<b>Phone</b>"})
	bob := app.SignIn("bob")
	wantPage := func(texts ...string) {
		t.Helper()
		app.Settle()
		bob.Get(model.DestinationsPath).Want(http.StatusOK, texts...)
	}
	wantPage("Nothing has been sent here yet", "&lt;b&gt;Phone")

	app.As("alice").OpenPull("One").RequestReview("bob")
	app.Advance(3 * time.Minute)
	wantPage("It works.", "The last message was delivered 3m ago.")

	topic.SetDown(true)
	app.As("alice").OpenPull("Two").RequestReview("bob")
	wantPage("Messages wait until it is back.", "The last attempt failed just now: ntfy is unavailable (503).")
	bob.Get("/settings/notifications").Want(http.StatusOK, "Last attempt failed")
	app.SignIn("root").Get("/admin/status").Want(http.StatusOK, "Down")

	topic.SetDown(false)
	topic.RevokeToken()
	for range 3 {
		app.Advance(time.Minute)
	}
	wantPage("Belfry switched it off.", "ntfy does not accept the token", "Switch on")

	bob.TryForm(model.DestinationsPath+"/1/switch", "setting", "active", "active", "false").Want(http.StatusSeeOther) // from a tab that was opened earlier
	wantPage("Belfry switched it off.")
}

func TestARefusedDestinationKeepsWhatWasTypedButItsToken(t *testing.T) {
	t.Parallel()
	bob := apptest.New(t).SignIn("bob")
	bob.TryForm(model.DestinationsPath, "kind", "matrix", "url", "https://matrix.example", "token", "sample-token", "room", "no room", "name", "Home").
		Want(http.StatusUnprocessableEntity, `value="https://matrix.example"`, `value="no room"`, `value="Home"`, "Must be an address such as").WantNot("sample-token")
	bob.TryForm(model.DestinationsPath, "kind", "irc").Want(http.StatusUnprocessableEntity, "Must be one of")
	bob.Get(model.DestinationsPath+"?kind=slack_dm").Want(http.StatusOK, "Add a destination").WantNot("Set it up in")
}

func TestAnEmptyFieldLeavesItsPartOfAnAddressAlone(t *testing.T) {
	t.Parallel()
	topic := chattest.New(t, model.Ntfy)
	app := apptest.New(t, apptest.ChatServices(topic))
	app.As("bob").AddDestination(model.Ntfy, topic, nil)
	bob := app.SignIn("bob")
	bob.TryForm(model.DestinationsPath+"/1/address", "name", "Phone", "url", " ", "token", "").Want(http.StatusSeeOther)
	bob.TryForm(model.DestinationsPath+"/1/address", "name", "Tablet", "url", "ftp://ntfy.example/topic").Want(http.StatusUnprocessableEntity, "Must be a web address", `value="Tablet"`)
	bob.TryForm(model.DestinationsPath + "/1/test").Want(http.StatusSeeOther)
	app.WantChats(topic, 1)
	bob.Get(model.DestinationsPath).Want(http.StatusOK, "Remove Phone", "The test was delivered.", "If you change the server, give it again")
}
