//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"slices"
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

const corpPage = "/admin/connections/corp"

// giteaTeam is a Belfry beside a Gitea on which alice owns the private organization acme and its
// repository api. Its team reviewers fills three pages; erin is in acme and reads api as a collaborator.
type giteaTeam struct {
	t        *testing.T
	belfry   *binary.Belfry
	forge    *gitea.Gitea
	repo     gitea.Repo // as alice
	mail     *smtptest.Server
	receiver *hooktest.Receiver
	chromium *browser.Browser
	admin    *browser.Session
	tabs     map[string]*browser.Session
}

// The steps share one Gitea, and each builds on those before it.
func TestATeamOnGiteaFromSetUpToLeaving(t *testing.T) {
	g := startGiteaTeam(t)
	for _, step := range []struct {
		name string
		run  func()
	}{
		{"an administrator connects Gitea in the browser", g.connect},
		{"members sign in through it, and nobody else", g.signInEveryone},
		{"a team's request and a mention arrive", g.askAndMention},
		{"what happened while Belfry was stopped arrives once", g.catchUp},
		{"a renamed repository keeps its watchers, mutes and webhooks", g.rename},
		{"a removed collaborator is shown and sent nothing", g.removeCollaborator},
		{"a leaver's session and token stop", g.leave},
	} {
		t.Log(step.name)
		step.run()
	}
}

func startGiteaTeam(t *testing.T) *giteaTeam {
	g := &giteaTeam{t: t, mail: smtptest.New(t), receiver: hooktest.New(t), tabs: map[string]*browser.Session{}}
	g.belfry = binary.Start(t, binary.Env{
		"SMTP_URL": g.mail.URL, "MAIL_FROM": smtptest.From, "WEBHOOK_ALLOWED_HOSTS": g.receiver.Host,
		"BELFRY_BATCH_QUIET": "1s", "BELFRY_SWEEP_INTERVAL": "1s",
	})
	g.belfry.API.Post("/api/admin/users", rig.JSON{"login": "olga", "email": "olga@example.com", "password": binary.Password, "admin": true})
	g.forge = gitea.Start(t, "[api]\nMAX_RESPONSE_ITEMS = 2", "[service]\nAUTO_WATCH_NEW_REPOS = false")
	reviewers := []string{"bob", "carol", "dave", "frank", "zoe"}
	for _, login := range append([]string{"alice", "erin", "mallory"}, reviewers...) {
		g.forge.CreateUser(login)
	}
	g.forge.API.As("alice").Post("/orgs", rig.JSON{"username": "acme", "visibility": "private"})
	g.forge.CreateOrg("mallory", "acme-fans")
	g.forge.CreateTeam("acme", "reviewers", reviewers...)
	staff := g.forge.API.Post("/orgs/acme/teams", rig.JSON{"name": "staff", "permission": "read", "units_map": rig.JSON{"repo.wiki": "read"}})
	g.forge.AddTeamMember(staff.Created().ID, "erin")
	g.repo = g.forge.CreateRepo("acme", "api", true).As("alice")
	g.repo.AddCollaborator("erin", "write")
	g.chromium = browser.Start(t)
	return g
}

func (g *giteaTeam) connect() {
	g.repo.RequestReview(g.repo.OpenPull("old", "From before", "For @erin"), "erin")
	admin := g.chromium.Session(g.t, g.belfry.URL, browser.Options{})
	g.admin = admin
	admin.SignIn("olga", binary.Password)
	admin.Go("/admin/connections/new")
	admin.Choose("#kind", "gitea")
	admin.Fill("#url", g.forge.URL)
	admin.Fill("#name", "corp")
	admin.Follow(browser.Button("Connect"))

	admin.Fill("#token", g.forge.CreateToken("alice", "belfry", "read:repository", "read:issue", "write:organization"))
	admin.Click(browser.Button("Save the token"))
	admin.WaitText("No repository is known yet")
	admin.Fill("#organizations", "acme")
	admin.Click(browser.Button("Save the organizations"))
	admin.WaitText("1 repo and 7 readers")
	admin.Click(browser.Button("Create the webhook"))
	admin.WaitText("its webhook is set up")

	app := g.forge.CreateOAuthApp("Belfry", admin.Text("#callback-url code"))
	admin.Fill("#client_id", app.ClientID)
	admin.Fill("#client_secret", app.ClientSecret)
	admin.Click(browser.Button("Save the application"))
	admin.WaitText("It admits the members of acme")
	admin.WaitText("not linked, and asked for 1 review")
	admin.Audit()
	admin.SetWidth(360)
	admin.SetDark(true)
	admin.SetWidth(1280)
}

// viaGitea presses Belfry's button, and signs in and consents on Gitea.
func (g *giteaTeam) viaGitea(login string) *browser.Session {
	tab := g.chromium.Session(g.t, g.belfry.URL, browser.Options{})
	tab.Go("/login")
	tab.Follow(browser.Button("Sign in with Gitea"))
	tab.Fill("#user_name", login)
	tab.Fill("#password", gitea.Password)
	tab.Press("\r")
	tab.Click("#authorize-app")
	return tab
}

func (g *giteaTeam) signInEveryone() {
	for _, login := range []string{"erin", "zoe"} {
		tab := g.viaGitea(login)
		tab.WaitText("Mail will go to " + login + "@example.com")
		tab.Audit()
		tab.Follow(browser.Button("I am new: create my account"))
		g.tabs[login] = tab
	}
	g.tabs["erin"].WaitText(fromBefore)

	mallory := g.viaGitea("mallory")
	mallory.WaitText("does not list mallory as a member")
	mallory.Audit()
	g.wantSignedOut(mallory)
}

const fromBefore = "alice asked you to review #1: From before"

func (g *giteaTeam) askAndMention() {
	g.repo.RequestTeamReview(g.repo.OpenPull("limits", "Add rate limits", ""), "reviewers")
	g.repo.Comment(g.repo.OpenIssue("Too slow", ""), "Seen this, @Erin?")

	const asked, mentioned = "alice asked your team reviewers to review #2: Add rate limits", "alice mentioned you in #3: Too slow"
	g.wantTold("zoe", asked)
	g.wantTold("erin", mentioned, fromBefore)
	g.tabs["zoe"].Go("/notifications")
	g.tabs["zoe"].WaitText(asked)
	g.wantMails("zoe", asked)
	g.wantMails("erin", mentioned)
}

func (g *giteaTeam) catchUp() {
	for _, tab := range []*browser.Session{g.admin, g.tabs["erin"], g.tabs["zoe"]} {
		tab.Go(g.belfry.URL + "/healthz") // A page that polls would report the outage.
	}
	g.belfry.Stop()
	g.repo.RequestReview(g.repo.OpenPull("cache", "Add a cache", ""), "erin")
	g.repo.Comment(g.repo.OpenIssue("Too big", ""), "Yours, @zoe?")
	g.forge.AwaitDeliveries()
	g.belfry.Serve()

	const asked, mentioned = "alice asked you to review #4: Add a cache", "alice mentioned you in #5: Too big"
	for range 2 {
		g.wantTold("erin", asked, "alice mentioned you in #3: Too slow", fromBefore)
		g.wantTold("zoe", mentioned, "alice asked your team reviewers to review #2: Add rate limits")
		g.wantMails("erin", "Too slow", asked)
		g.wantMails("zoe", "review #2", mentioned)
		g.sync()
	}
}

func (g *giteaTeam) rename() {
	const path = "/api/repos/acme@corp/api"
	zoe := g.belfry.API.As("zoe")
	zoe.Put(path+"/subscription", nil)
	zoe.Post("/api/user/notifications/mutes", rig.JSON{"subject_type": "repository", "subject_id": zoe.Get(path).Created().ID})
	g.belfry.API.Post(path+"/hooks", rig.JSON{"url": g.receiver.URL, "events": []string{"issue:opened"}})

	g.repo = g.repo.Rename("gateway")
	g.repo.OpenIssue("After the rename", "")
	if body := string(g.receiver.Wait(model.IssueOpened, 1)[0].Body); !strings.Contains(body, "/acme@corp/gateway") {
		g.t.Errorf("the webhook got %s", body)
	}
	tab := g.tabs["zoe"]
	tab.Go("/notifications")
	if line := tab.Text("li.line"); !strings.Contains(line, "After the rename") || !strings.Contains(line, "acme/gateway") || !strings.Contains(strings.ToLower(line), "muted") {
		g.t.Errorf("zoe's first line reads %q", line)
	}
}

func (g *giteaTeam) removeCollaborator() {
	g.repo.API.Delete("/collaborators/erin")
	g.sync()
	g.repo.Comment(3, "Still there, @erin? And @zoe?")
	rig.Eventually(g.t, "the comment to fan out", func() bool {
		return slices.Contains(inboxSentences(g.belfry.API.As("zoe")), "alice mentioned you in #3: Too slow ×1")
	})

	erin := g.tabs["erin"]
	for _, page := range []string{"/notifications", "/notifications/history", "/reviews", "/repos"} {
		erin.Go(page)
		if text := erin.Text("main"); strings.Contains(text, "gateway") || strings.Contains(text, "Too slow") || strings.Contains(text, "Add a cache") {
			g.t.Errorf("%s shows erin: %s", page, text)
		}
	}
	if status := erin.Go("/acme@corp/gateway/issues/3"); status != http.StatusNotFound {
		g.t.Errorf("the issue answers erin with %d", status)
	}
	g.wantTold("erin")
	g.wantMails("erin", "Too slow", "Add a cache")
}

func (g *giteaTeam) leave() {
	script := rig.NewClient(g.t, g.belfry.URL, g.belfry.Run("admin", "token", "zoe"))
	script.Get("/api/user/notifications")
	g.forge.API.Delete("/orgs/acme/members/zoe")
	g.sync()

	g.wantSignedOut(g.tabs["zoe"])
	reply, err := script.Try(http.MethodGet, "/api/user/notifications", nil)
	if err != nil || reply.Status != http.StatusUnauthorized {
		g.t.Errorf("zoe's token gets %d, %v", reply.Status, err)
	}
	g.tabs["zoe"].Follow(browser.Button("Sign in with Gitea"))
	g.tabs["zoe"].WaitText("does not list zoe as a member")
	g.admin.Go("/notifications")
	g.admin.WaitText("zoe belongs to no admitted organization")
}

func (g *giteaTeam) sync() {
	g.t.Helper()
	g.admin.Go(corpPage)
	g.admin.Click(browser.Button("Sync now"))
	g.admin.WaitText("Synced.")
}

func (g *giteaTeam) wantSignedOut(tab *browser.Session) {
	g.t.Helper()
	if tab.Go("/notifications"); !strings.HasPrefix(tab.URL(), g.belfry.URL+"/login") {
		g.t.Errorf("the tab is signed in, at %s", tab.URL())
	}
}

// wantTold waits for an inbox of these lines, each told once.
func (g *giteaTeam) wantTold(login string, sentences ...string) {
	g.t.Helper()
	person := g.belfry.API.As(login)
	isOnce := func(line, sentence string) bool { return line == sentence+" ×1" }
	if !rig.Poll(func() bool { return slices.EqualFunc(inboxSentences(person), sentences, isOnce) }) {
		g.t.Fatalf("%s's inbox:\nwant %q\ngot  %q\n%s", login, sentences, inboxSentences(person), g.belfry.API.Get("/api"+corpPage+"/inbound?limit=8").Body)
	}
}

// wantMails checks all the mails that someone has had, by a part of each.
func (g *giteaTeam) wantMails(login string, parts ...string) {
	g.t.Helper()
	mails := g.mail.Await(fmt.Sprint(login, "@example.com"), len(parts))
	if !slices.EqualFunc(mails, parts, func(mail smtptest.Mail, part string) bool { return strings.Contains(mail.Text, part) }) {
		g.t.Errorf("%s's mails:\nwant %q\ngot  %+v", login, parts, mails)
	}
}
