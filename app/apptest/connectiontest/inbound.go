package connectiontest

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

// Inbound writes the webhooks of one pull request, a minute apart, for a test
// to send in any order. Alice, bob and carol are linked, and the repository is private.
type Inbound struct {
	*apptest.App
	Kind      model.ForgeKind
	ForgeTime time.Time // the date of the latest webhook
	Step      time.Duration
	Repo      apptest.JSON
	Thread    apptest.JSON
	Notes     int // the id of the latest comment or review
}

var accountIDs = map[string]int64{"alice": 2, "bob": 3, "carol": 4, "dave": 9, "dependabot[bot]": 49}

// Account is a user of the forge, as a payload names them.
func Account(login string) apptest.JSON {
	return apptest.JSON{"id": accountIDs[login], "login": login, "username": login}
}

// Accounts is a list of Account, never null.
func Accounts(logins ...string) []apptest.JSON {
	accounts := []apptest.JSON{}
	for _, login := range logins {
		accounts = append(accounts, Account(login))
	}
	return accounts
}

// NewInbound starts a Belfry with the connection corp, which has a secret and no token.
func NewInbound(t *testing.T, kind model.ForgeKind, options ...apptest.Option) *Inbound {
	t.Helper()
	f := &Inbound{App: apptest.New(t, options...), Kind: kind, Step: time.Minute}
	f.ForgeTime = f.Now().Add(-time.Hour)
	f.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": kind, "url": "https://git.example.com", "secret": forgetest.Secret})
	for _, login := range []string{"alice", "bob", "carol"} {
		f.Link(accountIDs[login], login, login)
	}
	f.Repo = apptest.JSON{"id": 1, "full_name": "acme/api", "private": true, "owner": apptest.JSON{"id": 5, "login": "acme"}, "html_url": "https://git.example.com/acme/api"}
	f.Thread = apptest.JSON{
		"number": 12, "title": "Add rate limits", "body": nil, "state": "open", "user": Account("alice"), "assignees": []apptest.JSON{},
		"head": apptest.JSON{"sha": "aaa"}, "html_url": "https://git.example.com/acme/api/pull/12", "created_at": f.ForgeTime,
	}
	return f
}

// OnGitHubAndGitea runs a test for the two forges whose payloads are alike.
func OnGitHubAndGitea(t *testing.T, test func(*testing.T, *Inbound)) {
	t.Parallel()
	for _, kind := range []model.ForgeKind{model.GitHub, model.Gitea} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, NewInbound(t, kind))
		})
	}
}

// Link links an account on the forge to a Belfry account.
func (f *Inbound) Link(id int64, forgeLogin, login string) {
	f.Admin().Put(fmt.Sprint("/api/admin/connections/corp/identities/", id), apptest.JSON{"login": login, "forge_login": forgeLogin})
}

// Pick chooses the word that this forge uses.
func (f *Inbound) Pick(github, gitea string) string {
	if f.Kind == model.GitHub {
		return github
	}
	return gitea
}

// Tick moves the forge's time by one step, and dates the thread with it.
func (f *Inbound) Tick() time.Time {
	f.ForgeTime = f.ForgeTime.Add(f.Step)
	f.Thread["updated_at"] = f.ForgeTime
	return f.ForgeTime
}

// Request is a webhook whose payload has exactly these fields.
func (f *Inbound) Request(event string, fields ...apptest.JSON) forgetest.Request {
	payload := apptest.JSON{}
	for _, more := range fields {
		maps.Copy(payload, more)
	}
	text, err := json.Marshal(payload)
	f.Must(err)
	return forgetest.Request{Kind: f.Kind, Event: event, Payload: string(text)}
}

// Event is the next webhook about the repository. An empty sender is left out.
func (f *Inbound) Event(event, action, sender string, fields apptest.JSON) forgetest.Request {
	f.Tick()
	base := apptest.JSON{"action": action, "repository": f.Repo}
	if sender != "" {
		base["sender"] = Account(sender)
	}
	return f.Request(event, base, fields)
}

// Pull changes the pull request and tells of it.
func (f *Inbound) Pull(action, sender string, changes ...apptest.JSON) forgetest.Request {
	for _, change := range changes {
		maps.Copy(f.Thread, change)
	}
	return f.Event("pull_request", action, sender, apptest.JSON{"pull_request": f.Thread})
}

// Reviewer is a change that alice makes to the request for someone's review.
func (f *Inbound) Reviewer(action, login string) forgetest.Request {
	return f.Event(f.Pick("pull_request", "pull_request_review_request"), action, "alice",
		apptest.JSON{"pull_request": f.Thread, "requested_reviewer": Account(login)})
}

// Ask is alice's request for someone's review.
func (f *Inbound) Ask(login string) forgetest.Request { return f.Reviewer("review_requested", login) }

// Approve is someone's approving review.
func (f *Inbound) Approve(login string) forgetest.Request {
	f.Notes++
	return f.Event(f.Pick("pull_request_review", "pull_request_review_approved"), f.Pick("submitted", "reviewed"), login,
		apptest.JSON{"pull_request": f.Thread, "review": apptest.JSON{"id": f.Notes, "state": "approved", "type": "pull_request_review_approved"}})
}

// Assign adds the last of the logins to the others.
func (f *Inbound) Assign(logins ...string) forgetest.Request {
	f.Thread["assignees"] = Accounts(logins...)
	fields := apptest.JSON{"pull_request": f.Thread}
	if f.Kind == model.GitHub {
		fields["assignee"] = Account(logins[len(logins)-1])
	}
	return f.Event(f.Pick("pull_request", "pull_request_assign"), "assigned", "alice", fields)
}

// Comment is a new comment.
func (f *Inbound) Comment(login, body string) forgetest.Request {
	f.Notes++
	return f.OnComment("created", login, body, nil)
}

// OnComment tells of an action on the latest comment.
func (f *Inbound) OnComment(action, login, body string, changes apptest.JSON) forgetest.Request {
	at := f.ForgeTime.Add(f.Step)
	issue := maps.Clone(f.Thread)
	issue["pull_request"], issue["updated_at"] = apptest.JSON{}, at
	delete(issue, "head")
	return f.Event(f.Pick("issue_comment", "pull_request_comment"), action, login, apptest.JSON{
		"issue": issue, "changes": changes, "comment": apptest.JSON{"id": f.Notes, "body": body, "created_at": at, "updated_at": at},
	})
}

// Status is the result of a check on a commit.
func (f *Inbound) Status(sha, name, state string) forgetest.Request {
	return f.Event("status", "", "alice", apptest.JSON{"sha": sha, "context": name, "state": state, "created_at": f.ForgeTime, "updated_at": f.ForgeTime})
}

// Post delivers a webhook as it is, and accepts any answer.
func (f *Inbound) Post(header http.Header, body []byte) apptest.Response {
	f.T.Helper()
	return f.Stranger().WithHeaders(header).Try(http.MethodPost, "/hooks/corp", body)
}

// Send delivers each request under a new id.
func (f *Inbound) Send(requests ...forgetest.Request) {
	f.T.Helper()
	for _, request := range requests {
		f.Post(request.Signed()).Want(http.StatusOK)
	}
}

// Events is every event so far that is more than an echo, oldest first.
func (f *Inbound) Events() []model.EventKind { return events(f.App, "NOT is_echo") }

func events(app *apptest.App, where string) []model.EventKind {
	return apptest.Column[model.EventKind](app, "SELECT kind FROM events WHERE "+where+" ORDER BY id")
}

// WantEvents checks that Events gives exactly these.
func (f *Inbound) WantEvents(want ...model.EventKind) {
	f.T.Helper()
	if got := f.Events(); !slices.Equal(got, want) {
		f.T.Fatalf("events:\nwant %v\ngot  %v", want, got)
	}
}

// GoPublicAndWatch makes the repository public, and has someone watch it.
func (f *Inbound) GoPublicAndWatch(login string) {
	f.Repo["private"], f.Repo["updated_at"] = false, f.ForgeTime
	f.Send(f.Event("push", "", "alice", nil))
	f.As(login).Put("/api/repos/acme@corp/api/subscription", nil)
}

// InboundRequest is the inbox sentence that Ask leads to.
const InboundRequest = "alice asked you to review #12: Add rate limits"
