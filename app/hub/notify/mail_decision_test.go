package notify_test

import (
	"testing"

	"belfry/app/apptest"
)

// acmeAPI gives the ids of the sample repository and its organization.
func acmeAPI(app *apptest.App) (repo, org int64) {
	app.Must(app.SQL().QueryRow("SELECT id, org_id FROM repos WHERE slug = 'acme/api'").Scan(&repo, &org))
	return repo, org
}

// A request waits in a batch while two conditions come to apply to it. When
// the batch closes, the log must give the earlier of the two.
func TestDecisionIsMadeAtTheMomentOfSending(t *testing.T) {
	t.Parallel()
	type change = func(*apptest.App, apptest.Thread)
	table := []struct {
		status, detail string
		apply          change
	}{
		{"skipped", "Mail is not configured", func(app *apptest.App, _ apptest.Thread) { app.SetEnv("SMTP_URL", ""); app.Restart() }},
		{"skipped", "You unsubscribed", func(app *apptest.App, pull apptest.Thread) { app.As("bob").Delete(pull.SubscriptionAPI()) }},
		{"skipped", "You muted the organization acme", func(app *apptest.App, _ apptest.Thread) {
			_, org := acmeAPI(app)
			app.As("bob").Mute("organization", org, "")
		}},
		{"skipped", "You muted the repository acme/api until Tue 18:00", func(app *apptest.App, _ apptest.Thread) {
			repo, _ := acmeAPI(app)
			app.As("bob").Mute("repository", repo, "8h")
		}},
		{"skipped", "You muted this thread", func(app *apptest.App, pull apptest.Thread) { app.As("bob").Mute("thread", pull.ID, "") }},
		{"skipped", "You turned mail off for review requests", func(app *apptest.App, _ apptest.Thread) { app.As("bob").Prefer("review:requested", "email", "off") }},
		{"skipped", "You had already read it", func(app *apptest.App, pull apptest.Thread) {
			app.As("bob").Post(apptest.Notifications+"/read", apptest.JSON{"thread_ids": []int64{pull.ID}})
		}},
		{"skipped", "The review request was withdrawn", func(_ *apptest.App, pull apptest.Thread) { pull.WithdrawRequest("bob") }},
		{"held", "since do not disturb is on", func(app *apptest.App, _ apptest.Thread) {
			app.As("bob").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1h"})
		}},
		{"held", "Held until Tue 14:00, when your hours begin", func(app *apptest.App, _ apptest.Thread) { app.As("bob").SetSchedule("mon-fri 14:00-18:00 UTC") }},
		{"sent", "Sent after waiting for the thread to go quiet", func(*apptest.App, apptest.Thread) {}},
	}
	for i, first := range table {
		for _, second := range table[min(i+1, len(table)-1):] {
			t.Run(first.detail+" before "+second.detail, func(t *testing.T) {
				t.Parallel()
				app := apptest.New(t)
				app.As("bob").Prefer("review:requested", "email", "digest")
				pull := app.As("alice").OpenPull("Limits").RequestReview("bob")
				app.WantDelivery("bob", "email", "pending", "Waits")
				second.apply(app, pull)
				first.apply(app, pull)
				app.Advance(quietPeriod)
				app.WantDelivery("bob", "email", first.status, first.detail)
				if first.status == "skipped" {
					app.AdvanceTo("14:00") // when every hold has ended
					app.WantDelivery("bob", "email", first.status, first.detail)
				}
				if mails := len(app.SMTP.All()); (mails == 1) != (first.status == "sent") {
					t.Errorf("%d mails", mails)
				}
			})
		}
	}
}

func TestRequestThatIsOverByMorningIsNotMailed(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	for _, login := range []string{"bob", "carol"} {
		app.As("alice").Put("/api/orgs/acme/teams/api/members/"+login, nil)
	}
	for _, event := range []string{"pr:merged", "pr:closed", "review:submitted"} {
		app.As("bob").Prefer(event, "email", "off")
	}
	alice := app.As("alice")
	want := map[int64]string{
		alice.OpenPull("One").RequestReview("bob").WithdrawRequest("bob").ID:             "The review request was withdrawn",
		alice.OpenPull("Two").RequestReview("bob").Merge().ID:                            "The pull request was merged in the meantime",
		alice.OpenPull("Three").RequestReview("bob").Close().ID:                          "The pull request was closed in the meantime",
		alice.OpenPull("Four").RequestTeamReview("api").As("carol").Review("APPROVE").ID: "The review request was already answered",
	}
	app.AdvanceTo("09:00")
	app.WantMails("bob", 0)
	for _, d := range app.Deliveries("bob") {
		if d.Event == "review:requested" && d.Status == "skipped" && d.Detail == want[d.ThreadID] {
			delete(want, d.ThreadID)
		}
	}
	if len(want) > 0 {
		t.Errorf("the log lacks %v", want)
	}
}

func TestDeletedAccountKeepsItsLogAndGetsNothingMore(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.WantMails("bob", 1)
	pull.Comment("Still waiting")
	app.Admin().Delete("/api/admin/users/bob")
	app.Advance(quietPeriod)

	app.WantMails("bob", 1)
	if app.Rows("deliveries WHERE user_id IS NULL AND status = 'sent' AND address = 'bob@example.com'") != 1 ||
		app.Rows("deliveries WHERE user_id IS NULL AND status = 'skipped' AND cause = 'account_gone'") != 1 {
		t.Error("the log is not as it was left")
	}
}
