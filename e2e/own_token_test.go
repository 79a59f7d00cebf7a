//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"belfry/app/apptest/smtptest"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

// The steps share one Gitea and one Belfry, and each builds on those before it.
func TestOwnTokenOnGiteaFromAnEmptyStart(t *testing.T) {
	s := startOwnTokenStory(t)
	for _, step := range []struct {
		name string
		run  func()
	}{
		{"bob makes the first account, and is offered his own token", s.createAccount},
		{"a token that lacks a scope is refused", s.pasteWeakToken},
		{"a good one fills his inbox and Reviews, and sends no mail", s.pasteToken},
		{"a mention comes by mail", s.mention},
		{"what he reads here is read there", s.readHere},
		{"what he reads there is read here", s.readThere},
		{"what he may no longer read goes", s.loseAccess},
		{"a kill in the middle of a poll loses and repeats nothing", s.killInAPoll},
		{"beside a webhook each thing is told once", s.addWebhook},
		{"a revoked token gives one notice", s.revoke},
	} {
		t.Log(step.name)
		step.run()
	}
}

func startOwnTokenStory(t *testing.T) *ownTokenStory {
	s := &ownTokenStory{t: t, mail: smtptest.New(t), lines: map[string]ownLine{}}
	s.belfry = binary.New(t, binary.Env{
		"SMTP_URL": s.mail.URL, "MAIL_FROM": smtptest.From, "BELFRY_POLL_INTERVAL": "1s", "BELFRY_BATCH_QUIET": "1s", "BELFRY_SWEEP_INTERVAL": "1s",
	})
	s.belfry.Serve()
	s.forge = gitea.Start(t, "[service]\nAUTO_WATCH_NEW_REPOS = false", "[queue]\nBATCH_LENGTH = 1", "[webhook]\nDELIVER_TIMEOUT = 90")
	s.proxy = newWatchedProxy(t, s.forge.URL)
	s.forge.CreateUser("alice")
	s.forge.CreateUser("bob")
	s.forge.CreateOrg("alice", "acme")
	s.forge.CreateTeam("acme", "core", "bob")
	s.forge.CreateOrg("alice", "partner")
	s.repo, s.vault = s.forge.CreateRepo("acme", "api", true).As("alice"), s.forge.CreateRepo("partner", "vault", true).As("alice")
	s.vault.AddCollaborator("bob", "write")

	limits, cache := s.repo.OpenPull("limits", "Add rate limits", ""), s.repo.OpenPull("cache", "Add a cache", "")
	keys := s.vault.OpenPull("keys", "Rotate the keys", "")
	slow, old := s.repo.OpenIssue("Too slow", ""), s.repo.OpenIssue("Old news", "For @bob")
	s.repo.OpenIssue("Too big", "")
	nextSecond() // Bob is told nothing from before the second in which he is drawn in.
	s.repo.RequestReview(limits, "bob")
	s.repo.RequestTeamReview(cache, "core")
	s.vault.RequestReview(keys, "bob")
	s.repo.Comment(slow, "Seen this, @bob?")
	s.forge.API.As("alice").Post("/user/repos", rig.JSON{"name": "notes", "private": true})
	s.forge.API.As("alice").Post("/repos/alice/notes/transfer", rig.JSON{"new_owner": "bob"})
	rig.Eventually(t, "bob's six notifications", func() bool {
		return s.forge.API.As("bob").Get("/notifications").Header.Get("X-Total-Count") == "6"
	})
	s.forge.MarkRead("bob", s.repo.Notification("bob", cache))
	s.forge.MarkRead("bob", s.repo.Notification("bob", old))
	s.page = browser.Start(t).Session(t, s.belfry.URL, browser.Options{})
	return s
}

func (s *ownTokenStory) createAccount() {
	s.page.Go(regexp.MustCompile(`http\S+/setup/\w+`).FindString(s.belfry.Log()))
	s.page.Fill("[name=login]", "bob")
	s.page.Fill("[name=email]", bobsAddress)
	s.page.Fill("[name=password]", binary.Password)
	s.page.Follow(browser.Button("Create the account"))
	if ways := s.page.Text("#ways"); !strings.HasPrefix(ways, "Start with your own token") || !strings.Contains(ways, "Connect a whole team") {
		s.t.Errorf("the first offer reads %q", ways)
	}
	s.page.Follow(browser.Button("Add your own token"))
	s.bob = rig.NewClient(s.t, s.belfry.URL, s.belfry.Run("admin", "token", "bob"))
}

func (s *ownTokenStory) pasteWeakToken() {
	s.page.Click("#choose-gitea")
	s.page.Fill("#add-gitea-url", s.proxy.URL)
	for _, scope := range ownScopes {
		s.page.WaitText(scope)
	}
	s.paste(s.forge.CreateToken("bob", "weak", "write:issue", "read:repository", "read:user"))
	s.page.WaitText("scope write:notification")
	s.page.Audit()
	if connections := items[rig.Created](s.bob, "/api/admin/connections"); len(connections) != 0 {
		s.t.Errorf("the refusal left %d connections", len(connections))
	}
}

func (s *ownTokenStory) pasteToken() {
	await, release := s.proxy.hold(s.t, 1, "/timeline$")
	s.paste(s.forge.CreateToken("bob", "belfry", ownScopes...))
	await()
	s.page.WaitText("Importing your notifications")
	release()
	s.page.WaitText("Your notifications are in")
	s.page.Audit()
	s.page.Follow(browser.Button("Open your inbox"))

	s.expect("alice asked you to review #1: Add rate limits", 1, unread)
	s.expect("alice asked your team core to review #2: Add a cache", 1, read) // It is still open.
	s.expect("alice mentioned you in #3: Too slow", 1, unread)
	s.expect("alice asked you to review #1: Rotate the keys", 1, unread)
	s.expect("Repository transfer: alice/notes", 1, unread)
	s.wantSettled()
	for _, line := range s.lines {
		s.page.WaitText(line.Message)
	}
	s.page.Go("/reviews")
	for _, title := range []string{"Add rate limits", "Add a cache", "Rotate the keys"} {
		s.page.WaitText(title)
	}
	s.wantQuietPolls()
}

func (s *ownTokenStory) mention() {
	s.repo.Mention("bob", 5)

	const sentence = "alice mentioned you in #5: Too big"
	s.expectMail(sentence, 1)
	s.wantSettled()
	if got := s.mail.To(bobsAddress)[0]; !strings.Contains(got.Text, sentence) || !strings.Contains(got.Link("/issues/"), "/acme/api/issues/5") {
		s.t.Errorf("the mail reads:\n%s", got.Text)
	}
}

func (s *ownTokenStory) readHere() {
	s.page.Go("/notifications")
	s.page.Click(`//li[.//b="Too slow"]//input`)
	s.page.Click("#selection [data-action=read]")
	rig.Eventually(s.t, "Gitea to have it as read", func() bool { return !s.repo.Notification("bob", 3).Unread })
	s.expect("alice mentioned you in #3: Too slow", 1, read)
	s.wantSettled()
	s.wantMarks(1)

	s.repo.Mention("bob", 3)
	s.expectMail("alice mentioned you in #3: Too slow", 2)
	s.wantSettled()
	s.wantMarks(1)
}

func (s *ownTokenStory) readThere() {
	s.forge.MarkRead("bob", s.repo.Notification("bob", 5))
	s.expect("alice mentioned you in #5: Too big", 1, read)
	s.wantSettled()
	s.wantMarks(1)
	s.page.Go("/notifications")
	waitForTitles(s.page, ".line:not(.unread)", "Too big Add a cache")

	s.repo.Mention("bob", 5)
	s.expectMail("alice mentioned you in #5: Too big", 2)
	s.wantSettled()
	s.wantMarks(1)
}

func (s *ownTokenStory) loseAccess() {
	const title, path = "Rotate the keys", "/partner@gitea/vault/pull/1"
	s.page.Go(path)
	s.page.WaitText(title)
	s.page.Go("/settings/forges")

	s.vault.API.Delete("/collaborators/bob")
	s.vault.Comment(1, "Still there, @bob?")
	delete(s.lines, title)
	s.wantSettled()
	for _, page := range []string{"/notifications", "/notifications/history", "/reviews", "/repos", path} {
		s.page.Go(page)
		if text := s.page.Text("main"); strings.Contains(text, title) || strings.Contains(text, "vault") {
			s.t.Errorf("%s shows bob: %s", page, text)
		}
	}
}

// killInAPoll kills Belfry twice, each time as it asks for the third thread of those that one listing has left to read.
func (s *ownTokenStory) killInAPoll() {
	s.page.Go("/healthz") // A page that polls would report the outage.
	s.belfry.Stop()
	var numbers []int
	for i := range 6 {
		numbers = append(numbers, s.openForBob(fmt.Sprint("Crash ", i+1)))
	}
	for _, number := range numbers {
		s.repo.AwaitNotification("bob", number, gitea.Notification{})
	}
	for range 2 {
		await, release := s.proxy.hold(s.t, 3, "/timeline$")
		s.belfry.Serve()
		await()
		if missing := len(s.lines) - len(inboxSentences(s.bob)); missing == 0 || missing == len(numbers) {
			s.t.Errorf("the poll is not half way: %d lines are missing", missing)
		}
		s.belfry.Kill()
		release()
	}
	s.belfry.Serve()
	s.wantSettled()
}

func (s *ownTokenStory) addWebhook() {
	const secret, connection = "a sample secret", "/api/admin/connections/gitea"
	var edited struct {
		HookURL string `json:"hook_url"`
	}
	s.bob.Patch(connection, rig.JSON{"secret": secret}).Into(&edited)
	hooks := newWatchedProxy(s.t, s.belfry.URL)
	s.forge.CreateOrgHook("acme", strings.Replace(edited.HookURL, s.belfry.URL, hooks.URL, 1), secret, "issues")
	wantWebhooks := func(count int) {
		s.t.Helper()
		if got := items[rig.Created](s.bob, connection+"/inbound"); len(got) != count {
			s.t.Fatalf("want %d webhooks, got %s", count, s.bob.Get(connection+"/inbound").Body)
		}
	}

	await, release := s.proxy.hold(s.t, 1, pollRequest)
	await()
	number := s.openForBob("By webhook first")
	s.awaitLines()
	wantWebhooks(1)
	s.repo.AwaitNotification("bob", number, gitea.Notification{})
	release()
	rig.Eventually(s.t, "the poll to read it too", func() bool { return len(s.proxy.seen(fmt.Sprintf("/%d/timeline$", number))) > 0 })
	s.wantSettled()

	await, release = hooks.hold(s.t, 1, "^POST")
	s.openForBob("By poll first")
	await()
	s.awaitLines()
	wantWebhooks(1)
	release()
	s.forge.AwaitDeliveries()
	wantWebhooks(2)
	s.wantSettled()
}

func (s *ownTokenStory) revoke() {
	s.forge.RevokeToken("bob", "belfry")
	notices := func() []struct{ Message string } {
		return items[struct{ Message string }](s.bob, "/api/user/notifications/notices")
	}
	rig.Eventually(s.t, "the notice", func() bool { return len(notices()) > 0 })
	s.mailed = append(s.mailed, "no longer works")
	s.wantMailed()
	s.belfry.Restart()
	s.page.Go("/notifications")
	s.page.Follow(`.inbox-notice a`)
	s.page.WaitText("This token no longer works")
	s.page.Audit()
	if got := notices(); len(got) != 1 || !strings.Contains(got[0].Message, "token") {
		s.t.Errorf("the notices are %q", got)
	}

	s.paste(s.forge.CreateToken("bob", "again", ownScopes...))
	s.wantSettled()
	if got := notices(); len(got) != 0 {
		s.t.Errorf("with a new token the notices are %q", got)
	}
}
