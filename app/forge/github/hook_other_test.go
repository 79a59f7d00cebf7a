package github_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

const sha = "0123456789abcdef0123456789abcdef01234567"

func TestDiscussions(t *testing.T) {
	t.Parallel()
	discussionJSON := merge(repoJSON, `{"discussion": {"number": 4, "title": "Plans", "body": "Ideas, @carol?", "state": "open",
		"user": {"id": 1, "login": "alice"}, "created_at": "2026-03-02T08:00:00Z", "updated_at": "2026-03-02T09:00:00Z"}}`)
	open := forge.Thread{
		Kind: model.Discussion, Number: 4, Ref: "#4", Title: "Plans", State: model.Open, Author: alice,
		Mentions: model.Mentions{"carol"}, CreatedAt: hour(8), UpdatedAt: hour(9),
	}
	closed := forgetest.InState(open, model.Closed)
	event := func(action, fields string, want forge.Action, thread forge.Thread) forgetest.Translation {
		return forgetest.Translation{
			Event: "discussion " + action, Payload: merge(discussionJSON, `{"action": "`+action+`", "discussion": {`+fields+`}}`),
			Want: []forge.Change{{Action: want, Repo: api, Actor: bob, Thread: thread}},
		}
	}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"created":           event("created", ``, forge.Opened, open),
		"closed":            event("closed", `"state": "closed"`, forge.Seen, closed),
		"reopened":          event("reopened", ``, forge.Reopened, open),
		"locked":            event("locked", `"state": "locked"`, forge.Seen, open),
		"locked and closed": event("locked", `"state": "locked", "state_reason": "resolved"`, forge.Seen, closed),
		"deleted":           event("deleted", ``, forge.ThreadDeleted, open),
		"commented on": {
			Event: "discussion_comment created", Payload: merge(merge(discussionJSON, commentJSON), `{"action": "created"}`),
			Want: []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: open, Note: comment, At: hour(10)}},
		},
	})
}

func TestCommentsOnCommits(t *testing.T) {
	t.Parallel()
	page := api.URL + "/commit/" + sha
	payload := merge(merge(repoJSON, commentJSON), `{"action": "created", "comment": {"commit_id": "`+sha+`", "html_url": "`+page+`#r301"}}`)
	mention := forge.Change{
		Action: forge.Commented, Repo: api, Actor: bob, At: hour(10), NeedsCatchUp: true,
		Note: forge.Note{ID: 301, URL: page + "#r301", Mentions: model.Mentions{"alice"}},
		Thread: forge.Thread{
			Kind: model.Commit, Number: model.CommitNumber(sha), Ref: "0123456", State: model.Open, HeadSHA: sha, URL: page, CreatedAt: hour(10), UpdatedAt: hour(11),
		},
	}
	plain := forgetest.Edit(mention, func(c *forge.Change) { c.Note.Mentions, c.NeedsCatchUp = nil, false })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"with a mention": {Event: "commit_comment created", Payload: payload, Want: []forge.Change{mention}},
		"without one":    {Event: "commit_comment created", Payload: merge(payload, `{"comment": {"body": "Deployed."}}`), Want: []forge.Change{plain}},
	})
}

func TestAlerts(t *testing.T) {
	t.Parallel()
	alertJSON := merge(merge(repoJSON, withMain), `{"alert": {"number": 7, "state": "open", "created_at": "2026-03-02T08:00:00Z",
		"dependency": {"package": {"name": "left-pad"}}, "security_advisory": {"summary": "Slow regular expression", "severity": "high"},
		"rule": {"description": "SQL injection", "severity": "error"},
		"secret_type_display_name": "Acme Key", "secret": "hunter2", "resolution_comment": "It was hunter2."}}`)
	threads := map[string]forge.Thread{
		"dependabot_alert":      {Number: 71, Ref: "Dependabot alert 7", Title: "left-pad: Slow regular expression (high)"},
		"code_scanning_alert":   {Number: 72, Ref: "Code scanning alert 7", Title: "SQL injection (error)"},
		"secret_scanning_alert": {Number: 73, Ref: "Secret scanning alert 7", Title: "Exposed Acme Key"},
	}
	cases := map[string]forgetest.Translation{
		"in a pull request": {Event: "code_scanning_alert created", Payload: merge(alertJSON, `{"action": "created", "ref": "refs/pull/2/merge"}`)},
		"fixed on a branch": {Event: "code_scanning_alert fixed", Payload: merge(alertJSON, `{"action": "fixed", "ref": "refs/heads/topic"}`)},
	}
	const nine = `"2026-03-02T09:00:00Z"`
	for _, c := range []struct {
		event, action, fields string
		want                  forge.Action
		state                 model.State
		hour                  int
	}{
		{"dependabot_alert", "created", ``, forge.Opened, model.Open, 8},
		{"dependabot_alert", "created", `"state": "auto_dismissed", "auto_dismissed_at": ` + nine, forge.Seen, model.Closed, 9},
		{"dependabot_alert", "fixed", `"state": "fixed", "fixed_at": ` + nine, forge.Seen, model.Closed, 9},
		{"dependabot_alert", "reintroduced", `"updated_at": ` + nine, forge.Reopened, model.Open, 9},
		{"code_scanning_alert", "appeared_in_branch", ``, forge.Opened, model.Open, 8},
		{"code_scanning_alert", "closed_by_user", `"state": "dismissed", "dismissed_at": ` + nine, forge.Seen, model.Closed, 9},
		{"code_scanning_alert", "reopened_by_user", ``, forge.Reopened, model.Open, 8},
		{"secret_scanning_alert", "created", `"state": null`, forge.Opened, model.Open, 8},
		{"secret_scanning_alert", "resolved", `"state": null`, forge.Seen, model.Closed, 8},
		{"secret_scanning_alert", "validated", `"state": null, "resolved_at": ` + nine, forge.Seen, model.Closed, 9},
	} {
		thread := threads[c.event]
		thread.Kind, thread.State, thread.CreatedAt, thread.UpdatedAt = model.Alert, c.state, hour(8), hour(c.hour)
		cases[c.event+" "+c.action+" "+string(c.state)] = forgetest.Translation{
			Event: c.event + " " + c.action, Payload: merge(alertJSON, `{"action": "`+c.action+`", "alert": {`+c.fields+`}}`),
			Want: []forge.Change{{Action: c.want, Repo: apiWithMain, Actor: bob, Thread: thread}},
		}
	}
	adapter.WantTranslated(t, cases)
}

const deployRunJSON = `{"id": 801, "name": "Deploy", "display_title": "Add an index", "actor": {"id": 1, "login": "alice"},
	"created_at": "2026-03-02T08:00:00Z", "updated_at": "2026-03-02T09:00:00Z"}`

const approversJSON = `[{"type": "User", "reviewer": {"id": 3, "login": "carol"}}, {"type": "Team", "reviewer": {"id": 7, "name": "Ops!", "slug": "ops"}}]`

// The numbers are stored, so they must not change.
var deploymentNumbers = map[string]int64{"production": 801<<15 + 12768, "staging": 801<<15 + 2341}

func deployment(environment string, state model.State, at model.Time) forge.Thread {
	return forge.Thread{
		Kind: model.Deployment, Number: deploymentNumbers[environment], Ref: environment, Title: "Add an index",
		State: state, Author: alice, CreatedAt: hour(8), UpdatedAt: at,
	}
}

var approvalRequest = forge.Change{
	Action: forge.ReviewRequested, Repo: api, Thread: deployment("production", model.Open, hour(9)),
	People: []forge.Person{carol}, Teams: []forge.Team{{ID: 7, Name: "ops"}},
}

func TestDeployments(t *testing.T) {
	t.Parallel()
	runJSON := merge(repoJSON, `{"workflow_run": `+deployRunJSON+`}`)
	status := func(state string) string {
		return merge(runJSON, `{"action": "created", "deployment": {"environment": "production"},
			"deployment_status": {"state": "`+state+`", "created_at": "2026-03-02T10:00:00Z"}}`)
	}
	ended := func(environment string) forge.Change {
		return forge.Change{Action: forge.Seen, Repo: api, Actor: bob, Thread: deployment(environment, model.Closed, hour(10))}
	}
	const ofStatus = "deployment_status created"
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"requested": {
			Event: "deployment_review requested", Want: []forge.Change{approvalRequest},
			Payload: merge(runJSON, `{"action": "requested", "environment": "production", "since": "2026-03-02T09:00:00Z", "reviewers": `+approversJSON+`}`),
		},
		"two approved at once": {
			Event: "deployment_review approved", Want: []forge.Change{ended("production"), ended("staging")},
			Payload: merge(runJSON, `{"action": "approved", "comment": "Go ahead.", "since": "2026-03-02T10:00:00Z",
				"workflow_job_runs": [{"environment": "production"}, {"environment": "staging"}]}`),
		},
		"rejected": {
			Event: "deployment_review rejected", Want: []forge.Change{ended("staging")},
			Payload: merge(runJSON, `{"action": "rejected", "comment": "No.", "workflow_job_run": {"environment": "staging", "updated_at": "2026-03-02T10:00:00Z"}}`),
		},
		"waiting": {
			Event: ofStatus, Payload: status("waiting"),
			Want: []forge.Change{{Action: forge.Reopened, Repo: api, Actor: bob, Thread: deployment("production", model.Open, hour(10)), NeedsCatchUp: true}},
		},
		"no longer waiting": {Event: ofStatus, Payload: status("queued"), Want: []forge.Change{ended("production")}},
		"not by Actions":    {Event: ofStatus, Payload: merge(status("queued"), `{"workflow_run": null}`)},
	})
}

func TestPayloadsWithoutTheirThreadAreRefused(t *testing.T) {
	t.Parallel()
	cases := map[string]forgetest.Refusal{}
	for event, action := range map[string]string{
		"discussion": "created", "commit_comment": "created", "dependabot_alert": "created", "deployment_review": "requested", "issues": "transferred",
	} {
		cases[event] = forgetest.Refusal{Event: event, Payload: merge(repoJSON, `{"action": "`+action+`"}`), Want: model.KindInvalid}
	}
	adapter.WantRefused(t, cases)
}
