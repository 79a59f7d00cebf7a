package gitea_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"belfry/app/forge"
	"belfry/app/forge/gitea"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// replies maps a request, such as "GET /user", to its JSON. That may follow a status and a space.
// A request's query counts if a key has it.
type replies map[string]string

// serveInbox fails the test on a request that has no reply. Its clock stands at noon. It also gives the requests that were made.
func serveInbox(t *testing.T, known replies) (forge.Inbox, chan string) {
	asked := make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		call := r.Method + " " + strings.TrimPrefix(r.URL.Path, "/api/v1")
		asked <- call
		reply := cmp.Or(known[call+"?"+r.URL.RawQuery], known[call])
		if reply == "" {
			t.Errorf("unexpected request: %s %s", r.Method, r.URL)
		}
		w.Header().Set("Date", hour(12).UTC().Format(http.TimeFormat))
		w.Header().Set("X-Total-Count", "1")
		first, body, _ := strings.Cut(reply, " ")
		if status, err := strconv.Atoi(first); err == nil {
			w.WriteHeader(status)
			reply = body
		}
		if _, err := io.WriteString(w, reply); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	return gitea.NewInbox(server.URL, "a sample token", forge.Person{}), asked
}

const (
	bobJSON  = `{"id": 3, "login": "bob"}`
	notFound = `404 {"errors": null, "message": "not found"}`
)

func giteaLacks(scope, has string) string {
	return fmt.Sprintf(`403 {"message": "token does not have at least one of required scope(s), required=[%s], token scope=%s"}`, scope, has)
}

func forgejoLacks(scope string) string {
	return fmt.Sprintf(`403 {"message": "token does not have at least one of required scope(s): [%s]"}`, scope)
}

func crashJSON(isUnread bool, at model.Time) string {
	return notificationJSON(7, inboxRepo, subjectJSON("Issue", "Crash", "acme/api/issues/1", "open"), isUnread, at)
}

func accountReplies(changed replies) replies {
	known := replies{
		"GET /version": giteaVersion, "GET /user": bobJSON, "GET /notifications": `[]`, "GET /repos/issues/search": `[]`, "GET /repositories/0": notFound,
		"PATCH /notifications/threads/0": `404 {"message": "notification does not exist"}`,
		"GET /packages/bob":              giteaLacks("read:package", "write:notification,write:issue,read:repository,read:user"),
	}
	maps.Copy(known, changed)
	return known
}

func TestAccountSaysWhatATokenLacks(t *testing.T) {
	t.Parallel()
	const publicOnly = "public-only,write:notification,write:issue,read:repository,read:user"
	hasPrivate := "[" + crashJSON(unread, hour(9)) + "]"
	for name, c := range map[string]struct {
		changed        replies
		login, missing string
		limits         model.TokenLimits
		isUnfit        bool
	}{
		"nothing":                     {login: "bob"},
		"nothing, with private news":  {changed: replies{"GET /notifications": hasPrivate, "GET /repos/acme/api": inboxRepo, "GET /packages/bob": `[]`}, login: "bob"},
		"the right to mark":           {changed: replies{"PATCH /notifications/threads/0": forgejoLacks("write:notification")}, login: "bob", limits: model.NoMarks},
		"one scope on Forgejo":        {changed: replies{"GET /repos/issues/search": forgejoLacks("read:issue")}, login: "bob", missing: "write:issue"},
		"one scope, and public-only":  {changed: replies{"GET /repositories/0": giteaLacks("read:repository", "public-only,read:user")}, login: "bob", missing: "write:repository"},
		"private threads, by a scope": {changed: replies{"GET /packages/bob": giteaLacks("read:package", publicOnly)}, login: "bob", limits: model.NoPrivateThreads},
		"private threads, by a refusal": {changed: replies{
			"GET /notifications": hasPrivate, "GET /packages/bob": forgejoLacks("read:package"), "GET /repos/acme/api": `403 {"message": "token scope is limited to public repos"}`,
		}, login: "bob", limits: model.NoPrivateThreads},
		"notifications, as public-only": {changed: replies{"GET /notifications": `403 {"message": "this endpoint is not available for public-only tokens"}`}, login: "bob", isUnfit: true},
		"all but administration": {changed: replies{
			"GET /user": giteaLacks("read:user", "read:admin"), "GET /notifications": giteaLacks("read:notification", "read:admin"),
			"GET /repos/issues/search": giteaLacks("read:issue", "read:admin"), "GET /repositories/0": giteaLacks("read:repository", "read:admin"),
		}, missing: "read:user write:notification write:issue write:repository"},
	} {
		inbox, _ := serveInbox(t, accountReplies(c.changed))
		got, err := inbox.Account(t.Context())
		if err != nil || got.Login != c.login || strings.Join(got.MissingScopes, " ") != c.missing || got.Limits != c.limits || (got.Unfit != "") != c.isUnfit || got.Now != hour(12) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAccountFailsInPlainWords(t *testing.T) {
	t.Parallel()
	const noGitea = "there is no Gitea or Forgejo at this address"
	for _, c := range []struct{ call, reply, want string }{
		{"GET /version", notFound, noGitea},
		{"GET /version", `<!DOCTYPE html>`, noGitea},
		{"GET /version", `{"status": "ok"}`, noGitea},
		{"GET /version", `401 {"message": "invalid username, password or token"}`, "the forge refused the token"},
		{"GET /user", `403 {"message": "This account is prohibited from signing in, please contact your site administrator."}`, "prohibited from signing in"},
		{"GET /notifications", notFound, "GET /notifications: 404"},
		{"PATCH /notifications/threads/0", `502 Bad Gateway`, "the forge's server failed"},
	} {
		inbox, _ := serveInbox(t, accountReplies(replies{c.call: c.reply}))
		if _, err := inbox.Account(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %s: got %v", c.call, c.reply, err)
		}
	}
}

func TestEverySubjectGetsAThread(t *testing.T) {
	t.Parallel()
	for subject, want := range map[string]string{
		subjectJSON("Issue", "Crash", "acme/api/issues/1", "closed"): "issue 1 #1|Crash|closed|acme/api/issues/1|[]",
		subjectJSON("Pull", "Fix", "acme/api/pulls/2", "merged"):     "pull 2 #2|Fix|merged|acme/api/pulls/2|[]",
		subjectJSON("Repository", "acme/api", "acme/api", ""):        "other 7 Repository transfer|acme/api||acme/api|[]",
		subjectJSON("Commit", "1234", "acme/api/commit/1234", ""):    "other 7 Commit|1234||acme/api/commit/1234|[]",
		subjectJSON("Release", "One", "acme/api/releases/tag/1", ""): "other 7 Release|One||acme/api/releases/tag/1|[release:published]",
		`{"type": "Issue"}`: "other 7 Issue|acme/api||acme/api|[]",
		`null`:              "other 7 Notification|acme/api||acme/api|[]",
	} {
		inbox, _ := serveInbox(t, replies{"GET /notifications": "[" + notificationJSON(7, inboxRepo, subject, unread, hour(9)) + "]"})
		listing, err := inbox.Poll(t.Context(), "")
		if err != nil || len(listing.Notifications) != 1 || listing.Now != hour(12) {
			t.Fatalf("got %+v, %v", listing, err)
		}
		n := listing.Notifications[0]
		kind := map[model.ThreadKind]string{model.Issue: "issue", model.Pull: "pull", model.Other: "other"}[n.Thread.Kind]
		got := fmt.Sprintf("%s %d %s|%s|%s|%s|%v", kind, n.Thread.Number, n.Thread.Ref, n.Thread.Title, n.Thread.State, strings.TrimPrefix(n.Thread.URL, "https://git.example/"), n.AlsoToldAs)
		if got != want || n.ID != "7" || n.Repo.ID != 10 || !n.Repo.IsPrivate || !n.IsUnread || n.UpdatedAt != hour(9) {
			t.Errorf("got %s, of %+v\nwant %s", got, n, want)
		}
	}
}

func TestOpenPullsAndTeams(t *testing.T) {
	t.Parallel()
	const found = `[{"number": %d, "title": "Fix", "state": "open", "updated_at": "2026-03-02T09:00:00Z", "pull_request": {"merged": false, "draft": false},
		"repository": {"id": 10, "name": "api", "owner": "acme", "full_name": "acme/api"}}]`
	inbox, _ := serveInbox(t, replies{
		"GET /repos/issues/search?type=pulls&state=open&review_requested=true&limit=50&page=3": fmt.Sprintf(found, 2),
		"GET /repos/issues/search?type=pulls&state=open&created=true&limit=50&page=3":          fmt.Sprintf(found, 4),
		"GET /user/teams": `[{"id": 2, "name": "core", "organization": {"id": 4, "name": "acme", "username": "acme"}}]`,
	})
	for role, number := range map[forge.Role]int64{forge.AsReviewer: 2, forge.AsAuthor: 4} {
		page, err := inbox.OpenPulls(t.Context(), role, 3)
		if got := page.Pulls; err != nil || page.HasMore || page.Total != 1 || len(got) != 1 || got[0].Thread.Number != number || got[0].Thread.Kind != model.Pull || got[0].ID != "" ||
			got[0].Repo != (forge.Repo{ID: 10, FullName: "acme/api"}) || got[0].UpdatedAt != hour(9) {
			t.Errorf("role %d: got %+v, %v", role, page, err)
		}
	}
	want := []forge.Membership{{Team: forge.Team{ID: 2, Name: "core"}, OrgID: 4, Org: "acme"}}
	if got, err := inbox.Teams(t.Context()); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func listedAtNine(id string, kind model.ThreadKind, number int64) forge.Notification {
	return forge.Notification{ID: id, Repo: api, Thread: forge.Thread{Kind: kind, Number: number}, UpdatedAt: hour(9)}
}

func TestHistoryTakesThreeRequestsAndDescribeOne(t *testing.T) {
	t.Parallel()
	inbox, asked := serveInbox(t, replies{
		"GET /repos/acme/api/issues/1":          notFound,
		"GET /repos/acme/api/pulls/2":           `{"number": 2, "title": "Fix", "state": "closed", "merged": true, "created_at": "2026-03-02T08:00:00Z"}`,
		"GET /repos/acme/api/issues/2/timeline": `[{"id": 5, "type": "review", "review_id": 1, "user": {"id": 1, "login": "alice"}, "created_at": "2026-03-02T10:00:00Z"}]`,
		"GET /repos/acme/api/pulls/2/reviews":   `[{"id": 1, "state": "APPROVED"}]`,
	})
	fix := listedAtNine("7", model.Pull, 2)
	changes, err := inbox.History(t.Context(), fix, hour(9))
	wantLines(t, changes, err, func(c forge.Change) string { return string(c.Action) }, "reviewed", "seen")
	if thread, err := inbox.Describe(t.Context(), fix); err != nil || thread.State != model.Merged || len(asked) != 4 {
		t.Errorf("got %+v, %v after %d requests", thread, err, len(asked))
	}
	if _, err := inbox.Describe(t.Context(), listedAtNine("8", model.Issue, 1)); !rest.Is(err, rest.Missing) {
		t.Errorf("a hidden issue gives %v", err)
	}
}

func TestMarks(t *testing.T) {
	t.Parallel()
	const get, patch = "GET /notifications/threads/7", "PATCH /notifications/threads/7?to-status=read"
	const undo = "PATCH /notifications/threads/7?to-status=unread"
	const subscription = " /repos/acme/api/issues/1/subscriptions/bob"
	crash, done := listedAtNine("7", model.Issue, 1), forge.Marked{At: hour(12)}
	closed := strings.Replace(crashJSON(read, hour(12)), `"open"`, `"closed"`, 1)
	pinned := strings.Replace(crashJSON(read, hour(9)), `"pinned": false`, `"pinned": true`, 1)
	for name, c := range map[string]struct {
		n     forge.Notification
		mark  model.Mark
		calls replies // each is made once
		want  forge.Marked
	}{
		"read":                         {crash, model.MarkedRead, replies{get: crashJSON(unread, hour(9)), patch: "205 " + crashJSON(read, hour(12))}, done},
		"done":                         {crash, model.MarkedDone, replies{get: crashJSON(unread, hour(9)), patch: "205 " + crashJSON(read, hour(12))}, done},
		"read, as it is closed":        {crash, model.MarkedRead, replies{get: crashJSON(unread, hour(9)), patch: "205 " + closed, undo: "205"}, forge.Marked{HasNews: true}},
		"read, after news":             {crash, model.MarkedRead, replies{get: crashJSON(unread, hour(10))}, forge.Marked{HasNews: true}},
		"read already":                 {crash, model.MarkedRead, replies{get: crashJSON(read, hour(10))}, done},
		"pinned":                       {crash, model.MarkedDone, replies{get: pinned}, done},
		"read, with no notification":   {listedAtNine("", model.Pull, 2), model.MarkedRead, nil, forge.Marked{}},
		"unsubscribed":                 {crash, model.MarkedUnsubscribed, replies{"GET /user": bobJSON, "DELETE" + subscription: "201"}, done},
		"subscribed already":           {crash, model.MarkedSubscribed, replies{"GET /user": bobJSON, "PUT" + subscription: "200"}, done},
		"unsubscribed from a transfer": {listedAtNine("7", model.Other, 7), model.MarkedUnsubscribed, nil, forge.Marked{}},
	} {
		inbox, asked := serveInbox(t, c.calls)
		if got, err := inbox.Mark(t.Context(), c.n, c.mark); err != nil || got != c.want || len(asked) != len(c.calls) {
			t.Errorf("%s: got %+v, %v after %d requests", name, got, err, len(asked))
		}
	}
}

func TestAListThatCannotBePagedIsAnError(t *testing.T) {
	t.Parallel()
	for name, total := range map[string]string{"without a count": "", "that ignores the date": "100"} {
		later := hour(9)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			later += 1000
			w.Header().Set("X-Total-Count", total)
			if _, err := io.WriteString(w, "["+crashJSON(unread, later)+"]"); err != nil {
				t.Error(err)
			}
		}))
		if _, err := gitea.NewInbox(server.URL, "a sample token", forge.Person{}).Poll(t.Context(), ""); !rest.Is(err, rest.Garbled) {
			t.Errorf("a list %s gives %v", name, err)
		}
		server.Close()
	}
}
