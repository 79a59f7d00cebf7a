package gitlab_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

var withMain = forgetest.Edit(api, func(r *forge.Repo) { r.DefaultBranch = "main" })

const listedPipeline = `{
	"id": 501, "project_id": 10, "status": "failed", "sha": "c0ffee", "ref": "refs/merge-requests/2/head", "source": "merge_request_event",
	"created_at": "2026-03-02T08:00:00.250Z", "finished_at": "2026-03-02T10:00:00.750Z", "web_url": "https://gitlab.example.com/acme/api/-/pipelines/501"
}`

func TestAMergeRequestsPipelineIsAsItsWebhookHasIt(t *testing.T) {
	t.Parallel()
	failure := []forge.Change{
		result(model.CheckPending, hour(9), ofPull, lastJob(7)), result(model.CheckFailure, hour(10), ofPull, lastJob(7), linkTo("/-/jobs/7")),
	}
	for name, c := range map[string]struct {
		pipeline string
		pushedAt int
		want     []forge.Change
	}{
		"on the head":                    {listedPipeline, 7, failure},
		"on an earlier head":             {merge(listedPipeline, `{"sha": "facade"}`), 7, nil},
		"on a merged result":             {merge(listedPipeline, `{"sha": "facade", "ref": "refs/merge-requests/2/merge"}`), 7, failure},
		"on a train":                     {merge(listedPipeline, `{"sha": "facade", "ref": "refs/merge-requests/2/train"}`), 7, failure},
		"on an earlier head's own merge": {merge(listedPipeline, `{"sha": "facade", "ref": "refs/merge-requests/2/merge"}`), 9, nil},
		"none":                           {"null", 7, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			changes, err := answers{
				"/projects/10/merge_requests/2": `{"sha": "c0ffee", "source_branch": "topic", "head_pipeline": ` + c.pipeline + `}`,
				"/projects/10/merge_requests/2/versions": list(
					`{"head_commit_sha": "c0ffee", "created_at": `+at(11)+`}`, `{"head_commit_sha": "c0ffee", "created_at": `+at(c.pushedAt)+`}`,
					`{"head_commit_sha": "decade", "created_at": `+at(1)+`}`,
				),
				"/projects/10/pipelines/501/jobs": `[{"id": 7, "status": "failed", "finished_at": "2026-03-02T09:00:00.500Z"}]`,
			}.client(t).Checks(t.Context(), api, "c0ffee", 2)
			wantChanges(t, changes, err, c.want...)
		})
	}
}

func TestTheDefaultBranchHasItsLatestPipelineThatCounts(t *testing.T) {
	t.Parallel()
	changes, err := answers{
		"/projects/10/pipelines":     `[{"id": 502, "source": "security_orchestration_policy"}, {"id": 501, "source": "push"}, {"id": 500, "source": "push"}]`,
		"/projects/10/pipelines/501": merge(listedPipeline, `{"status": "success", "ref": "main", "source": "push"}`),
	}.client(t).Checks(t.Context(), withMain, "c0ffee", 0)
	wantChanges(t, changes, err, result(model.CheckSuccess, hour(10), func(c *forge.Change) { c.Repo, c.Check.Workflow, c.Check.Branch = withMain, "main", "main" }))
}

func TestTheHeadAndWhoPushedIt(t *testing.T) {
	t.Parallel()
	const path = "/projects/10/repository/branches/main"
	branch := `{"commit": {"id": "c0ffee", "message": "Tidy\n", "committed_date": ` + at(7) + `}}`
	events := `[
		{"author": {"id": 3, "username": "carol"}, "push_data": {"ref_type": "branch", "ref": "topic", "commit_to": "c0ffee"}},
		{"author": {"id": 2, "username": "bob"}, "created_at": ` + at(9) + `, "push_data": {"ref_type": "branch", "ref": "main", "commit_from": "facade", "commit_to": "c0ffee"}}
	]`
	byNobody := forge.Change{Action: forge.Pushed, Repo: withMain, At: hour(7), Push: forge.Push{Branch: "main", SHA: "c0ffee", Title: "Tidy"}}
	byBob := forgetest.Edit(byNobody, func(c *forge.Change) { c.Actor, c.At, c.Push.Before = bob, hour(9), "facade" })
	for name, c := range map[string]struct {
		gitLab answers
		known  string
		want   forge.Change
	}{
		"new":                 {answers{path: branch, "/projects/10/events": events}, "facade", byBob},
		"without its event":   {answers{path: branch}, "", byNobody},
		"known":               {answers{path: branch}, "c0ffee", forge.Change{}},
		"an empty repository": {answers{}, "", forge.Change{}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := c.gitLab.client(t).Head(t.Context(), withMain, c.known)
			wantChanges(t, []forge.Change{got}, err, c.want)
		})
	}
}
