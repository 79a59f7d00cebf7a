package ops_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/smtptest"
)

func TestStatusAndMetricsShowABacklogAndItsEnd(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	hook := app.As("alice").AddWebhook(receiver.URL, apptest.JSON{"events": []string{"thread:assigned"}})
	app.Settle()
	app.SMTP.Fail(smtptest.Down)
	receiver.Answer(hooktest.Status(http.StatusBadGateway))
	app.As("carol").Put("/api/user/notifications/dnd", apptest.JSON{"until": "3d"})
	for range 12 {
		app.As("alice").OpenIssue("Flaky test").Assign("bob")
	}
	app.As("alice").OpenIssue("Slow test").Assign("carol")
	app.Advance(10 * time.Minute)

	app.Admin().Get("/metrics").Want(http.StatusOK,
		`belfry_deliveries_queued{channel="email"} 12`+"\n", `belfry_deliveries_planned{channel="email"} 1`+"\n",
		`belfry_oldest_queued_seconds{channel="email"} 600`+"\n", `belfry_channel_down{channel="email"} 1`,
		`belfry_deliveries_queued{channel="webhook"} 13`+"\n", `belfry_oldest_queued_seconds{channel="webhook"} 600`+"\n",
		"belfry_webhooks_probed 1", "belfry_runner_up 1", "go_goroutines").WantNot("belfry_database_size_bytes 0")
	app.SignIn("root").Get("/admin/status").Want(http.StatusOK, "Mail has been down since", hook.Page(), "There is no replica")

	app.SMTP.Fail(smtptest.Healthy)
	app.SMTP.Answer("bob@example.com", 550)
	receiver.Answer(hooktest.Status(http.StatusOK))
	app.Advance(time.Hour)
	app.Admin().Get("/metrics").Want(http.StatusOK,
		`belfry_deliveries_queued{channel="email"} 0`, `belfry_deliveries_failed_24h{channel="email"} 12`+"\n",
		`belfry_oldest_queued_seconds{channel="email"} 0`, `belfry_deliveries_sent_24h{channel="webhook"} 14`+"\n", "belfry_webhooks_probed 0")
	app.SignIn("root").Get("/admin/status").WantNot("has been down", "Behind", hook.Page())
}

func TestMetricsTakeOnlyAnAdministratorsToken(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Stranger().Try(http.MethodGet, "/metrics", nil).Want(http.StatusUnauthorized)
	app.SignIn("root").Try(http.MethodGet, "/metrics", nil).Want(http.StatusUnauthorized)
	app.SignIn("root").With("Authorization", "Bearer wrong").Try(http.MethodGet, "/metrics", nil).Want(http.StatusUnauthorized)
	app.As("alice").Try(http.MethodGet, "/metrics", nil).Want(http.StatusNotFound)
}

func TestStatusNamesAFailingWebhookBeforeItsBreakerOpens(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	receiver.Answer(hooktest.Status(http.StatusBadGateway))
	app := apptest.New(t, apptest.Receivers(receiver))
	hook := app.As("alice").AddWebhook(receiver.URL)
	hook.WantState("failing")
	app.SignIn("root").Get("/admin/status").Want(http.StatusOK, hook.Page(), "one delivery at a time: 0")
}

var statusTag = regexp.MustCompile(`(?s)id="status-(\w+)".*?class="tag[^>]*>([^<]+)`)

func wantTag(app *apptest.App, channel, want string) {
	app.T.Helper()
	app.Settle()
	got := map[string]string{}
	for _, match := range statusTag.FindAllStringSubmatch(app.SignIn("root").Get("/admin/status").Body, -1) {
		got[match[1]] = strings.TrimSpace(match[2])
	}
	if got[channel] != want {
		app.T.Errorf("the status of %s is %q, want %q", channel, got[channel], want)
	}
}

func TestARestartKeepsTheAgeOfABacklogAndOfAnOutage(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.SMTP.Fail(smtptest.Down)
	app.As("alice").OpenIssue("Flaky test").Assign("bob")
	app.Advance(5 * time.Minute)
	app.Restart()
	app.Advance(time.Minute)
	app.Admin().Get("/metrics").Want(http.StatusOK, `belfry_oldest_queued_seconds{channel="email"} 360`+"\n", `belfry_channel_failing{channel="email"} 1`)
	app.SignIn("root").Get("/admin/status").Want(http.StatusOK, "Mail has been down since 10:00")
}

func TestAWaitingInvitationIsQueued(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.SMTP.Fail(smtptest.Down)
	app.SignIn("root").Post("/admin/people", url.Values{"login": {"erin"}, "email": {"erin@example.com"}, "mail": {"true"}})
	app.Advance(2 * time.Minute)
	app.Admin().Get("/metrics").Want(http.StatusOK,
		`belfry_deliveries_queued{channel="email"} 1`+"\n", `belfry_oldest_queued_seconds{channel="email"} 120`+"\n")

	app.SMTP.Fail(smtptest.Healthy)
	app.SMTP.Answer("erin@example.com", 550)
	app.SMTP.Answer("root@example.com", 550)
	app.Advance(time.Hour)
	wantTag(app, "email", "Failing")
}

func TestMailIsNotWorkingWhileItsServerRefusesEveryMail(t *testing.T) {
	t.Parallel()
	for _, code := range []int{451, 550} {
		app := apptest.New(t)
		wantTag(app, "email", "Working")
		app.SMTP.Answer("bob@example.com", code)
		app.As("alice").OpenIssue("Flaky test").Assign("bob")
		wantTag(app, "email", "Some fail")
		for range 2 {
			app.As("alice").OpenIssue("Flaky test").Assign("bob")
			app.Settle()
		}
		app.Restart()
		wantTag(app, "email", "Failing")
		app.SignIn("root").Get("/admin/status").Want(http.StatusOK, "Mail has failed 3 times in a row", fmt.Sprintf("(%d)", code))
		app.As("alice").OpenIssue("Slow test").Assign("carol")
		wantTag(app, "email", "Working")
	}
}

func TestWebhooksAreNotWorkingWhileEveryOneFails(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	wantTag(app, "webhook", "Not set up")
	sound := app.As("alice").AddWebhook(receiver.URL)
	wantTag(app, "webhook", "Working")
	receiver.AnswerAt("/broken", hooktest.Status(http.StatusBadGateway))
	app.As("alice").AddWebhook(receiver.URL + "/broken")
	wantTag(app, "webhook", "Some fail")
	app.As("alice").Delete(sound.API())
	wantTag(app, "webhook", "Failing")
	for range 10 {
		app.As("alice").OpenIssue("Flaky test")
	}
	wantTag(app, "webhook", "Down")
	app.Admin().Get("/metrics").Want(http.StatusOK, `belfry_channel_failing{channel="webhook"} 1`)
}
