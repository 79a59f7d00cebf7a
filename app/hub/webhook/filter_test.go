package webhook_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

// wantLogged takes a webhook's deliveries, oldest first and without its ping, each as its event and the last word of its sentence.
func wantLogged(app *apptest.App, hook apptest.Webhook, want ...string) {
	app.T.Helper()
	app.Settle()
	var log struct {
		Items []struct{ Event, Message string }
	}
	app.Admin().Get(hook.API() + "/deliveries").Into(&log)
	var got []string
	for _, d := range slices.Backward(log.Items) {
		if d.Event != "ping" {
			got = append(got, d.Event+" "+d.Message[strings.LastIndex(d.Message, " ")+1:])
		}
	}
	if !slices.Equal(got, want) {
		app.T.Errorf("the log has %q, want %q", got, want)
	}
}

func TestAFilterChoosesAWebhooksEvents(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	alice, ci := app.As("alice"), app.AddCollaborator("ci")
	app.Admin().Post("/api/admin/bots", apptest.JSON{"login": "ci"})
	alice.Put("/api/orgs/acme/teams/docs/members/bob", nil)
	add := func(filter, format string) apptest.Webhook {
		return alice.AddWebhook(receiver.URL, apptest.JSON{"filter": filter, "content_type": format})
	}
	labelled, team, folder, all := add("Label:Security -is:bot", "slack"), add("team:docs", "discord"), add("path:billing/**", "form"), add(" \n", "json")
	var ofOrg apptest.Webhook
	alice.Post("/api/orgs/acme/hooks", apptest.JSON{"url": receiver.URL, "filter": "repo:acme/* is:bot"}).Into(&ofOrg)
	app.WantWebhooks(receiver, model.Ping, 5)

	alice.Open("issues", apptest.JSON{"title": "Leak", "labels": []string{"security"}})
	ci.Open("issues", apptest.JSON{"title": "Bump", "labels": []string{"security"}}).As("bob").Comment("@acme/docs, see this")
	alice.Open("pulls", apptest.JSON{"title": "Invoices", "paths": []string{"billing/invoice.go"}}).RequestTeamReview("docs").Comment("@docs @other/docs")
	alice.Open("pulls", apptest.JSON{"title": "Typo", "paths": []string{"README.md"}})

	wantLogged(app, labelled, "issue:opened Leak", "comment:created Bump")
	wantLogged(app, team, "comment:created Bump", "review:requested Invoices")
	wantLogged(app, folder, "pr:opened Invoices", "review:requested Invoices", "comment:created Invoices")
	wantLogged(app, ofOrg, "issue:opened Bump")
	if n := len(all.Deliveries()); n != 8 {
		t.Errorf("a webhook with an empty filter has %d deliveries, want 7 and a ping", n)
	}
}

func TestAFilterIsCheckedKeptAndRemoved(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	alice := app.As("alice")
	alice.Get(hook.API()).Want(http.StatusOK, `"filter":""`)
	alice.Patch(hook.API(), apptest.JSON{"filter": " is:pr\r\n  base:main "}).Want(http.StatusOK, `"filter":"is:pr base:main"`)
	for filter, why := range map[string]string{
		"lable:bug": "label", "is:unread": "one person", "-reason:mentioned": "reason:mentioned", "author:bob,@me": "author:@me",
		`label:"open`: "quote", strings.Repeat("a", 501): "limit is 500",
	} {
		alice.Try("PATCH", hook.API(), apptest.JSON{"filter": filter}).Want(http.StatusUnprocessableEntity, "filter", why)
		alice.Try("POST", alice.RepoAPI()+"/hooks", apptest.JSON{"url": receiver.URL, "filter": filter}).Want(http.StatusUnprocessableEntity, "filter", why)
	}
	alice.Patch(hook.API(), apptest.JSON{"insecure_ssl": true}).Want(http.StatusOK, `"filter":"is:pr base:main"`)
	alice.OpenIssue("Left")
	alice.Patch(hook.API(), apptest.JSON{"filter": ""})
	alice.OpenIssue("Sent")
	wantLogged(app, hook, "issue:opened Sent")
}

func TestWhatAFilterLeavesOutIsNotRecovered(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	alice := app.As("alice")
	alice.Patch(hook.API(), apptest.JSON{"filter": "is:pr"})
	receiver.Answer(hooktest.Status(http.StatusGone))
	alice.Post(hook.API()+"/ping", nil)
	hook.WantState("disabled")
	alice.OpenIssue("Left")
	alice.OpenPull("Missed")
	receiver.Answer(hooktest.Status(http.StatusOK))
	alice.Patch(hook.API(), apptest.JSON{"active": true, "filter": ""})
	alice.Post(hook.API()+"/recover", apptest.JSON{"since": "1h"})
	app.WantWebhooks(receiver, model.PullOpened, 1)
	app.WantWebhooks(receiver, model.IssueOpened, 0)
}

func TestTheFormTakesAFilterAndWarnsOfAForgeWithoutAToken(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	w := connectiontest.NewWorld(t, model.Gitea, apptest.Receivers(receiver))
	w.Connect("alice")
	const warning = "corp has no token"
	root := w.SignIn("root")
	root.Get("/acme@corp/api/webhooks/new").Want(http.StatusOK, `name="filter"`).WantNot(warning)
	root.TryForm("/acme@corp/api/webhooks", "url", receiver.URL, "scope", "all", "filter", "is:unread path:a").
		Want(http.StatusUnprocessableEntity, "one person", `value="is:unread path:a"`)
	page := root.TryForm("/acme@corp/api/webhooks", "url", receiver.URL, "scope", "all", "filter", "path:billing/**").Location()
	root.TryForm(page+"/settings", "url", receiver.URL, "scope", "all").Want(http.StatusSeeOther)
	root.Get(page).Want(http.StatusOK, "path:billing/**").WantNot(warning)

	w.Admin().Delete(connectiontest.API + "/token")
	for _, path := range []string{page, page + "/settings", "/acme@corp/api/webhooks/new", "/orgs/acme@corp/webhooks/new"} {
		root.Get(path).Want(http.StatusOK, warning)
	}
}

// folderHook is a webhook for the folder billing of a repository on a forge.
type folderHook struct {
	connectiontest.World
	apptest.Webhook
	receiver *hooktest.Receiver
}

// filesRoute is in the address at which Gitea lists a pull request's files.
const filesRoute = "/files"

func newFolderHook(t *testing.T, kind model.ForgeKind, filter string) folderHook {
	f := folderHook{receiver: hooktest.New(t)}
	f.World = connectiontest.NewWorld(t, kind, apptest.Receivers(f.receiver))
	f.Connect("alice")
	f.Webhook = f.Admin().In("acme@corp/api").AddWebhook(f.receiver.URL, apptest.JSON{"filter": filter})
	return f
}

// open has a pull request's files in place before Belfry hears of it.
func (f folderHook) open(title, path string) (pull *forgetest.Thread) {
	for _, delivery := range f.Forge.Capture(func() { pull = f.Repo.OpenPull("alice", title, "").SetFiles(model.ChangedFile{Path: path}) }) {
		delivery.Send()
	}
	f.Settle()
	return pull
}

func TestAFilterOnPathsIsDecidedByWhatTheForgeLists(t *testing.T) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			f := newFolderHook(t, kind, "path:billing/**")
			f.open("Invoices", "billing/invoice.go").Comment("alice", "Ready")
			f.open("Typo", "README.md").Comment("alice", "Ready")
			f.Repo.OpenIssue("alice", "Question", "")
			wantLogged(f.App, f.Webhook, "pr:opened Invoices", "comment:created Invoices")
			f.WantWebhooks(f.receiver, model.PullOpened, 1)
			f.WantRows("webhook_waits", 0)
		})
	}
}

func TestEventsWaitForPathsThroughARestartAndAreJudgedAsOfTheirMoment(t *testing.T) {
	t.Parallel()
	f := newFolderHook(t, model.Gitea, "path:billing/** is:open")
	f.Forge.Fail(filesRoute, forgetest.ServerError)
	f.open("Invoices", "billing/invoice.go").Comment("alice", "Ready").Close("alice")
	f.open("Typo", "README.md")
	wantLogged(f.App, f.Webhook)
	f.SignIn("root").Get("/webhooks/1").Want(http.StatusOK, "3 events wait")

	f.Restart()
	f.Forge.Mend()
	f.Advance(time.Minute)
	wantLogged(f.App, f.Webhook, "pr:opened Invoices", "comment:created Invoices")
	var sent struct{ Subject struct{ State string } }
	f.Must(json.Unmarshal(f.WantWebhooks(f.receiver, model.PullOpened, 1)[0].Body, &sent))
	if sent.Subject.State != "open" {
		t.Errorf("the opening was sent with the state %q", sent.Subject.State)
	}
	f.Advance(model.WebhookPathWait)
	wantLogged(f.App, f.Webhook, "pr:opened Invoices", "comment:created Invoices")
}

func TestInDoubtAboutPathsAnEventIsSent(t *testing.T) {
	t.Parallel()
	for name, doubt := range map[string]func(folderHook){
		"they do not come in time": func(f folderHook) {
			f.Forge.Fail(filesRoute, forgetest.ServerError)
			f.open("Typo", "README.md")
			f.Advance(model.WebhookPathWait - time.Second)
			wantLogged(f.App, f.Webhook)
			f.Advance(time.Second)
		},
		"the forge refuses them": func(f folderHook) {
			f.Forge.Fail(filesRoute, forgetest.Forbidden)
			f.open("Typo", "README.md")
		},
		"there is no token": func(f folderHook) {
			f.Admin().Delete(connectiontest.API + "/token")
			f.open("Typo", "README.md")
		},
		"the list is cut": func(f folderHook) {
			f.Forge.Fail(filesRoute, forgetest.ServerError)
			f.Forge.UseRealPages()
			files := make([]model.ChangedFile, model.MaxPaths+1)
			for i := range files {
				files[i].Path = "docs/" + model.ThreadID(i).String()
			}
			f.open("Typo", "README.md").SetFiles(files...)
			f.Forge.Mend()
			f.Advance(time.Minute)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolderHook(t, model.Gitea, "path:billing/**")
			doubt(f)
			wantLogged(f.App, f.Webhook, "pr:opened Typo")
			f.WantWebhooks(f.receiver, model.PullOpened, 1)
		})
	}
}

func TestAnEventThatDoesNotWaitDoesNotOvertakeOneThatDoes(t *testing.T) {
	t.Parallel()
	f := newFolderHook(t, model.Gitea, "path:billing/**")
	f.Forge.Fail(filesRoute, forgetest.ServerError)
	pull := f.open("Invoices", "billing/invoice.go")
	f.open("Other", "billing/tax.go")
	f.Admin().Patch(f.API(), apptest.JSON{"filter": ""})
	pull.Close("alice")
	wantLogged(f.App, f.Webhook, "pr:opened Invoices", "pr:closed Invoices")
}

func TestAnEventThatWaitedIsNotSentToAWebhookThatWasSwitchedOff(t *testing.T) {
	t.Parallel()
	f := newFolderHook(t, model.Gitea, "path:billing/**")
	f.Forge.Fail(filesRoute, forgetest.ServerError)
	f.open("Invoices", "billing/invoice.go")
	f.Admin().Patch(f.API(), apptest.JSON{"active": false})
	f.Forge.Mend()
	f.Advance(time.Minute)
	f.WantLatest("failed", "Missed while the webhook was switched off")
	f.WantWebhooks(f.receiver, model.PullOpened, 0)
}
