package bot_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

const bots = "/api/admin/bots"

type mark struct {
	ID         int64
	Login      string
	Seen       bool
	IsForgeBot bool `json:"forge_bot"`
}

func markBot(app *apptest.App, connection, login string) (m mark) {
	app.Admin().Post(bots, apptest.JSON{"connection": connection, "login": login}).Want(http.StatusCreated).Into(&m)
	return m
}

func unmark(app *apptest.App, m mark) { app.Admin().Delete(fmt.Sprint(bots, "/", m.ID)) }

// wantMuted names bob's muted lines by the last word of their titles.
func wantMuted(app *apptest.App, badge int, want ...string) {
	app.T.Helper()
	app.Settle()
	inbox := app.Inbox("bob")
	var got []string
	for _, line := range inbox.Items {
		if line.Muted {
			got = append(got, line.Message[strings.LastIndex(line.Message, " ")+1:])
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) || inbox.Unread != badge {
		app.T.Errorf("muted %v with a badge of %d, want %v and %d", got, inbox.Unread, want, badge)
	}
}

func TestAMarkCountsForTheLinesThatExistAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoMail())
	ci, deploy, bob := app.AddCollaborator("ci"), app.AddCollaborator("deploy"), app.As("bob")
	bob.Watch()
	bob.Mute("bots", 0, "")
	answered, read := app.As("alice").OpenIssue("Answered"), ci.OpenIssue("Read")
	bob.Triage("read", apptest.JSON{"all": true})
	answered.As("ci").Comment("Built")
	ci.OpenIssue("Alone")
	ci.OpenIssue("Both").As("deploy").Comment("Deployed")
	ci.OpenIssue("Human").As("alice").Comment("Why?")
	deploy.OpenIssue("Other")
	wantMuted(app, 5)

	first := markBot(app, "", " @CI ")
	bob.Triage("unread", apptest.JSON{"thread_ids": []int64{read.ID}})
	wantMuted(app, 3, "Alone", "Answered", "Read")
	bob.Get(apptest.Notifications+"?filter=is:bot").Want(http.StatusOK, "Alone").WantNot("Other", "Human")
	if again := markBot(app, "", "ci"); again != first {
		t.Errorf("marking again gave %v after %v", again, first)
	}
	markBot(app, "", "deploy")
	ci.OpenIssue("Later")
	wantMuted(app, 1, "Alone", "Answered", "Both", "Later", "Other", "Read")

	unmark(app, first)
	wantMuted(app, 6, "Other")
}

func TestAMarkStopsHeldMailAndShowsInWebhooksAndReviews(t *testing.T) {
	t.Parallel()
	app, receiver, _ := apptest.NewWithWebhook(t, apptest.At("2026-03-03 03:00 UTC"))
	ci, bob := app.AddCollaborator("ci"), app.As("bob")
	bob.SetSchedule("mon-fri 09:00-18:00 UTC")
	bob.Mute("bots", 0, "")
	bob.OpenPull("Add rate limits").As("ci").Review("COMMENT")
	app.WantDelivery("bob", "email", "held", "")
	bob.Get("/api/user/reviews").Want(http.StatusOK, `"commented"`)

	markBot(app, "", "ci")
	bob.Get("/api/user/reviews").WantNot(`"commented"`)
	app.AdvanceTo("09:00")
	app.WantMails("bob", 0)
	ci.OpenIssue("Nightly failed")
	wantSenders(t, app.WantWebhooks(receiver, model.ReviewSubmitted, 1), `"login":"ci","bot":false`)
	wantSenders(t, app.WantWebhooks(receiver, model.IssueOpened, 1), `"login":"ci","bot":true`)
}

func wantSenders(t *testing.T, requests []hooktest.Request, want string) {
	t.Helper()
	for _, request := range requests {
		if !strings.Contains(string(request.Body), want) {
			t.Errorf("no %s in %s", want, request.Body)
		}
	}
}

func TestAMarkWaitsForItsAccountAndFollowsIt(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("bob")
		w.Watch("bob")
		w.As("bob").Mute("bots", 0, "")
		waiting := markBot(w.App, "CORP", "Renovate")
		if waiting.Seen || markBot(w.App, "corp", "renovate").ID != waiting.ID {
			t.Errorf("the mark for an unknown login is %v, or was made twice", waiting)
		}
		w.Repo.OpenIssue("renovate", "First", "")
		wantMuted(w.App, 0, "First")

		w.Forge.RenameAccount("renovate", "updates")
		w.Repo.OpenIssue("updates", "Renamed", "")
		w.Admin().Post("/api/admin/connections/corp/sync", nil)
		w.Repo.OpenIssue("renovate", "Namesake", "")
		w.Repo.OpenIssue("updates", "Synced", "")
		wantMuted(w.App, 1, "First", "Renamed", "Synced")
		w.Admin().Get(bots).Want(http.StatusOK, `"connection":"corp","login":"updates","seen":true`)

		markBot(w.App, "corp", "builder")
		w.Forge.RenameAccount("renovate", "builder")
		w.Repo.OpenIssue("builder", "Taken", "")
		unmark(w.App, waiting)
		wantMuted(w.App, 3, "Namesake", "Taken")
	})
}

func TestWhatTheForgeCallsABotStaysOneWithoutItsMark(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Repo.Grant(forgetest.Member, "bob")
	w.Connect("bob")
	w.Watch("bob")
	w.As("bob").Mute("bots", 0, "")
	w.Repo.OpenIssue("seen[bot]", "Seen", "")
	w.Repo.OpenIssue("late", "Late", "")
	marks := []mark{markBot(w.App, "corp", "seen[bot]"), markBot(w.App, "corp", "unseen[bot]"), markBot(w.App, "corp", "late")}
	w.Repo.OpenIssue("unseen[bot]", "Unseen", "")
	w.Forge.RenameAccount("late", "late[bot]")
	w.Repo.OpenIssue("late[bot]", "Later", "")
	w.Admin().Get(bots).WantNot(`"forge_bot":false`)
	for _, m := range marks {
		unmark(w.App, m)
	}
	wantMuted(w.App, 0, "Late", "Later", "Seen", "Unseen")
}

func TestAMarkOutlastsAnIDThatBelfryMadeUp(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	open := func(number, account int) {
		f.Send(forgetest.Request{Kind: model.GitHub, Event: "issues", Payload: fmt.Sprintf(`{
			"action": "opened", "sender": {"id": %[2]d, "login": "renovate"},
			"repository": {"id": 7, "name": "app", "full_name": "corp/app", "owner": {"id": 1, "login": "corp"}},
			"issue": {"id": %[1]d, "number": %[1]d, "title": "Update", "state": "open", "user": {"id": %[2]d, "login": "renovate"}}
		}`, number, account)})
	}
	open(1, 0)
	markBot(f.App, "corp", "renovate")
	open(2, 77)
	f.WantRows("people WHERE forge_id = 77 AND is_bot", 1)
}

func TestManyLinesAreRedrawnInSlicesAndAfterARestart(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoMail())
	app.As("bob").Watch()
	ci := app.AddCollaborator("ci")
	for range 600 {
		ci.OpenIssue("Update")
	}
	m := markBot(app, "", "ci")
	app.WantRows("inbox_lines WHERE sole_actor_id > 0", 600)
	unmark(app, m)

	// As if Belfry had died just after storing a mark.
	app.Stop()
	conn := app.SQL()
	_, err := conn.Exec(`UPDATE inbox_lines SET sole_actor_id = 0; UPDATE people SET is_bot = 1 WHERE login = 'ci';
		INSERT INTO bot_changes (person_id) SELECT id FROM people WHERE is_bot`)
	app.Must(err)
	app.Must(conn.Close())
	app.Start()
	app.Settle()
	app.WantRows("inbox_lines WHERE sole_actor_id > 0", 600)
	app.WantRows("bot_changes", 0)
}

func TestTheBotsPage(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Connect()
	root := w.SignIn("root")
	root.Get("/admin/bots").Want(http.StatusOK, "No account is marked", `value="corp" selected`)
	root.Get("/admin/bots?connection=&login=carol").Want(http.StatusOK, `value="" selected`, `value="carol"`)
	for _, c := range [][3]string{
		{"", "renovate", "here is no Belfry account"}, {"gone", "renovate", "here is no connection"}, {"corp", "one two", "one login"}, {"corp", " ", "required"},
	} {
		root.TryForm("/admin/bots", "connection", c[0], "login", c[1]).Want(http.StatusUnprocessableEntity, c[2], `value="`+c[1]+`"`)
	}
	root.TryForm("/admin/bots", "connection", "corp", "login", "renovate").Want(http.StatusSeeOther)
	root.Get("/admin/bots").Want(http.StatusOK, "has not seen renovate on corp", "not seen yet")
	root.TryForm("/admin/bots", "connection", "", "login", "carol")
	root.Get("/admin/people/carol").Want(http.StatusOK, "Is a bot")
	for _, answer := range []string{"carol is no longer a bot", "already gone"} {
		root.TryForm("/admin/bots/2/unmark")
		root.Get("/admin/people/carol").Want(http.StatusOK, answer, "Is not a bot")
	}
}
