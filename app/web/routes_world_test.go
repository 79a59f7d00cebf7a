package web_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/chattest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/pushtest"
	"belfry/app/model"
	"belfry/static"
)

// Only those who may read the repository may see one of these words.
var walkPrivateWords = []string{"skunkworks", "Moonshot"}

const (
	walkWebhookSecret = "sample-webhook-secret"
	walkAbsentName    = "987654"
)

// walkWorld has one of everything that a route can name, around the private repository acme/skunkworks.
type walkWorld struct {
	connectiontest.World
	receiver   *hooktest.Receiver
	newBrowser *pushtest.Browser
	slack      *chattest.Server
	pull       apptest.Thread
	undo       int64
	app        *forgetest.App
	// These are of heidi's listener.
	listenerRun, listenerPing string
	// names fills a route's parameters. A key is the parameter, after the segment before it if that matters.
	names       map[string]any
	credentials map[walkers]http.Header
	saved       *apptest.Snapshot
}

func newWalkWorld(t *testing.T) *walkWorld {
	receiver, broken, gone, service := hooktest.New(t), hooktest.New(t), hooktest.New(t), pushtest.New(t)
	broken.Answer(hooktest.Status(http.StatusInternalServerError))
	gone.Answer(hooktest.Status(http.StatusGone))
	topic, slack := chattest.New(t, model.Ntfy), chattest.New(t, model.SlackDM)
	w := &walkWorld{
		World:    connectiontest.NewWorld(t, model.Gitea, apptest.Receivers(receiver, broken, gone), apptest.PushService(service), apptest.ChatServices(topic, slack)),
		receiver: receiver, newBrowser: service.Browser(), slack: slack, credentials: map[walkers]http.Header{byStranger: {}},
		names: map[string]any{
			":org": "acme", ":owner": "acme", ":repo": "skunkworks", ":team": "docs", ":login": "bob", ":name": "corp", ":connection": "corp", ":sha": apptest.HeadSHA,
			"*": strings.TrimPrefix(static.URL("images/logo.svg"), "/static/"), "setup/:token": "used-up",
		},
	}
	for _, login := range []string{"dave", "erin", "heidi"} {
		w.AddUser(login)
	}
	w.addConnection()
	w.addGitHubApp()
	w.addThreads()
	w.addOtherKinds()
	w.addWebhooks(broken, gone)
	w.addListener()
	w.addBobsOwn(service.Browser())
	w.addDestinations(topic)
	for who, login := range walkLogins {
		w.signIn(who, login)
	}
	w.Settle()
	w.saved = w.Save()
	return w
}

func (w *walkWorld) addConnection() {
	w.Acme.Join("bob")
	w.Connect("bob")
	w.OpenSignIn("corp")
	w.Repo.OpenPull("alice", "On the forge", "")
	w.Repo.Grant(forgetest.Member, "bob")
	w.Repo.Invite("alice", "bob")
	w.Advance(time.Minute)
	w.As("bob").Post(forgeTokensAPI, apptest.JSON{"connection": "corp", "token": w.Forge.Account("bob").Token().Secret})
	w.Settle()
	w.names["bots/:id"] = w.Admin().Post("/api/admin/bots", apptest.JSON{"connection": "corp", "login": "renovate"}).ID()
	w.names["identities/:id"], w.names[":name/:id"] = w.Forge.ID("bob"), w.Forge.ID("bob")
}

// addGitHubApp adds the connection hub, which the routes about an App name.
func (w *walkWorld) addGitHubApp() {
	forge := forgetest.New(w.T, model.GitHub, w.Now)
	forge.Org("acme", "alice")
	apps := forge.ServeApps()
	w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "hub", "kind": "github", "url": forge.URL})
	w.app = connectiontest.InstallApp(w.SignIn("root"), apps, "/admin/connections/hub")
}

// addThreads leaves erin with a line, a request, mail, mutes and a pull request in a repository that she can no longer read.
func (w *walkWorld) addThreads() {
	alice, erin := w.As("alice").In("acme/skunkworks"), w.As("erin").In("acme/skunkworks")
	repo := alice.Post("/api/orgs/acme/repos", apptest.JSON{"name": "skunkworks", "private": true}).ID()
	for login, permission := range map[string]string{"bob": "read", "carol": "write", "erin": "write", "heidi": "admin"} {
		alice.Put(alice.RepoAPI()+"/collaborators/"+login, apptest.JSON{"permission": permission})
	}
	alice.Put("/api/orgs/acme/teams/docs/members/alice", nil)
	erin.Watch()
	w.pull = alice.OpenPull("Moonshot engine").RequestReview("bob", "erin")
	alice.SetStatus(apptest.HeadSHA, "Moonshot check", "failure")
	issue := alice.OpenIssue("Moonshot budget").Assign("bob", "erin").Comment("Moonshot remark")
	erin.OpenPull("Moonshot fuel").RequestReview("bob")
	var release apptest.Thread
	alice.Post(alice.RepoAPI()+"/releases", apptest.JSON{"tag_name": "v1", "name": "Moonshot one"}).Into(&release)
	w.Settle()
	erin.Post("/api/user/notifications/save", apptest.JSON{"thread_ids": []int64{w.pull.ID}})
	erin.Post("/api/user/notifications/mutes", apptest.JSON{"subject_type": "thread", "subject_id": issue.ID})
	erin.Post("/api/user/notifications/mutes", apptest.JSON{"subject_type": "repository", "subject_id": repo})
	alice.Delete(alice.RepoAPI() + "/collaborators/erin")

	w.names["issues/:n"], w.names["pull/:n"], w.names["pulls/:n"] = issue.Number, w.pull.Number, w.pull.Number
	w.names["releases/:id"], w.names["releases/:n"] = release.ID, path.Base(release.URL)
	w.names["threads/:id"], w.names["open/:id"], w.names["thread/:id"] = w.pull.ID, w.pull.ID, w.pull.ID
}

func (w *walkWorld) addWebhooks(broken, gone *hooktest.Receiver) {
	alice := w.As("alice").In("acme/skunkworks")
	hook := alice.AddWebhook(broken.URL, apptest.JSON{"secret": walkWebhookSecret})
	w.names["hooks/:id"], w.names["webhooks/:id"], w.names[":delivery"] = hook.ID, hook.ID, hook.Deliveries()[0].ID
	alice.Post("/api/orgs/acme/hooks", apptest.JSON{"url": w.receiver.URL, "secret": walkWebhookSecret})
	alice.AddWebhook(gone.URL).WantState("disabled")
	var notices struct{ Items []struct{ ID int64 } }
	alice.Get("/api/user/notifications/notices").Into(&notices)
	w.names["notices/:id"] = notices.Items[0].ID
}

func (w *walkWorld) addListener() {
	var started struct {
		ID  int64
		Run string
	}
	heidi := w.As("heidi")
	heidi.Post("/api/listeners", apptest.JSON{"owner": "acme/skunkworks", "machine": "laptop", "url": w.receiver.URL}).Into(&started)
	w.names["listeners/:id"], w.listenerRun = started.ID, started.Run
	w.listenerPing = heidi.Get(fmt.Sprintf("/api/hooks/%d/deliveries", started.ID)).Find(`"id":"(dlv_\w+)"`)
}

func (w *walkWorld) addDestinations(topic *chattest.Server) {
	w.As("bob").AddDestination(model.SlackDM, w.slack, nil)
	id := path.Base(w.As("bob").AddDestination(model.Ntfy, topic, nil))
	w.names["destinations/:id"], w.names["chat/:id"] = id, id
}

func (w *walkWorld) addBobsOwn(browser *pushtest.Browser) {
	bob, page := w.As("bob"), w.SignIn("bob")
	found := func(pattern, text string) string {
		match := regexp.MustCompile(pattern).FindStringSubmatch(text)
		if match == nil {
			w.T.Fatalf("no %s in %s", pattern, text)
		}
		return match[1]
	}
	w.names["browsers/:id"] = bob.AddBrowser(browser)
	w.names["push-subscriptions/:id"] = w.names["browsers/:id"]
	w.names["mutes/:id"] = bob.Post("/api/user/notifications/mutes", apptest.JSON{"subject_type": "bots"}).ID()
	w.names["views/:id"] = bob.AddView("Bugs", "label:bug")
	w.names["rules/:id"] = bob.AddRule("label:wontfix", "done")
	var saved struct {
		UndoID int64 `json:"undo_id"`
	}
	bob.Post("/api/user/notifications/save", apptest.JSON{"all": true}).Into(&saved)
	w.undo = saved.UndoID
	account := page.Post("/settings/account/tokens", url.Values{"name": {"script"}}).Body
	w.names["tokens/:id"] = found(`/tokens/(\d+)/revoke`, account)
	var identity, other int64
	conn := w.SQL()
	w.Must(conn.QueryRow("SELECT id FROM people WHERE login = 'bob' AND connection_id IS NOT NULL").Scan(&identity))
	w.Must(conn.QueryRow("SELECT number FROM threads WHERE kind = ?", model.Other).Scan(&other))
	w.Must(conn.Close())
	w.names["forges/:id"], w.names["other/:n"] = identity, other

	page.Post("/settings/account/email", url.Values{"email": {"robert@example.com"}, "current_password": {apptest.Password}})
	w.names["confirm/:token"] = found(`/confirm/(\S+)`, w.WantMail("robert", 1).Text)
	w.names["unsubscribe/:token"] = found(`/unsubscribe/([\w-]+)`, w.SMTP.To("bob@example.com")[0].Text)
	invited := w.Admin().Post("/api/admin/users", apptest.JSON{"login": "frank", "email": "frank@example.com"})
	w.names["password/:token"] = found(`/password/([\w-]+)`, invited.Body)
}

func (w *walkWorld) signIn(who walkers, login string) {
	user, err := w.Hub.User(context.Background(), login)
	w.Must(err)
	token, err := w.Hub.CreateToken(context.Background(), user, "walk")
	w.Must(err)
	answer := w.Stranger().Post("/login", url.Values{"login": {login}, "password": {apptest.Password}})
	session, _, _ := strings.Cut(answer.Header.Get("Set-Cookie"), ";")
	w.credentials[who] = http.Header{"Cookie": {session}, "Authorization": {"Bearer " + token.Secret}}
}

// client carries the named headers of someone's credentials.
func (w *walkWorld) client(who walkers, headers ...string) apptest.Client {
	client := w.Stranger()
	for _, name := range headers {
		client = client.With(name, w.credentials[who].Get(name))
	}
	return client
}

// secrets are what no answer may hold, whoever asks.
func (w *walkWorld) secrets() []string {
	return []string{
		walkWebhookSecret, forgetest.Token, forgetest.OwnTokenPrefix, forgetest.ClientSecret, w.Config.SecretKey, w.Config.VAPIDPrivateKey, "$2a$",
		forgetest.InstallationTokenPrefix, w.app.WebhookSecret, "PRIVATE KEY",
	}
}

// address is the route with its parameters filled in, by what exists or else by what does not.
func (w *walkWorld) address(route string, exists bool) string {
	if exists { // Only an own token brings this kind of thread, so it is on the forge.
		route = strings.Replace(route, "/:owner/:repo/other/", "/acme@corp/api/other/", 1)
		route = strings.Replace(route, "/:name/app", "/hub/app", 1)
	}
	segments := strings.Split(route, "/")
	filled := make([]string, len(segments))
	for i, segment := range segments {
		value, ok := w.names[segments[max(i-1, 0)]+"/"+segment]
		if !ok {
			value, ok = w.names[segment]
		}
		switch {
		case ok && exists:
			filled[i] = fmt.Sprint(value)
		case ok:
			filled[i] = walkAbsentName
		case strings.HasPrefix(segment, ":"):
			w.T.Fatalf("%s: walkWorld.names has nothing for %s", route, segment)
		default:
			filled[i] = segment
		}
	}
	return strings.Join(filled, "/")
}
