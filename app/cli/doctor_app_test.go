package cli_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
)

func TestTheDoctorChecksAGitHubApp(t *testing.T) {
	t.Parallel()
	// The doctor signs by the real clock, and the forge must not be behind that.
	w := connectiontest.NewAppWorld(t, apptest.At(time.Now().Add(3*time.Minute).UTC().Format("2006-01-02 15:04 UTC")))
	doctor := func() outcome {
		w.Settle()
		return belfry(t, w.Environ(), "doctor")
	}
	w.AddConnection()
	w.Root.Get(connectiontest.RegisterApp(w.Root, w.Apps, connectiontest.Page))
	doctor().want(t, 0, "is not installed on acme").want(t, 0, "/installations/new")

	app := w.Apps.Newest()
	app.Install()
	doctor().want(t, 0, "is installed on acme").want(t, 0, "Its last webhook came")
	app.SetPermission("checks", "")
	doctor().want(t, 0, "The App lacks the permission checks")
	app.Suspend(true)
	doctor().want(t, 1, "it is suspended on acme")
}
