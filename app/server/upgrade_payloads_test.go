package server_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// forgeIDs are the accounts on GitHub and GitLab, whose connections have no token.
var forgeIDs = map[string]int64{"alice": 2, "bob": 3, "carol": 4, "dana": 5, "dependabot[bot]": 49}

func account(login string) JSON {
	return JSON{"id": forgeIDs[login], "login": login, "username": login}
}

// minute is a time on the forges, shortly before the sample was made.
func minute(n int) time.Time { return time.Date(2026, 3, 3, 18, n, 0, 0, time.UTC) }

func merged(parts ...JSON) JSON {
	whole := JSON{}
	for _, part := range parts {
		maps.Copy(whole, part)
	}
	return whole
}

// inbound is a webhook to the connection that is named after its kind of forge.
type inbound struct {
	kind    model.ForgeKind
	event   string
	payload JSON
}

func (in inbound) String() string { return fmt.Sprint(in.kind, " ", in.event, " ", in.payload) }

// post signs the webhook and sends it under a new delivery id.
func (in inbound) post(app *apptest.App, alter func(http.Header)) apptest.Response {
	app.T.Helper()
	text, err := json.Marshal(in.payload)
	app.Must(err)
	header, body := forgetest.Request{Kind: in.kind, Event: in.event, Payload: string(text)}.Signed()
	alter(header)
	return app.Stranger().WithHeaders(header).Try(http.MethodPost, "/hooks/"+string(in.kind), body)
}

// send sends webhooks, and checks what became of each.
func send(app *apptest.App, want model.InboundOutcome, webhooks ...inbound) {
	app.T.Helper()
	for _, in := range webhooks {
		var answer struct{ Outcome model.InboundOutcome }
		in.post(app, func(http.Header) {}).Want(http.StatusOK).Into(&answer)
		if answer.Outcome != want {
			app.T.Errorf("want %s, got %s for %s", want, answer.Outcome, in)
		}
	}
}

// gitHubRepo is a public repository of acme.
type gitHubRepo struct {
	id   int64
	name string
}

var (
	webRepo     = gitHubRepo{1, "web"}
	archiveRepo = gitHubRepo{2, "archive"}
	futureRepo  = gitHubRepo{3, "future"}
)

func (r gitHubRepo) webhook(event, action, sender string, fields JSON) inbound {
	repository := JSON{"id": r.id, "full_name": "acme/" + r.name, "private": false, "owner": JSON{"id": 10, "login": "acme"}}
	return inbound{model.GitHub, event, merged(JSON{"action": action, "repository": repository, "sender": account(sender)}, fields)}
}

// checkRun and checkSuite are failures.
func (r gitHubRepo) checkRun(sha string, suite int64, name string) inbound {
	return r.webhook("check_run", "completed", "alice", JSON{"check_run": JSON{
		"name": name, "head_sha": sha, "conclusion": "failure", "check_suite": JSON{"id": suite}, "completed_at": minute(30),
	}})
}

func (r gitHubRepo) checkSuite(sha string, suite int64) inbound {
	return r.webhook("check_suite", "completed", "alice", JSON{"check_suite": JSON{
		"id": suite, "head_sha": sha, "conclusion": "failure", "updated_at": minute(30),
	}})
}

// gitHubPull is a pull request by alice.
type gitHubPull struct {
	repo   gitHubRepo
	number int64
	title  string
	body   string
}

func (p gitHubPull) head() string { return fmt.Sprintf("%040d", p.number) }

func (p gitHubPull) describe(at time.Time, state ...JSON) JSON {
	return merged(JSON{
		"number": p.number, "title": p.title, "body": p.body, "state": "open", "user": account("alice"),
		"head": JSON{"sha": p.head()}, "updated_at": at,
	}, merged(state...))
}

// act is alice's doing. State is how the pull request then differs from an open one.
func (p gitHubPull) act(action string, at time.Time, state ...JSON) inbound {
	return p.repo.webhook("pull_request", action, "alice", JSON{"pull_request": p.describe(at, state...)})
}

func (p gitHubPull) comment(action string, id int64, body string, at time.Time) inbound {
	return p.repo.webhook("issue_comment", action, "carol", JSON{
		"issue":   p.describe(at, JSON{"pull_request": JSON{}}),
		"comment": JSON{"id": id, "body": body, "created_at": at, "updated_at": at},
	})
}

func (p gitHubPull) review(id int64, body string, at time.Time) inbound {
	return p.repo.webhook("pull_request_review", "submitted", "carol", JSON{
		"pull_request": p.describe(at),
		"review":       JSON{"id": id, "state": "approved", "body": body, "submitted_at": at},
	})
}

// with is the webhook with more fields.
func (in inbound) with(fields JSON) inbound {
	in.payload = merged(in.payload, fields)
	return in
}

// gitLab is a webhook about alice's doing in the public project acme/cli.
func gitLab(object string, attributes JSON) inbound {
	return inbound{model.GitLab, "", JSON{
		"object_kind": object, "user": account("alice"), "object_attributes": attributes,
		"project": JSON{"id": 1, "path_with_namespace": "acme/cli", "visibility_level": 20},
	}}
}

func gitLabThread(object, action string, number int64, title string, at time.Time, more JSON) inbound {
	return gitLab(object, merged(JSON{
		"action": action, "iid": number, "title": title, "state": "opened", "author_id": forgeIDs["alice"], "updated_at": at,
	}, more))
}
