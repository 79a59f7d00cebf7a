//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/smtptest"
	"belfry/app/model"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

// The main job, set up as an administrator would, in the browser.
func TestReviewRequestOnGiteaReachesInboxMailAndReceiver(t *testing.T) {
	mail, receiver := smtptest.New(t), hooktest.New(t)
	belfry := binary.Start(t, binary.Env{
		"SMTP_URL": mail.URL, "MAIL_FROM": smtptest.From, "WEBHOOK_ALLOWED_HOSTS": receiver.Host, "BELFRY_BATCH_QUIET": "1s", "BELFRY_SWEEP_INTERVAL": "1s",
	})
	alice := belfry.CreateUser("alice")
	belfry.CreateUser("bob")
	belfry.API.Post("/api/admin/users", rig.JSON{"login": "olga", "email": "olga@example.com", "password": binary.Password, "admin": true})
	forge := gitea.Start(t)
	aliceID, bobID := forge.CreateUser("alice"), forge.CreateUser("bob")
	forge.CreateOrg("alice", "acme")
	forge.CreateTeam("acme", "reviewers", "bob")
	repo := forge.CreateRepo("acme", "api", true).As("alice")
	chromium := browser.Start(t)

	admin := chromium.Session(t, belfry.URL, browser.Options{})
	admin.SignIn("olga", binary.Password)
	admin.Go("/admin")
	admin.Audit()
	admin.Follow(`a[href="/admin/connections/new"]`)
	admin.Audit()
	admin.Choose("#kind", "gitea")
	admin.Fill("#url", forge.URL)
	admin.Fill("#name", "corp")
	admin.Follow(browser.Button("Connect"))
	admin.WaitText("Waiting for the first event")
	forge.CreateOrgHook("acme", admin.Text("#hook-url code"), admin.Text("#hook-secret code"))
	repo.Push("main")
	admin.WaitText("Connected.")
	for login, id := range map[string]int64{"alice": aliceID, "bob": bobID} {
		admin.Fill("#account", fmt.Sprint(id))
		admin.Fill("#login", login)
		admin.Click(browser.Button("Link accounts"))
		admin.WaitText("linked to " + login)
	}
	const secret = "a sample secret"
	belfry.API.Post("/api/orgs/acme@corp/hooks", rig.JSON{"url": receiver.URL, "secret": secret, "events": []string{"*"}})

	number := repo.OpenPull("limits", "Add rate limits", "")
	repo.RequestReview(number, "bob")

	const sentence = "alice asked you to review #1: Add rate limits"
	pull := forge.URL + "/acme/api/pulls/1"
	if got := mail.Await("bob@example.com", 1)[0]; !strings.Contains(got.Text, sentence) || got.Link("/pulls/") != pull {
		t.Errorf("bob's mail reads:\n%s", got.Text)
	}
	receiver.Wait(model.PullOpened, 1)
	rig.Must(t, receiver.Wait(model.ReviewRequested, 1)[0].Verify(secret))

	bob := chromium.Session(t, belfry.URL, browser.Options{})
	bob.SignIn("bob", binary.Password)
	bob.WaitText(sentence)
	if lines := bob.Count("li.line"); lines != 1 {
		t.Errorf("bob has %d inbox lines", lines)
	}
	admin.Go("/admin/connections/corp")
	admin.WaitText("1 person was told of review:requested")
	admin.Audit()

	if inbox := inboxSentences(alice); len(inbox) != 0 {
		t.Errorf("alice's inbox has %q", inbox)
	}
	if mails, requests := len(mail.All()), len(receiver.Of(model.ReviewRequested)); mails != 1 || requests != 1 {
		t.Errorf("there were %d mails and %d review:requested", mails, requests)
	}
}

// inboxSentences has each line as "sentence ×count".
func inboxSentences(person rig.Client) (sentences []string) {
	var inbox struct {
		Items []struct {
			Message string
			Count   int
		}
	}
	person.Get("/api/user/notifications").Into(&inbox)
	for _, line := range inbox.Items {
		sentences = append(sentences, fmt.Sprintf("%s ×%d", line.Message, line.Count))
	}
	return sentences
}
