package web_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"belfry/app/apptest"
)

func TestAFormPostedTwiceActsOnceAndAnswersAlike(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	const tokens, secret = apptest.AccountPage + "/tokens", `<code>([^<]+)</code>`
	create := func(once string) string {
		return bob.TryForm(tokens, "name", "Nightly", "once", once).Find(`(?s)id="new-token".*?` + secret)
	}
	count := func() int { return strings.Count(bob.Get(apptest.AccountPage).Body, "/revoke") }
	before := count()

	var both [2]string
	var posts sync.WaitGroup
	for i := range both {
		posts.Go(func() { both[i] = create("a") })
	}
	posts.Wait()
	if both[0] != both[1] || count() != before+1 {
		t.Fatalf("two posts of one form gave %q and %d tokens", both, count()-before)
	}

	if create("b") == both[0] {
		t.Error("a form that was drawn anew got the old answer")
	}
	app.SignIn("carol").TryForm(tokens, "name", "Nightly", "once", "a").Want(http.StatusOK).WantNot(both[0])
	app.Advance(time.Hour)
	if create("a") == both[0] {
		t.Error("the answer is kept for more than an hour")
	}
}

func TestARefusedFormCanBePostedAgain(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue, alice := app.As("alice").OpenIssue("Crash"), app.SignIn("alice")
	assign := func() apptest.Response {
		return alice.TryForm(issue.URL+"/assignees", "assignees", "dave", "once", "a")
	}

	assign().Want(http.StatusUnprocessableEntity)
	app.AddUser("dave")
	app.As("alice").Put("/api/repos/acme/api/collaborators/dave", apptest.JSON{"permission": "read"})
	assign().Want(http.StatusSeeOther)
}
