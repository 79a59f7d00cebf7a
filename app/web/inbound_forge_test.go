package web_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// inbound writes the webhooks of one pull request, a minute apart, for a test
// to send in any order. Alice, bob and carol are tied, and the repository is private.
type inbound struct {
	*apptest.App
	kind   model.ForgeKind
	now    time.Time
	step   time.Duration
	repo   JSON
	thread JSON
	notes  int
}

var inboundIDs = map[string]int64{"alice": 2, "bob": 3, "carol": 4, "dave": 9, "dependabot[bot]": 49}

func inboundAccount(login string) JSON {
	return JSON{"id": inboundIDs[login], "login": login, "username": login}
}

func inboundAccounts(logins ...string) []JSON {
	accounts := []JSON{}
	for _, login := range logins {
		accounts = append(accounts, inboundAccount(login))
	}
	return accounts
}

func inboundConnect(t *testing.T, kind model.ForgeKind, options ...apptest.Option) *inbound {
	t.Helper()
	f := &inbound{App: apptest.New(t, options...), kind: kind, step: time.Minute}
	f.now = f.Now().Add(-time.Hour)
	f.Admin().Post("/api/admin/connections", JSON{"name": "corp", "kind": kind, "url": "https://git.example.com", "secret": forgetest.Secret})
	for _, login := range []string{"alice", "bob", "carol"} {
		f.tie(inboundIDs[login], login, login)
	}
	f.repo = JSON{"id": 1, "full_name": "acme/api", "private": true, "owner": JSON{"id": 5, "login": "acme"}, "html_url": "https://git.example.com/acme/api"}
	f.thread = JSON{
		"number": 12, "title": "Add rate limits", "body": nil, "state": "open", "user": inboundAccount("alice"), "assignees": []JSON{},
		"head": JSON{"sha": "aaa"}, "html_url": "https://git.example.com/acme/api/pull/12", "created_at": f.now,
	}
	return f
}

// onGitHubAndGitea runs a test for the two forges whose payloads are alike.
func onGitHubAndGitea(t *testing.T, test func(*testing.T, *inbound)) {
	t.Parallel()
	for _, kind := range []model.ForgeKind{model.GitHub, model.Gitea} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, inboundConnect(t, kind))
		})
	}
}

func (f *inbound) tie(id int64, forgeLogin, login string) {
	f.Admin().Put(fmt.Sprint("/api/admin/connections/corp/identities/", id), JSON{"login": login, "forge_login": forgeLogin})
}

func (f *inbound) pick(github, gitea string) string {
	if f.kind == model.GitHub {
		return github
	}
	return gitea
}

func (f *inbound) tick() time.Time {
	f.now = f.now.Add(f.step)
	f.thread["updated_at"] = f.now
	return f.now
}

func (f *inbound) request(event string, fields ...JSON) forgetest.Request {
	payload := JSON{}
	for _, more := range fields {
		maps.Copy(payload, more)
	}
	text, err := json.Marshal(payload)
	f.Must(err)
	return forgetest.Request{Kind: f.kind, Event: event, Payload: string(text)}
}

func (f *inbound) event(event, action, sender string, fields JSON) forgetest.Request {
	f.tick()
	base := JSON{"action": action, "repository": f.repo}
	if sender != "" {
		base["sender"] = inboundAccount(sender)
	}
	return f.request(event, base, fields)
}

// pull changes the pull request and tells of it.
func (f *inbound) pull(action, sender string, changes ...JSON) forgetest.Request {
	for _, change := range changes {
		maps.Copy(f.thread, change)
	}
	return f.event("pull_request", action, sender, JSON{"pull_request": f.thread})
}

func (f *inbound) reviewer(action, login string) forgetest.Request {
	return f.event(f.pick("pull_request", "pull_request_review_request"), action, "alice",
		JSON{"pull_request": f.thread, "requested_reviewer": inboundAccount(login)})
}

func (f *inbound) ask(login string) forgetest.Request { return f.reviewer("review_requested", login) }

func (f *inbound) approve(login string) forgetest.Request {
	f.notes++
	return f.event(f.pick("pull_request_review", "pull_request_review_approved"), f.pick("submitted", "reviewed"), login,
		JSON{"pull_request": f.thread, "review": JSON{"id": f.notes, "state": "approved", "type": "pull_request_review_approved"}})
}

// assign adds the last of the logins to the others.
func (f *inbound) assign(logins ...string) forgetest.Request {
	f.thread["assignees"] = inboundAccounts(logins...)
	fields := JSON{"pull_request": f.thread}
	if f.kind == model.GitHub {
		fields["assignee"] = inboundAccount(logins[len(logins)-1])
	}
	return f.event(f.pick("pull_request", "pull_request_assign"), "assigned", "alice", fields)
}

func (f *inbound) comment(login, body string) forgetest.Request {
	f.notes++
	return f.onComment("created", login, body, nil)
}

func (f *inbound) onComment(action, login, body string, changes JSON) forgetest.Request {
	at := f.now.Add(f.step)
	issue := maps.Clone(f.thread)
	issue["pull_request"], issue["updated_at"] = JSON{}, at
	delete(issue, "head")
	return f.event(f.pick("issue_comment", "pull_request_comment"), action, login, JSON{
		"issue": issue, "changes": changes, "comment": JSON{"id": f.notes, "body": body, "created_at": at, "updated_at": at},
	})
}

func (f *inbound) status(sha, name, state string) forgetest.Request {
	return f.event("status", "", "alice", JSON{"sha": sha, "context": name, "state": state, "created_at": f.now, "updated_at": f.now})
}

func (f *inbound) post(header http.Header, body []byte) apptest.Response {
	f.T.Helper()
	client := f.Stranger()
	for name := range header {
		client = client.With(name, header.Get(name))
	}
	return client.Try(http.MethodPost, "/hooks/corp", body)
}

// send delivers each request under a new id.
func (f *inbound) send(requests ...forgetest.Request) {
	f.T.Helper()
	for _, request := range requests {
		f.post(request.Signed()).Want(http.StatusOK)
	}
}

// events is every event so far that is more than an echo, oldest first.
func (f *inbound) events() (kinds []model.EventKind) {
	rows, err := f.SQL().Query("SELECT kind FROM events WHERE NOT is_echo ORDER BY id")
	f.Must(err)
	defer rows.Close()
	for rows.Next() {
		var kind model.EventKind
		f.Must(rows.Scan(&kind))
		kinds = append(kinds, kind)
	}
	f.Must(rows.Err())
	return kinds
}

func (f *inbound) wantEvents(want ...model.EventKind) {
	f.T.Helper()
	if got := f.events(); !slices.Equal(got, want) {
		f.T.Fatalf("events:\nwant %v\ngot  %v", want, got)
	}
}

func (f *inbound) wantRows(table string, want int) {
	f.T.Helper()
	if got := f.Rows(table); got != want {
		f.T.Fatalf("%s: want %d rows, got %d", table, want, got)
	}
}

const inboundAsked = "alice asked you to review #12: Add rate limits"
