package hub_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/chattest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/personaltest"
	"belfry/app/apptest/pushtest"
	"belfry/app/apptest/smtptest"
	"belfry/app/model"
)

// Each story keeps the owner of its rows alive, or a cascade would hide a missing pruner.
var (
	prunedByAChore = []bound{
		{[]string{"sessions", "links", "idempotency_keys"}, credentialsExpire},
		{[]string{"inbox_lines", "inbox_piles"}, aReadLineGrowsOld},
		{[]string{"notifications WHERE event_id < (SELECT max(id) FROM events)"}, aSavedLineGrowsOld},
		{[]string{"events", "excerpts"}, aForgeThreadStaysOpen},
		{[]string{"threads", "comments"}, aForgeThreadIsClosed},
		{[]string{"token_threads", "threads WHERE is_personal", "repos WHERE is_personal", "orgs WHERE is_personal"}, anOwnTokensThreadGoesQuiet},
		{[]string{"replies"}, aReplyGrowsOld},
		{[]string{"forge_answers"}, aForgeStopsAnswering},
		{[]string{"checks"}, aCheckHasNoPullRequest},
		{[]string{"pushes"}, aPullRequestIsPushedTo},
		{[]string{"notices"}, aNoticeIsDismissed},
		{[]string{"mutes"}, aMuteEnds},
		{[]string{"deliveries", "push_receipts"}, aPushReachesOneOfTwoBrowsers},
		{[]string{"destinations"}, aDestinationIsRemoved},
		{[]string{"system_mails"}, systemMailLosesItsServer},
		{[]string{"webhook_deliveries", "webhook_payloads", "webhook_attempts", "webhook_tallies"}, aWebhookIsDelivered},
		{[]string{"replaced_secrets"}, aSecretIsRotated},
	}
	goneWhenDone = []bound{
		{[]string{"system_mails"}, systemMailWaitsForItsServer},
		{[]string{"deferred_changes"}, aChangeWaitsForASync},
		{[]string{"missed_webhooks"}, anAppsWebhookIsMissed},
		{[]string{"filter_versions WHERE user_id > 0"}, someoneWithAViewLeaves},
		{[]string{"badge_versions WHERE user_id > 0"}, someoneWhoLostAccessLeaves},
	}
	trimmedByNewRows = []bound{
		{[]string{"inbound_log"}, theInboundLogFillsTwice},
		{[]string{"forge_deletions"}, twoThreadsAreDeleted},
		{[]string{"future_dates"}, twoPayloadsAreDatedAhead},
		{[]string{"link_requests"}, twoResetsAreAskedFor},
		{[]string{"triages", "triaged_lines"}, aLongRunOfTriageIsRepeated},
	}
)

// afterAYear ends a story by passing every retention.
func afterAYear(app *apptest.App) (*apptest.App, func()) {
	return app, func() { app.AdvanceDays(366) }
}

func someoneWithAViewLeaves(t *testing.T) (*apptest.App, func()) {
	app := apptest.New(t)
	app.As("bob").AddView("Bugs", "label:bug")
	return app, func() {
		app.SignIn("bob").Post("/settings/account/delete", url.Values{"confirm": {"bob"}, "current_password": {apptest.Password}})
	}
}

func someoneWhoLostAccessLeaves(t *testing.T) (*apptest.App, func()) {
	app, leave := someoneWithAViewLeaves(t)
	app.As("alice").Delete("/api/repos/acme/api/collaborators/bob")
	return app, leave
}

func askForReset(app *apptest.App) {
	app.Stranger().Post("/password/reset", url.Values{"login": {"bob"}})
}

func credentialsExpire(t *testing.T) (*apptest.App, func()) {
	app := apptest.New(t)
	app.SignIn("alice")
	askForReset(app)
	app.As("alice").With("Idempotency-Key", "run-17").OpenIssue("Nightly failed")
	return afterAYear(app)
}

func aReadLineGrowsOld(t *testing.T) (*apptest.App, func()) {
	app := apptest.New(t)
	app.As("alice").OpenIssue("Crash").Assign("bob")
	app.As("bob").Triage("read", apptest.JSON{"all": true})
	return afterAYear(app)
}

func aSavedLineGrowsOld(t *testing.T) (*apptest.App, func()) {
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Crash").Assign("bob").Comment("Again")
	for _, action := range []string{"read", "save"} {
		app.As("bob").Triage(action, apptest.JSON{"thread_ids": []int64{issue.ID}})
	}
	return afterAYear(app)
}

func aForgeThreadStaysOpen(t *testing.T) (*apptest.App, func()) {
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Send(f.Pull("opened", "alice", apptest.JSON{"body": "It is too slow."}), f.Comment("alice", "Much too slow."))
	return afterAYear(f.App)
}

func aForgeThreadIsClosed(t *testing.T) (*apptest.App, func()) {
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Send(f.Pull("opened", "alice"), f.Comment("alice", "Never mind"), f.Pull("closed", "alice", apptest.JSON{"state": "closed"}))
	return afterAYear(f.App)
}

func anOwnTokensThreadGoesQuiet(t *testing.T) (*apptest.App, func()) {
	w := personaltest.NewWorld(t, model.GitHub)
	w.Mention("Crash", "bob")
	w.Join("bob").Mark("read", "Crash")
	return afterAYear(w.App)
}

func aReplyGrowsOld(t *testing.T) (*apptest.App, func()) {
	w := personaltest.NewWorld(t, model.GitHub)
	w.Mention("Crash", "bob")
	w.Join("bob").Post(connectiontest.RepoAPI+"/issues/1/comments", apptest.JSON{"body": "On it"})
	return w.App, func() {
		w.AdvanceDays(8)
		w.WantRows("threads", 1)
	}
}

func aCheckHasNoPullRequest(t *testing.T) (*apptest.App, func()) {
	app := apptest.New(t)
	app.As("bob").SetStatus(apptest.HeadSHA, "ci/test", "success")
	return afterAYear(app)
}

func aPullRequestIsPushedTo(t *testing.T) (*apptest.App, func()) {
	app := apptest.New(t)
	app.As("alice").OpenPull("Add rate limits").Edit(apptest.JSON{"head_sha": "b2c3d4e"})
	return afterAYear(app)
}

func aNoticeIsDismissed(t *testing.T) (*apptest.App, func()) {
	app, receiver, _ := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.Status(http.StatusGone))
	app.As("alice").OpenIssue("Crash")
	app.Settle()
	app.As("alice").Delete(apptest.Notifications + "/notices/1")
	return afterAYear(app)
}

func aMuteEnds(t *testing.T) (*apptest.App, func()) {
	app := apptest.New(t)
	app.As("bob").Mute("bots", 0, "1h")
	return afterAYear(app)
}

func aPushReachesOneOfTwoBrowsers(t *testing.T) (*apptest.App, func()) {
	service := pushtest.New(t)
	app, phone := apptest.New(t, apptest.PushService(service)), service.Browser()
	app.As("bob").AddBrowser(service.Browser())
	app.As("bob").AddBrowser(phone)
	phone.Answer(http.StatusServiceUnavailable)
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	return app, func() {
		phone.Answer(http.StatusCreated)
		app.AdvanceDays(366)
	}
}

func aDestinationIsRemoved(t *testing.T) (*apptest.App, func()) {
	service := chattest.New(t, model.Ntfy)
	app := apptest.New(t, apptest.ChatServices(service))
	destination := app.As("bob").AddDestination(model.Ntfy, service, nil)
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	app.WantChats(service, 1)
	app.As("bob").Delete(destination)
	return afterAYear(app)
}

func withWaitingSystemMail(t *testing.T) *apptest.App {
	app := apptest.New(t)
	app.SMTP.Fail(smtptest.Down)
	askForReset(app)
	return app
}

func systemMailLosesItsServer(t *testing.T) (*apptest.App, func()) {
	app := withWaitingSystemMail(t)
	app.SetEnv("SMTP_URL", "")
	app.Restart()
	return afterAYear(app)
}

func systemMailWaitsForItsServer(t *testing.T) (*apptest.App, func()) {
	app := withWaitingSystemMail(t)
	return app, func() {
		app.SMTP.Fail(smtptest.Healthy)
		app.Advance(time.Hour)
	}
}

func aWebhookIsDelivered(t *testing.T) (*apptest.App, func()) {
	app, _, _ := apptest.NewWithWebhook(t)
	app.As("alice").OpenIssue("Crash")
	return afterAYear(app)
}

func aForgeStopsAnswering(t *testing.T) (*apptest.App, func()) {
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Connect()
	w.Forge.Fail("/api/", forgetest.Unauthorized)
	return afterAYear(w.App)
}

func aChangeWaitsForASync(t *testing.T) (*apptest.App, func()) {
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Connect()
	w.Forge.Fail("/api/", forgetest.ServerError)
	w.Acme.Repo("fresh", true).OpenPull("alice", "Add rate limits", "")
	return w.App, func() {
		w.Forge.Mend()
		w.Advance(time.Hour)
	}
}

func anAppsWebhookIsMissed(t *testing.T) (*apptest.App, func()) {
	w := connectiontest.NewAppWorld(t)
	w.ConnectApp().FailDeliveries(http.StatusBadGateway)
	w.Repo.OpenIssue("alice", "Logins fail", "").Comment("bob", "Since when?").Comment("alice", "Today.")
	w.Advance(10 * time.Minute)
	return w.App, func() { w.AdvanceDays(4) }
}

// twice makes rows now, and ends the story by making them again a year later.
func twice(app *apptest.App, add func(round int)) (*apptest.App, func()) {
	add(1)
	return app, func() {
		app.AdvanceDays(366)
		add(2)
	}
}

func theInboundLogFillsTwice(t *testing.T) (*apptest.App, func()) {
	f := connectiontest.NewInbound(t, model.GitHub)
	return twice(f.App, func(int) {
		for range 200 {
			f.Send(f.Request("star"))
		}
	})
}

func twoThreadsAreDeleted(t *testing.T) (*apptest.App, func()) {
	f := connectiontest.NewInbound(t, model.GitHub)
	return twice(f.App, func(round int) {
		f.Send(f.Pull("opened", "alice", apptest.JSON{"number": round}), f.Pull("deleted", "alice"))
	})
}

func twoPayloadsAreDatedAhead(t *testing.T) (*apptest.App, func()) {
	f := connectiontest.NewInbound(t, model.GitHub)
	return twice(f.App, func(round int) {
		f.ForgeTime = f.Now().Add(24 * time.Hour)
		f.Send(f.Pull("opened", "alice", apptest.JSON{"number": round}))
	})
}

func twoResetsAreAskedFor(t *testing.T) (*apptest.App, func()) {
	app := apptest.New(t)
	return twice(app, func(int) { askForReset(app) })
}

func aLongRunOfTriageIsRepeated(t *testing.T) (*apptest.App, func()) {
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Crash").Assign("bob")
	return twice(app, func(int) {
		for range 100 {
			for _, action := range []string{"save", "unsave"} {
				app.As("bob").Triage(action, apptest.JSON{"thread_ids": []int64{issue.ID}})
			}
		}
	})
}

func aSecretIsRotated(t *testing.T) (*apptest.App, func()) {
	app, _, hook := apptest.NewWithWebhook(t)
	app.As("alice").Post(hook.API()+"/rotate", nil)
	return app, func() { app.Advance(48 * time.Hour) }
}
