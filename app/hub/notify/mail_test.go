package notify_test

import (
	"html"
	"regexp"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
)

const (
	officeHours = "mon-fri 09:00-18:00 Europe/Berlin"
	quietPeriod = 5 * time.Minute
)

// atNight is a Belfry at three on a Tuesday morning, where bob keeps office hours.
func atNight(t *testing.T) *apptest.App {
	t.Helper()
	app := apptest.New(t, apptest.At("2026-03-03 03:00 Europe/Berlin"))
	app.As("bob").SetSchedule(officeHours)
	return app
}

// watchedIssue is alice's issue in a repository that bob watches, with no mail about its opening.
func watchedIssue(app *apptest.App) apptest.Thread {
	issue := app.As("alice").OpenIssue("Slow start")
	app.As("bob").Watch()
	return issue
}

func TestLinksInAMailStayApartWithoutStyles(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	body := app.WantMail("bob", 1).HTML
	if text := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(body, "")); !regexp.MustCompile(`Unsubscribe[a-z ]*\x{2003}`).MatchString(text) {
		t.Errorf("the links run together:\n%s", text)
	}
}

func TestReviewRequestIsMailedAtOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Open("pulls", apptest.JSON{"title": "Add rate limits", "body": "the description", "head_sha": apptest.HeadSHA}).RequestReview("bob")

	mail := app.WantMail("bob", 1, "alice asked you to review #1: Add rate limits", "your review was requested", app.URL+"/acme/api/pull/1")
	if mail.Subject != "[acme/api] Add rate limits (#1)" || !strings.Contains(mail.HTML, `href="`+app.URL+`/acme/api/pull/1"`) || strings.Contains(mail.Text+mail.HTML, "the description") {
		t.Errorf("got\n%s", mail.Raw)
	}
	for name, want := range map[string]string{
		"List-Id": "<api.acme.example.com>", "Auto-Submitted": "auto-generated", "X-Belfry-Reason": "review_requested",
		"List-Unsubscribe": "<" + mail.Link("/unsubscribe/") + ">", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
	} {
		if got := mail.Header.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	app.WantDelivery("bob", "email", "sent", "Sent at once")
	app.WantMails("alice", 0)
}

func TestEveryEventIsMailed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, mails := app.As("alice"), 0
	app.As("bob").Watch()
	arrives := func(sentence string) {
		t.Helper()
		app.Advance(quietPeriod)
		mails++
		app.WantMail("bob", mails, sentence)
	}
	pull := alice.OpenPull("Limits")
	arrives("alice opened pull request #1: Limits")
	pull.RequestReview("bob")
	arrives("alice asked you to review #1: Limits")
	pull.As("carol").Review("APPROVE")
	arrives("carol approved #1: Limits")
	pull.Merge()
	arrives("alice merged #1: Limits")
	issue := alice.OpenIssue("Slow")
	arrives("alice opened issue #2: Slow")
	issue.Assign("bob")
	arrives("alice assigned you #2: Slow")
	issue.Comment("Any news?")
	arrives("alice commented on #2: Slow")
	issue.Close()
	arrives("alice closed issue #2: Slow")
	alice.Post(alice.RepoAPI()+"/releases", apptest.JSON{"tag_name": "v1.2.0", "name": "Spring"})
	arrives("alice published v1.2.0: Spring")
	own := app.As("bob").OpenPull("Mine")
	alice.SetStatus(apptest.HeadSHA, "ci/test", "failure")
	arrives("ci/test failed on #3: Mine")
	own.As("alice").Close()
	arrives("alice closed #3 without merging: Mine")
}

func TestMailsOfOneThreadGroupTogether(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.Settle()
	pull.Comment("one").Comment("two")
	app.Advance(quietPeriod)
	app.As("alice").OpenPull("Limits").RequestReview("bob")

	mails := app.WantMails("bob", 3)
	first, digest, other := mails[0].Header, mails[1].Header, mails[2].Header
	if first.Get("Message-ID") == digest.Get("Message-ID") || mails[0].Subject != mails[1].Subject ||
		first.Get("References") != digest.Get("In-Reply-To") || first.Get("References") == other.Get("References") {
		t.Errorf("got\n%v\n%v\n%v", first, digest, other)
	}
}

func TestTitlesStayTextInMail(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for i, title := range []string{`修复 🔥 "naïve" <b>`, strings.Repeat("x", 1000), "Fix\r\nBcc: x@example.com"} {
		app.As("alice").OpenPull(title).RequestReview("bob")
		title = strings.ReplaceAll(title, "\r\n", " ")
		mail := app.WantMail("bob", i+1, title)
		if !strings.Contains(mail.Subject, title) || !strings.Contains(mail.HTML, html.EscapeString(title)) || strings.Contains(mail.HTML, "<b>") {
			t.Errorf("%q arrived as\n%s", title, mail.Raw)
		}
	}
	if got := len(app.SMTP.All()); got != 3 {
		t.Errorf("%d mails in all", got)
	}
}

func TestAllThatWasHeldLeavesAsOneMail(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	issue := watchedIssue(app).Comment("At night")
	app.As("carol").OpenPull("Limits").RequestReview("bob")
	app.AdvanceTo("08:59")
	issue.Comment("Just before nine")
	app.AdvanceTo("09:00")

	mail := app.WantMail("bob", 1, "Tue 03:00  carol asked you to review #2: Limits", "Tue 08:59  alice commented on #1")
	links := regexp.MustCompile(`/unsubscribe/\S+`).FindAllString(mail.Text, -1)
	if mail.Subject != "4 updates in 2 threads, with 1 review request" || len(links) != 2 || links[0] == links[1] ||
		strings.Index(mail.Text, "Limits") > strings.Index(mail.Text, "Slow start") || mail.Header.Get("List-Unsubscribe") != "" {
		t.Errorf("got\n%s", mail.Raw)
	}
	app.Advance(time.Hour)
	app.WantMails("bob", 1)
}

func TestMondayOpensOnTimeAfterTheClocksChange(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-27 18:00 Europe/Berlin"))
	app.As("bob").SetSchedule(officeHours)
	app.As("alice").OpenPull("Limits").RequestReview("bob")

	if due := app.WantDelivery("bob", "email", "held", "Held until Mon 09:00").DueAt; due.Format(time.RFC3339) != "2026-03-30T07:00:00Z" {
		t.Errorf("due at %v", due)
	}
	app.AdvanceTo("2026-03-30 08:59")
	app.WantMails("bob", 0)
	app.AdvanceTo("09:00")
	app.WantMails("bob", 1)
}

func TestMailTakesAlongWhatWaitsForItsThread(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Watch()
	app.As("alice").OpenIssue("Another thread")
	app.As("alice").OpenPull("Limits").Comment("Nearly there").RequestReview("bob")

	mail := app.WantMail("bob", 1, "3 updates, with 1 review request", "opened pull request #2", "commented on #2", "asked you to review #2")
	if strings.Index(mail.HTML, "asked you") > strings.Index(mail.HTML, "opened pull request") {
		t.Errorf("the preview does not lead with the request:\n%s", mail.HTML)
	}
	app.Advance(quietPeriod)
	app.WantMail("bob", 2, "alice opened issue #1")
}

func TestAskedDirectlyAndThroughATeamIsOneMail(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	app.As("alice").Put("/api/orgs/acme/teams/api/members/bob", nil)
	app.As("alice").OpenPull("Limits").RequestTeamReview("api").RequestReview("bob")
	app.AdvanceTo("09:00")
	if mail := app.WantMail("bob", 1, "alice asked you to review #1"); strings.Contains(mail.Text, "your team") {
		t.Errorf("got\n%s", mail.Text)
	}
}

func TestWithoutAMailServerTheLogSaysSo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoMail())
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.WantDelivery("bob", "email", "skipped", "Mail is not configured")
	if log := app.Deliveries("bob"); len(log) != 1 {
		t.Errorf("someone without a browser has the rows %+v", log)
	}
}
