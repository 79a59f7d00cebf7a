package web_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// The figures are written out, so that changing a constant fails a test. The limit on sign-ins is tested in app/hub/account.

func padded(json string, size int) string { return json + strings.Repeat(" ", size-len(json)) }

// sendRaw sends the head of a request and what there is of its body, and reads the answer without sending more.
func sendRaw(app *apptest.App, method, path, header, body string) (status int, text string) {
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
		status, text := sendRaw(app, method, strings.ReplaceAll(path, ":", ""), fmt.Sprint("Content-Length: ", megabytes<<20+1), "")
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
		status, text := sendRaw(app, http.MethodPost, path, "Transfer-Encoding: chunked\r\nContent-Type: application/x-www-form-urlencoded",
			fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", size, strings.Repeat("x", size)))
		if status != http.StatusRequestEntityTooLarge || !strings.Contains(text, fmt.Sprintf("limit of %d MB", megabytes)) {
			t.Errorf("%s: got %d %.200s", path, status, mainOf(text))
		}
	}
}

func TestARequestOfExactlyTheLimitIsTaken(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Post("/api/repos/acme/api/issues", padded(`{"title": "Large", "assignees": ["bob"]}`, 1<<20))
	app.WantInbox("bob", "alice assigned you #1: Large")

	app.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": "gitea", "url": "https://forge.example", "secret": forgetest.Secret})
	header, body := forgetest.Request{Kind: model.Gitea, Event: "wiki", Payload: padded("{}", 25<<20)}.Signed()
	app.Stranger().WithHeaders(header).Post("/hooks/corp", body).Want(http.StatusOK, "ignored")
}
