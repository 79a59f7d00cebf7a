package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"belfry/app/apptest"
)

func (m maker) addCredentials() {
	newToken := func(login string) string {
		page := m.SignIn(login).Post("/settings/account/tokens", url.Values{"name": {"sample"}})
		return page.Find(`<code>(belfry_\S+)</code>`)
	}
	m.known.AdminToken, m.known.BobsToken = newToken("root"), newToken("bob")
	signedIn := m.Stranger().Post("/login", url.Values{"login": {"bob"}, "password": {apptest.Password}})
	m.known.BobsCookie, _, _ = strings.Cut(signedIn.Header.Get("Set-Cookie"), ";")
	m.known.IdempotentID = openIssueUnderKey(m.App, "Opened once").ID()
}

func (m maker) addLinks() {
	invited := m.Admin().Post("/api/admin/users", JSON{"login": "frank", "email": "frank@example.com"})
	m.known.PasswordPath = invited.Find(`(/password/[\w-]+)`)

	m.SignIn("carol").Post("/settings/account/email", url.Values{"email": {"caroline@example.com"}, "current_password": {apptest.Password}})
	m.known.ConfirmPath = apptest.Find(m.T, m.WantMail("caroline", 1).Text, `(/confirm/[\w-]+)`)

	issue := m.As("alice").OpenIssue("Too noisy").Assign("bob")
	m.known.Unsubscribe = link{Path: apptest.Find(m.T, m.WantMail("bob", 1).Text, `(/unsubscribe/[\w-]+)`), ThreadID: issue.ID}
	m.As("carol").Delete(subscriptionAPI(issue.ID))
}

func openIssueUnderKey(app *apptest.App, title string) apptest.Response {
	return app.As("alice").With("Idempotency-Key", "sample-key").Try(http.MethodPost, "/api/repos/acme/api/issues", JSON{"title": title})
}

func subscriptionAPI(thread int64) string {
	return fmt.Sprintf("%s/threads/%d/subscription", apptest.Notifications, thread)
}

func checkCredentials(u upgraded) {
	u.SignIn("bob").Get("/settings/account").Want(http.StatusOK, "bob@example.com")
	u.Stranger().With("Cookie", u.known.BobsCookie).Get("/settings/account").Want(http.StatusOK, "bob@example.com")
	bob := u.Stranger().With("Authorization", "Bearer "+u.known.BobsToken)
	bob.Get("/api/user").Want(http.StatusOK, `"login":"bob"`)
	u.Admin().Get("/api/user").Want(http.StatusOK, `"login":"root"`)
}

func checkLinks(u upgraded) {
	u.Stranger().Post(u.known.PasswordPath, url.Values{"password": {apptest.Password}})
	u.SignIn("frank")

	u.Stranger().Post(u.known.ConfirmPath, nil)
	u.As("carol").Get("/api/user").Want(http.StatusOK, "caroline@example.com")

	subscription := subscriptionAPI(u.known.Unsubscribe.ThreadID)
	u.As("carol").Get(subscription).Want(http.StatusOK, `"unsubscribed":true`)
	u.As("bob").Get(subscription).Want(http.StatusOK, `"unsubscribed":false`)
	u.Stranger().Post(u.known.Unsubscribe.Path, nil).Want(http.StatusOK, "Too noisy")
	u.As("bob").Get(subscription).Want(http.StatusOK, `"unsubscribed":true`)
}

func checkIdempotencyKey(u upgraded) {
	if id := openIssueUnderKey(u.App, "Opened once").Want(http.StatusCreated, "Opened once").ID(); id != u.known.IdempotentID {
		u.T.Errorf("the repeat gave issue %d, want %d", id, u.known.IdempotentID)
	}
	openIssueUnderKey(u.App, "Another request").Want(http.StatusUnprocessableEntity, "Idempotency-Key")
}
