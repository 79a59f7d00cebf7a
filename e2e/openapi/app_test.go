//go:build e2e

package openapi

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest/connectiontest"
	"belfry/e2e/rig"
)

// appStory makes and installs an App, syncs with it, misses its webhooks, asks for them again, and mends its webhook.
func appStory(t *testing.T) {
	w := connectiontest.NewAppWorld(t)
	w.Acme.Team("core", "bob")
	app := w.ConnectApp("alice", "bob", "carol")
	w.Stop()
	everythingHappens(w.World)
	w.Jump(time.Hour)
	w.Start()
	w.Settle()
	for range 4 {
		w.Advance(time.Minute)
	}
	w.Admin().Get(connectiontest.API+"/app").Want(http.StatusOK, `"missed":0`, `"error":null`).WantNot(`"redeliveries":0`)
	w.Sync().Want(http.StatusOK, `"gaps":[]`)
	w.Admin().Post(connectiontest.API+"/app/hook", nil)
	app.Suspend(true)
	w.Settle()
}

// The description does not cover manifests, but it has the names of the permissions.
func TestTheManifestAsksForPermissionsThatGitHubHas(t *testing.T) {
	w := connectiontest.NewAppWorld(t)
	asked := w.ConnectApp().Permissions()
	// This one has another name in a manifest.
	asked["email_addresses"] = asked["emails"]
	delete(asked, "emails")
	text, err := json.Marshal(asked)
	rig.Must(t, err)
	for _, name := range []string{dotCom, enterprise} {
		for _, fault := range load(t, name).validate("#/components/schemas/app-permissions", text) {
			t.Errorf("%s:%s", name, fault)
		}
	}
}
