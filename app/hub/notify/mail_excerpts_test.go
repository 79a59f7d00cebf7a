package notify_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

const mailAPI = apptest.Notifications + "/mail"

func TestMailQuotesAnExcerptOnlyToWhoeverAsked(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Get(mailAPI).Want(http.StatusOK, `{"excerpts":false}`)
	app.As("bob").Put(mailAPI, apptest.JSON{"excerpts": true}).Want(http.StatusOK, `{"excerpts":true}`)
	pull := app.As("alice").Open("pulls", apptest.JSON{"title": "Limits", "body": "Caps each token.", "head_sha": apptest.HeadSHA})
	pull.As("carol").RequestReview("bob")
	app.WantMail("bob", 1, "\n> alice: Caps each token.\n")

	app.Advance(app.Config.BatchQuiet)
	app.As("alice").OpenIssue("Payments").Comment("@bob @carol is `<b>1 & 2</b>` right?")
	mail := app.WantMail("bob", 2, "\n> @bob @carol is <b>1 & 2</b> right?\n")
	if !strings.Contains(mail.HTML, "is &lt;b&gt;1 &amp; 2&lt;/b&gt; right?</blockquote>") {
		t.Errorf("the HTML is %s", mail.HTML)
	}
	if mail := app.WantMail("carol", 1, "alice mentioned you"); strings.Contains(mail.Text+mail.HTML, "right?") {
		t.Errorf("carol's mail is %s", mail.Text)
	}
}

func TestMailExcerptsAreSetOnThePageAndRefuseBadInput(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	bob.TryForm("/settings/notifications/mail", "excerpts", "true").Want(http.StatusSeeOther)
	bob.Get("/settings/notifications").Want(http.StatusOK, `name="excerpts" value="true" checked`)
	for _, body := range []apptest.JSON{{}, {"excerpts": nil}, {"excerpts": "no"}, {"excerpts": false, "excerpt": false}} {
		app.As("bob").Try(http.MethodPut, mailAPI, body).Want(http.StatusUnprocessableEntity, "excerpt")
	}
	app.As("bob").Get(mailAPI).Want(http.StatusOK, `{"excerpts":true}`)
	bob.TryForm("/settings/notifications/mail").Want(http.StatusSeeOther)
	app.As("bob").Get(mailAPI).Want(http.StatusOK, `{"excerpts":false}`)
}

func TestHeldMailQuotesWhatIsKeptWhenItLeaves(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		meanwhile func(*connectiontest.Inbound)
		want      string
	}{
		"edited":  {func(f *connectiontest.Inbound) { f.Send(f.OnComment("edited", "alice", "@bob a badger", nil)) }, "    > @bob a badger\n"},
		"deleted": {func(f *connectiontest.Inbound) { f.Send(f.OnComment("deleted", "alice", "", nil)) }, "> First."},
		"erased": {func(f *connectiontest.Inbound) {
			f.Admin().Patch(connectiontest.API, apptest.JSON{"keep_excerpts": false})
		}, "alice mentioned you"},
		"unasked": {func(f *connectiontest.Inbound) { f.As("bob").Put(mailAPI, apptest.JSON{"excerpts": false}) }, "alice mentioned you"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := connectiontest.NewInbound(t, model.GitHub)
			f.As("bob").Put(mailAPI, apptest.JSON{"excerpts": true})
			f.As("bob").SetSchedule("mon-fri 12:00-18:00 UTC")
			f.Send(f.Ask("bob"), f.Comment("carol", "First."), f.Comment("alice", "@bob an aardvark"))
			c.meanwhile(f)
			f.AdvanceTo("12:00")
			if mail := f.WantMail("bob", 1, c.want); strings.Contains(mail.Text+mail.HTML, "aardvark") {
				t.Errorf("the mail is %s", mail.Text)
			}
		})
	}
}

func TestALargeDigestQuotesWhatIsAddressedFirstAndStops(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Put(mailAPI, apptest.JSON{"excerpts": true})
	app.As("bob").SetSchedule("mon-fri 12:00-18:00 UTC")
	app.As("bob").Watch()
	app.As("alice").OpenIssue("Oldest").Comment("@bob an aardvark")
	for i := range 22 {
		issue := app.As("alice").OpenIssue(fmt.Sprint("Issue ", i))
		for j := range 6 {
			issue.Comment(fmt.Sprint("Remark ", j))
		}
	}
	app.AdvanceTo("12:00")
	mail := app.WantMail("bob", 1, "> @bob an aardvark", "> Remark 5")
	if text, html := strings.Count(mail.Text, "    > "), strings.Count(mail.HTML, "<blockquote"); text != 100 || html != 100 || strings.Contains(mail.Text, "Remark 0") {
		t.Errorf("the text has %d quotations and the HTML %d:\n%s", text, html, mail.Text)
	}
}

func TestPushAndWebhooksNeverHaveAnExcerpt(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app, _, browser := newWithPush(t, apptest.Receivers(receiver))
	app.As("bob").Put(mailAPI, apptest.JSON{"excerpts": true})
	app.As("alice").Post("/api/orgs/acme/repos", apptest.JSON{"name": "open", "private": false})
	alice := app.As("alice").In("acme/open")
	formats := []model.Format{model.FormatJSON, model.FormatForm, model.FormatSlack, model.FormatDiscord}
	for _, format := range formats {
		alice.AddWebhook(receiver.URL+"/"+string(format), apptest.JSON{"content_type": format})
	}
	alice.Open("issues", apptest.JSON{"title": "Crash", "body": "An aardvark"}).Comment("@bob an aardvark")

	app.WantMail("bob", 1, "aardvark")
	if push := app.WantPushes(browser, 1)[0].Text(); !strings.Contains(push, "Crash") || strings.Contains(push, "aardvark") {
		t.Errorf("the push is %s", push)
	}
	requests := receiver.Requests()
	if len(requests) != 3*len(formats) { // the ping, the opening and the comment
		t.Errorf("the receiver has %d requests", len(requests))
	}
	for _, request := range requests {
		if strings.Contains(string(request.Body), "aardvark") {
			t.Errorf("a webhook has %s", request.Body)
		}
	}
}
