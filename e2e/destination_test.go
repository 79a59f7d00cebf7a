//go:build e2e

package e2e

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/chattest"
	"belfry/app/model"
	"belfry/e2e/browser"
)

func TestAPersonAddsTestsAndRemovesADestinationInABrowser(t *testing.T) {
	chromium := browser.Start(t)
	for name, noScript := range map[string]bool{"with scripts": false, "without scripts": true} {
		t.Run(name, func(t *testing.T) {
			topic := chattest.New(t, model.Ntfy)
			app := apptest.New(t, apptest.ChatServices(topic))
			page := chromium.Session(t, app.URL, browser.Options{NoScript: noScript})
			page.SignIn("bob", apptest.Password)
			page.Go("/settings/notifications")
			page.Follow(browser.Button("Add a destination"))
			page.Click(browser.Button("ntfy"))
			page.WaitText("Set it up in ntfy")

			page.Fill("[name=url]", "http://nas.localhost/topic")
			page.Fill("[name=name]", "My phone")
			page.Follow(browser.Button("Add and send a test"))
			page.WaitText("CHAT_ALLOWED_HOSTS")
			page.Audit()
			page.Fill("[name=url]", topic.Address.URL)
			page.Fill("[name=token]", topic.Address.Token)
			page.DoubleClick(browser.Button("Add and send a test"), 50*time.Millisecond)
			page.WaitText("My phone is added. The test was delivered.")
			app.WantChats(topic, 1, "Belfry can reach you here")

			topic.SetDown(true)
			page.Click(browser.Button("Send a test to My phone"))
			page.WaitText("ntfy is unavailable (503)")
			page.Audit()
			topic.SetDown(false)

			page.Click("[name=show_private]")
			if noScript {
				page.Follow(browser.Button("Save: Name private repositories and their titles"))
			}
			page.WaitText("Saved.")
			app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
			app.Advance(time.Minute)
			app.WantChats(topic, 2, "Add rate limits")
			page.Reload()
			page.WaitText("It works.")

			// Another tab removes it first.
			page.Click(browser.Button("Remove My phone"))
			page.WaitText("Remove My phone?")
			app.As("bob").Delete(apptest.Destinations + "/1")
			page.Click(browser.Button("Remove the destination"))
			page.WaitText("That was already gone.")
		})
	}
}

func TestOneButtonBringsDirectMessagesInSlack(t *testing.T) {
	slack := chattest.New(t, model.SlackDM)
	app := apptest.New(t, apptest.ChatServices(slack))
	page := browser.Start(t).Session(t, app.URL, browser.Options{})
	page.SignIn("root", apptest.Password)
	page.Go("/admin/slack")
	page.Fill("[name=url]", slack.Address.URL)
	page.Fill("[name=token]", slack.Address.Token)
	page.Follow(browser.Button("Check and save"))
	page.WaitText("The token works.")
	page.Audit()

	page.Follow(browser.Button("Try it yourself"))
	page.Follow(browser.Button("Message me in Slack"))
	page.WaitText("Nobody in the Slack workspace has your mail address")
	page.Audit()
	slack.AddUser("root@example.com")
	page.DoubleClick(browser.Button("Message me in Slack"), 50*time.Millisecond)
	page.WaitText("The test was delivered.")
	app.WantChats(slack, 1, "Belfry can reach you here")
}

func TestWhatIsTypedOnTheChatPageOutlastsATestOfADestination(t *testing.T) {
	topic := chattest.New(t, model.Ntfy)
	app := apptest.New(t, apptest.ChatServices(topic))
	app.As("bob").AddDestination(model.Ntfy, topic, nil)
	page := browser.Start(t).Session(t, app.URL, browser.Options{})
	page.SignIn("bob", apptest.Password)
	page.Go(model.DestinationsPath + "?kind=matrix")
	page.Fill("#add-matrix-url", "https://matrix.example")
	page.Click("#destination-1 summary")
	page.Fill("#destination-1-name", "My phone")

	page.Click(browser.Button("Send a test to ntfy"))
	page.WaitText("The test was delivered.")
	page.WaitIdle()
	if page.Count("#destination-1 details[open]") != 1 || page.Value("#destination-1-name") != "My phone" {
		t.Error("the form for its name and address was closed or emptied")
	}
	if page.Count("#add-matrix-url") != 1 || page.Value("#add-matrix-url") != "https://matrix.example" {
		t.Error("the form for another destination was closed or emptied")
	}
}
