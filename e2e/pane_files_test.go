//go:build e2e

package e2e

import (
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/browser"
)

func TestAnOpenPaneTakesInTheChangedFilesWhenTheyHaveBeenRead(t *testing.T) {
	s := connectiontest.NewStory(t, model.GitHub, forgetest.ByWebhook)
	s.Repo.OpenPullChanging("alice", "Add VAT", "billing/vat.go").Ask("alice", "bob")
	s.Settle()
	_, release := s.Forge.Hang("/files")
	page := browser.Start(t).Session(t, s.URL, browser.Options{})
	page.SignIn("bob", apptest.Password)
	page.Click(".line-link")
	page.WaitText("Reading the list")
	page.WaitUntil(`performance.getEntriesByType("resource").some(entry => entry.name.includes("part=files"))`)
	release()
	page.WaitUntil(`document.querySelector(".pane-frame #files")?.innerText.includes("vat.go")`)
}
