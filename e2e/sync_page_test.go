//go:build e2e

package e2e

import (
	"fmt"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

func TestThePageOfASyncThatHasPausedSaysSoUntilItIsDone(t *testing.T) {
	b, forge := binary.Start(t, nil), forgetest.New(t, model.GitHub, time.Now)
	forge.UseRealPages()
	org := forge.Org("acme", "alice", "bob")
	for i := range 30 {
		org.Repo(fmt.Sprint("repo", i), true)
	}
	forge.SetQuota(150)
	b.API.Post("/api/admin/users", rig.JSON{"login": "olga", "email": "olga@example.com", "password": binary.Password, "admin": true})
	b.API.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": "github", "url": forge.URL, "token": forgetest.Token})

	admin := browser.Start(t).Session(t, b.URL, browser.Options{})
	admin.SignIn("olga", binary.Password)
	admin.Go(corpPage)
	admin.WaitText("The sync has paused")
	admin.Click(browser.Button("Sync now"))
	admin.WaitText("The sync resumes when the forge's rate limit allows.")

	forge.SetQuota(5000)
	admin.DoubleClick(browser.Button("Sync now"), 50*time.Millisecond)
	admin.WaitText("In sync.")
}
