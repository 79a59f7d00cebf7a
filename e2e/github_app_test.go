//go:build e2e

package e2e

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/e2e/browser"
)

func TestAnAdministratorMakesAGitHubAppDespiteBackAndDoubleClicks(t *testing.T) {
	w := connectiontest.NewAppWorld(t)
	w.AddConnection()
	page := browser.Start(t).Session(t, w.URL, browser.Options{})
	page.SignIn("root", apptest.Password)
	page.Go(connectiontest.Page)
	page.Audit()

	create := browser.Button("Create the App on GitHub")
	page.Fill("#app-organization", "github.com/acme")
	page.Follow(create)
	page.WaitText("Give only the name")
	page.Fill("#app-organization", "acme")
	page.Follow(create)
	page.WaitText("Create GitHub App")

	page.Go(connectiontest.Page)
	page.Fill("#app-organization", "acme")
	page.Follow(create)
	page.Back()
	page.Fill("#app-organization", "acme")
	page.DoubleClick(create, 50*time.Millisecond)
	page.WaitText("Create GitHub App")
	page.Follow(browser.Button("Create GitHub App"))
	page.WaitText("Install")

	// The administrator leaves before installing, and finds the way on from the connection's page.
	page.Go(connectiontest.Page)
	page.WaitText("One step is left")
	page.Audit()
	page.Click(browser.Button("Check now"))
	page.WaitText("The App is not installed on acme.")
	page.Follow("#app a.primary")
	page.Follow(browser.Button("Install"))
	page.WaitText("The App is installed on acme.")
	w.Advance(time.Minute)
	page.Reload()
	page.WaitText("In sync.")
	page.Audit()

	w.Apps.Newest().SetHook(w.URL+"/hooks/former", "", true)
	w.Advance(5 * time.Minute)
	page.Reload()
	page.Click("#app-key summary")
	page.Fill("#private_key", "not a key")
	page.Click(browser.Button("Save the key"))
	page.WaitText("not an RSA private key")
	page.Audit()
	page.DoubleClick(browser.Button("Repair the webhook"), 50*time.Millisecond)
	page.WaitText("its webhook is set up")

	page.Follow(browser.Button("Remove the App"))
	page.Audit()
	page.Fill("#token", "mistyped")
	page.Follow(browser.Button("Remove the App"))
	page.WaitText("The App was not removed")
	page.Follow(browser.Button("Remove the App"))
	page.Follow(browser.Button("Remove the App"))
	page.WaitText("The App is removed.")
	w.Admin().Try(http.MethodGet, connectiontest.API+"/app", nil).Want(http.StatusNotFound)
}

func TestAGitHubAppIsMadeWithoutScripts(t *testing.T) {
	w := connectiontest.NewAppWorld(t)
	w.Forge.Org("labs", "alice")
	w.Connect()
	w.Admin().Put(connectiontest.API+"/organizations", apptest.JSON{"organizations": []string{"acme", "labs"}})
	page := browser.Start(t).Session(t, w.URL, browser.Options{NoScript: true})
	page.SignIn("root", apptest.Password)
	page.Go(connectiontest.Page)
	page.Fill("#app-organization", "acme")
	for _, button := range []string{"Create the App on GitHub", "Create the App", "Create GitHub App", "Install"} {
		page.Follow(browser.Button(button))
	}
	page.WaitText("The App is installed on acme.")
}
