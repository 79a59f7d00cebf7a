package gitea_test

import (
	"fmt"
	"reflect"
	"strconv"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
)

func TestHead(t *testing.T) {
	t.Parallel()
	const branch = `{"commit": {"id": "c0ffee", "message": "Add an index\n", "url": "https://git.example.com/c0ffee", "timestamp": "2026-03-02T08:00:00Z"}}`
	push := func(login, ref string) string {
		content := strconv.Quote(`{"HeadCommit": {"Sha1": "c0ffee"}, "CompareURL": "acme/api/compare/decade...c0ffee"}`)
		return fmt.Sprintf(`{"op_type": "commit_repo", "act_user": {"id": 2, "login": %q}, "ref_name": %q, "content": %s, "created": "2026-03-02T09:00:00Z"}`, login, ref, content)
	}
	elsewhere := push("carol", "refs/heads/index")
	byNobody := forgetest.Edit(pushed, func(c *forge.Change) { c.Actor, c.At, c.Push.Before = forge.Person{}, hour(8), "" })
	for name, c := range map[string]struct {
		answers
		known string
		want  forge.Change
	}{
		"known":           {answers{"/branches/main": branch}, "c0ffee", forge.Change{}},
		"empty":           {answers{"/branches/main": "404"}, "", forge.Change{}},
		"in the feed":     {answers{"/branches/main": branch, "/activities/feeds": "[" + elsewhere + "," + push("bob", "refs/heads/main") + "]"}, "", pushed},
		"not in the feed": {answers{"/branches/main": branch, "/activities/feeds": "[" + elsewhere + "]"}, "", byNobody},
		"without a feed":  {answers{"/branches/main": branch, "/activities/feeds": "404"}, "", byNobody},
	} {
		if got, err := serve(t, c.answers).Head(t.Context(), withMain, c.known); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s:\n got %+v, %v\nwant %+v", name, got, err, c.want)
		}
	}
}

func TestChecks(t *testing.T) {
	t.Parallel()
	const statuses = `{"statuses": [
		{"context": "CI / test (pull_request)", "status": "failure", "target_url": "/acme/api/actions/runs/12/jobs/0"},
		{"context": "CI / gone (pull_request)", "status": "failure", "target_url": "/acme/api/actions/runs/11/jobs/1"},
		{"context": "lint", "status": "success", "target_url": "https://ci.example.com/501"}
	]}`
	const runs = "https://git.example.com/acme/api/actions/runs/"
	const test, gone = "CI / test (pull_request) failure " + runs + "12/jobs/0", "CI / gone (pull_request) failure " + runs + "11/jobs/1"
	const lint = "lint success https://ci.example.com/501 0 "
	listed := fmt.Sprintf(`{"workflow_runs": [%s, %s, %s, %s]}`, runJSON, merge(runJSON, `{"index_in_repo": 11}`),
		merge(runJSON, `{"index_in_repo": 13, "commit_sha": "facade"}`), merge(runJSON, `{"index_in_repo": 14, "trigger_event": "issues"}`))
	for name, c := range map[string]struct {
		answers
		want []string
	}{
		"Gitea": {answers{"/version": giteaVersion}, []string{test + " 0 ", gone + " 0 ", lint}},
		"Forgejo": {
			answers{"/version": forgejoVersion, "/actions/runs": listed},
			[]string{"ci.yml (pull_request) failure " + runs + "12 12 ci.yml (pull_request)", test + " 12 ci.yml (pull_request)", lint},
		},
		"Forgejo, without a list of runs": {
			answers{"/version": forgejoVersion, "/actions/runs": "404"},
			[]string{test + " 12 CI / test (pull_request)", gone + " 11 CI / gone (pull_request)", lint},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.answers["/commits/c0ffee/status"] = statuses
			changes, err := serve(t, c.answers).Checks(t.Context(), api, "c0ffee", 2)
			wantLines(t, changes, err, func(c forge.Change) string {
				return fmt.Sprintf("%s %s %s %d %s", c.Check.Name, c.Check.State, c.Check.URL, c.Check.Suite, c.Check.Workflow)
			}, c.want...)
		})
	}
}
