package notify_test

import (
	"net/http"
	"net/url"
	"testing"

	"belfry/app/apptest"
)

// mailedRequest has alice ask bob for a review, and gives the unsubscribe link of his mail.
func mailedRequest(app *apptest.App) (pull apptest.Thread, link string) {
	pull = app.As("alice").OpenPull("Limits").RequestReview("bob")
	return pull, app.WantMail("bob", 1).Link("/unsubscribe/")
}

func TestOpeningTheUnsubscribeLinkChangesNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull, link := mailedRequest(app)
	for range 2 {
		app.Stranger().Get(link).Want(http.StatusOK, "Unsubscribe from this thread?", "Limits")
		app.Stranger().Do(http.MethodHead, link, nil)
	}
	pull.Comment("Still there, @bob?")
	app.WantMails("bob", 2)
}

func TestOneClickUnsubscribesFromOneThread(t *testing.T) {
	t.Parallel()
	for contentType, body := range map[string]string{
		"application/x-www-form-urlencoded": "List-Unsubscribe=One-Click",
		"multipart/form-data; boundary=b":   "--b\r\nContent-Disposition: form-data; name=\"List-Unsubscribe\"\r\n\r\nOne-Click\r\n--b--\r\n",
	} {
		app := apptest.New(t)
		pull, link := mailedRequest(app)
		provider := app.Stranger().With("Origin", "https://mail.example").With("Sec-Fetch-Site", "cross-site").With("Content-Type", contentType)
		provider.Post(link, body).Want(http.StatusOK, "You are unsubscribed")

		pull.As("bob").Comment("My own comment does not undo it").As("alice").Comment("Chatter").Comment("Yours, @bob")
		app.WantLine("bob", "alice mentioned you in #1: Limits", "mentioned", 2)
		app.WantDelivery("bob", "email", "skipped", "You unsubscribed")
		app.As("alice").OpenPull("Another").RequestReview("bob")
		app.Advance(quietPeriod)
		app.WantMail("bob", 2, "Another")
	}
}

func TestUnsubscribingCanBeUndone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull, link := mailedRequest(app)
	app.Stranger().Post(link, nil).Want(http.StatusOK, "Undo")
	app.Stranger().Post(link, url.Values{"undo": {"true"}}).Want(http.StatusOK, "You are subscribed again")
	pull.Comment("Welcome back")
	app.Advance(quietPeriod)
	app.WantMails("bob", 2)
}

func TestUnsubscribeLinkWithOneCharacterChangedIsNotFound(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	_, link := mailedRequest(app)
	for i := len(app.URL + "/unsubscribe/"); i < len(link); i++ {
		other := "2"
		if link[i] == '2' {
			other = "4"
		}
		app.Stranger().Try(http.MethodPost, link[:i]+other+link[i+1:], nil).Want(http.StatusNotFound)
	}
	if app.Rows("unsubscribes") != 0 {
		t.Error("someone was unsubscribed")
	}
}

func TestUnsubscribePageTellsNothingOnceAccessIsLost(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull, link := mailedRequest(app)
	app.As("alice").Delete("/api/repos/acme/api/collaborators/bob")
	pull.Edit(apptest.JSON{"title": "A new secret"})
	app.Stranger().Get(link).WantNot("secret", "acme")
	app.As("bob").Try(http.MethodPut, pull.SubscriptionAPI(), nil).Want(http.StatusNotFound)
}

// Links stay in mailboxes for ever, so this one must work in every version.
func TestAnUnsubscribeLinkKeepsItsFormat(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull, _ := mailedRequest(app)
	app.Stranger().Post("/unsubscribe/3-1-uSMi9PfQ2JpDChVH7RC4THuG", url.Values{"List-Unsubscribe": {"One-Click"}})
	pull.Comment("Still there, @bob?")
	app.WantDelivery("bob", "email", "skipped", "You unsubscribed")
}
