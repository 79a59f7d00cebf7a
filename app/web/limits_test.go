package web_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/pushtest"
	"belfry/app/model"
)

// The figures are written out, so that changing a constant fails a test. The limit on sign-ins is in sign_in_test.go.

func limitPadded(json string, size int) string { return json + strings.Repeat(" ", size-len(json)) }

// limitRaw sends the head of a request and what there is of its body, and reads the answer without sending more.
func limitRaw(app *apptest.App, method, path, header, body string) (status int, text string) {
	app.T.Helper()
	conn, err := net.Dial("tcp", app.Config.Addr)
	app.Must(err)
	defer conn.Close()
	app.Must(conn.SetDeadline(time.Now().Add(30 * time.Second)))
	_, err = fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: belfry\r\n%s\r\n\r\n%s", method, path, header, body)
	app.Must(err)
	answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
	app.Must(err)
	defer answer.Body.Close()
	content, err := io.ReadAll(answer.Body)
	app.Must(err)
	return answer.StatusCode, string(content)
}

func TestEveryRouteRefusesAnOversizedRequestBeforeReadingIt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Empty())
	for _, route := range servedRoutes(app) {
		method, path, _ := strings.Cut(route, " ")
		megabytes := 1
		if path == "/hooks/:name" {
			megabytes = 25
		} else if method == http.MethodGet {
			continue
		}
		status, text := limitRaw(app, method, strings.ReplaceAll(path, ":", ""), fmt.Sprint("Content-Length: ", megabytes<<20+1), "")
		if status != http.StatusRequestEntityTooLarge || !strings.Contains(text, fmt.Sprintf("limit of %d MB", megabytes)) {
			t.Errorf("%s: got %d %.200s", route, status, mainOf(text))
		}
	}
}

func TestARequestOfUnknownLengthIsRefusedAtTheLimit(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": "gitea", "url": "https://forge.example"})
	for path, megabytes := range map[string]int{"/login": 1, "/hooks/corp": 25} {
		size := megabytes<<20 + 1
		status, text := limitRaw(app, http.MethodPost, path, "Transfer-Encoding: chunked\r\nContent-Type: application/x-www-form-urlencoded",
			fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", size, strings.Repeat("x", size)))
		if status != http.StatusRequestEntityTooLarge || !strings.Contains(text, fmt.Sprintf("limit of %d MB", megabytes)) {
			t.Errorf("%s: got %d %.200s", path, status, mainOf(text))
		}
	}
}

func TestARequestOfExactlyTheLimitIsTaken(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Post("/api/repos/acme/api/issues", limitPadded(`{"title": "Large", "assignees": ["bob"]}`, 1<<20))
	app.WantInbox("bob", "alice assigned you #1: Large")

	app.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": "gitea", "url": "https://forge.example", "secret": forgetest.Secret})
	header, body := forgetest.Request{Kind: model.Gitea, Event: "wiki", Payload: limitPadded("{}", 25<<20)}.Signed()
	forge := app.Stranger()
	for name := range header {
		forge = forge.With(name, header.Get(name))
	}
	forge.Post("/hooks/corp", body).Want(http.StatusOK, "ignored")
}

func TestTitlesAndCommentsAreLimitedInCharacters(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, browser := app.As("alice"), app.SignIn("alice")
	alice.OpenPull("Add rate limits")
	const api = "/api/repos/acme/api"
	for _, c := range []struct {
		client              apptest.Client
		method, path, field string
		limit               int
	}{
		{alice, http.MethodPost, api + "/issues", "title", 1024},
		{alice, http.MethodPost, api + "/pulls", "title", 1024},
		{alice, http.MethodPatch, api + "/pulls/1", "title", 1024},
		{alice, http.MethodPost, api + "/releases", "name", 1024},
		{browser, http.MethodPost, "/acme/api/issues", "title", 1024},
		{alice, http.MethodPost, api + "/issues", "body", 262144},
		{alice, http.MethodPatch, api + "/pulls/1", "body", 262144},
		{alice, http.MethodPost, api + "/issues/1/comments", "body", 262144},
		{alice, http.MethodPost, api + "/pulls/1/reviews", "body", 262144},
		{browser, http.MethodPost, "/acme/api/pull/1/comments", "body", 262144},
	} {
		send := func(length int) apptest.Response {
			text := strings.Repeat("é", 1000) + strings.Repeat("x", length-1000)
			if !strings.HasPrefix(c.path, api) {
				return c.client.Try(c.method, c.path, url.Values{c.field: {text}})
			}
			body := apptest.JSON{"title": "A title", "event": "COMMENT", "tag_name": "v1"}
			body[c.field] = text
			return c.client.Try(c.method, c.path, body)
		}
		send(c.limit+1).Want(http.StatusUnprocessableEntity, fmt.Sprintf("%d characters; the limit is %d", c.limit+1, c.limit))
		if answer := send(c.limit); answer.Status >= http.StatusBadRequest {
			t.Errorf("%s %s with a %s at the limit: %d", c.method, c.path, c.field, answer.Status)
		}
	}
}

func TestAForgesLongerTitleIsCut(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Repo.Grant(forgetest.Member, "bob")
	w.Connect("bob")
	w.Repo.OpenPull("alice", strings.Repeat("é", 1024), "").Ask("alice", "bob")
	w.Repo.OpenPull("alice", strings.Repeat("é", 1025), "").Ask("alice", "bob")
	w.Settle()
	w.WantInbox("bob", "alice asked you to review #2: "+strings.Repeat("é", 1023)+"…", "alice asked you to review #1: "+strings.Repeat("é", 1024))
}

func TestTheFirstFiftyNamesCount(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	var names strings.Builder
	for i := range 49 {
		fmt.Fprintf(&names, "@someone%d ", i)
	}
	app.As("alice").OpenIssue("Crowded").Comment(names.String() + "@bob @carol")
	app.WantInbox("bob", "alice mentioned you in #1: Crowded")
	app.WantInbox("carol")
}

func TestAnOwnerHasAHundredWebhooksAndAPersonTwentyBrowsers(t *testing.T) {
	t.Parallel()
	receiver, service := hooktest.New(t), pushtest.New(t)
	alice := apptest.New(t, apptest.Receivers(receiver), apptest.PushService(service)).As("alice")
	webhook := func() any { return apptest.JSON{"url": receiver.URL, "active": false} }
	for _, c := range []struct {
		path  string
		body  func() any
		limit int
		says  string
	}{
		{"/api/repos/acme/api/hooks", webhook, 100, "limit of 100 webhooks"},
		{"/api/orgs/acme/hooks", webhook, 100, "limit of 100 webhooks"},
		{"/api/user/push-subscriptions", func() any { return service.Browser() }, 20, "20 browsers, which is the limit"},
	} {
		for range c.limit {
			alice.Post(c.path, c.body())
		}
		alice.Try(http.MethodPost, c.path, c.body()).Want(http.StatusUnprocessableEntity, c.says)
	}
}

func TestEightKiBOfAReplyAreKeptAndTheRestIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	receiver.Answer(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, strings.Repeat("x", 64<<10))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	app := apptest.New(t, apptest.Receivers(receiver), apptest.Env("BELFRY_WEBHOOK_TIMEOUT", "1h"))
	hook := app.As("alice").AddWebhook(receiver.URL)
	var ping struct {
		Status  string
		History []struct{ Reply string }
	}
	app.As("alice").Get(hook.API() + "/deliveries/" + hook.Deliveries()[0].ID).Into(&ping)
	if ping.Status != "delivered" || len(ping.History[0].Reply) != 8<<10 {
		t.Errorf("the ping is %s, with %d bytes of the reply", ping.Status, len(ping.History[0].Reply))
	}
}
