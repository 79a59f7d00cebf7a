package cli_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

// newForgeLaptop is root's, beside a forge whose repository widgets/api Belfry has yet to hear of.
func newForgeLaptop(t *testing.T) (*connectiontest.Inbound, *laptop) {
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Repo["full_name"], f.Repo["owner"] = "widgets/api", apptest.JSON{"id": 5, "login": "widgets"}
	return f, newLaptop(f.App, "root")
}

func TestListenForwardsAForgesOwnBytesUpToTheLargest(t *testing.T) {
	t.Parallel()
	f, l := newForgeLaptop(t)
	term := l.run("widgets/api", "--forge", "--events", "Star", "--to", l.receiver.URL, "--secret", "my own secret").
		await("has not heard of widgets@corp/api yet")
	l.awaitNonePending(term)

	for _, size := range []int{1000, model.MaxForgePayload} {
		star := f.Event("star", "created", "bob", nil)
		star.Payload = strings.Replace(star.Payload, "{", "{ \"padding\":\t\"\\u00e9<", 1)
		star.Payload = strings.Replace(star.Payload, "<", "<"+strings.Repeat("x", size-len(star.Payload)-2)+`",`, 1)
		header, body := star.Signed()
		f.Post(header, body).Want(http.StatusOK)
		l.awaitNonePending(term)

		requests := l.receiver.Requests()
		got := requests[len(requests)-1]
		wantRelayed(t, got, header, body)
		l.Must(got.Verify("my own secret"))
	}
}

func TestListenForwardsEachForgesWebhookSignedInItsOwnWay(t *testing.T) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			f := connectiontest.NewInbound(t, kind)
			l := newLaptop(f.App, "root")
			// With the connection's own secret, the signatures must come out as the forge's.
			term := l.run("acme@corp/api", "--forge", "--to", l.receiver.URL, "--secret", forgetest.Secret).await("ping")
			header, body := forgetest.Request{Kind: kind, Event: "push", Payload: `{"object_kind": "push", "ref": "refs/heads/next",
"repository": {"id": 1, "full_name": "acme/api"}, "project": {"id": 1, "path_with_namespace": "acme/api"}}`}.Signed()
			f.Post(header, body).Want(http.StatusOK)
			l.awaitNonePending(term)

			got := l.receiver.Wait("push", 1)[0]
			wantRelayed(t, got, header, body)
			for _, name := range []string{"X-Hub-Signature-256", "X-Gitea-Signature", "X-Gitlab-Token"} {
				if want := header.Get(name); want != "" && got.Header.Get(name) != want {
					t.Errorf("%s: want %q, got %q", name, want, got.Header.Get(name))
				}
			}
			l.latestDelivery(term).Want(200, `"status":"delivered"`).WantNot(forgetest.Secret)
		})
	}
}

func wantRelayed(t *testing.T, got hooktest.Request, header http.Header, body []byte) {
	t.Helper()
	if !bytes.Equal(got.Body, body) {
		t.Errorf("the forge sent %d bytes, and the receiver got %d others: %.200s", len(body), len(got.Body), got.Body)
	}
	for _, name := range []string{"X-GitHub-Event", "X-GitHub-Delivery", "Content-Type"} {
		if got.Header.Get(name) != header.Get(name) {
			t.Errorf("%s: want %q, got %q", name, header.Get(name), got.Header.Get(name))
		}
	}
}

func TestListenFindsARepositoryByItsForgesNameUnlessTwoForgesHaveIt(t *testing.T) {
	t.Parallel()
	f, l := newForgeLaptop(t)
	opened := f.Pull("opened", "alice")
	f.Send(opened)
	l.run("Widgets/API", "--to", l.receiver.URL).await("events of widgets@corp/api to").stop()
	l.run("widgets", "--to", l.receiver.URL).await("events of widgets@corp to").stop()

	f.Admin().Post("/api/admin/connections", apptest.JSON{"name": "lab", "kind": "github", "url": "https://lab.example.com", "secret": forgetest.Secret})
	header, body := opened.Signed()
	f.Stranger().WithHeaders(header).Post("/hooks/lab", body)
	l.run("widgets/api", "--to", l.receiver.URL).wantExit(1, "name one of widgets@corp/api, widgets@lab/api")
	l.run("widgets@corp/api", "--to", l.receiver.URL).await("Resumed")
}

func TestAForgesTextCannotSteerTheTerminalOrMoveAColumn(t *testing.T) {
	t.Parallel()
	f, l := newForgeLaptop(t)
	f.Send(f.Pull("opened", "alice"))
	term := l.run("widgets/api", "--to", l.receiver.URL).await("Log: ")
	f.Send(f.Pull("opened", "alice", apptest.JSON{"number": 13, "title": "\x1b[2J\a\u202e" + strings.Repeat("長", 50)}))
	l.awaitNonePending(term)

	line := apptest.Find(t, term.String(), `(?m)^(.*pr:opened.*?)200 `)
	if columns := len([]rune(line)) + strings.Count(line, "長"); columns != 81 || strings.ContainsAny(line, "\x1b\a\u202e") {
		t.Errorf("want 81 plain columns before the status, got %d: %q", columns, line)
	}
}
