package ingest_test

import (
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// wantOnlyMainsRunsToCount takes run, which gives the result of a new run for a branch on the head of main.
func wantOnlyMainsRunsToCount(f *connectiontest.Inbound, run func(branch string, passes bool) forgetest.Request) {
	f.T.Helper()
	f.Send(run("feature", false))
	f.WantEvents()
	f.Send(run("main", false), run("feature", true))
	f.WantEvents(model.BranchFailed)
	f.Send(run("feature", false), run("main", true))
	f.WantEvents(model.BranchFailed, model.BranchFixed)
}

func TestGitHubRunOfANewBranchAtMainsHeadSaysNothingOfMain(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Repo["default_branch"] = "main"
	f.Send(f.Event("push", "", "alice", apptest.JSON{"ref": "refs/heads/main", "after": "bbb"}))
	suite := 0
	wantOnlyMainsRunsToCount(f, func(branch string, passes bool) forgetest.Request {
		suite++
		return f.Event("workflow_run", "completed", "alice", apptest.JSON{"workflow_run": apptest.JSON{
			"name": "ci", "event": "push", "check_suite_id": suite, "head_sha": "bbb", "head_branch": branch, "updated_at": f.Tick(),
			"conclusion": map[bool]string{true: "success", false: "failure"}[passes],
		}})
	})
}

func TestGitHubRunThatIsNotAboutMainsHeadSaysNothingOfMain(t *testing.T) {
	t.Parallel()
	for event, file := range map[string]string{"issue_comment": ".github/workflows/bot.yml", "dynamic": "dynamic/dependabot/dependabot-updates"} {
		t.Run(event, func(t *testing.T) {
			t.Parallel()
			f := connectiontest.NewInbound(t, model.GitHub)
			f.Repo["default_branch"] = "main"
			f.Send(f.Event("push", "", "alice", apptest.JSON{"ref": "refs/heads/main", "after": "bbb"}))
			run := func(action, conclusion string) forgetest.Request {
				return f.Event("workflow_run", action, "bob", apptest.JSON{"workflow_run": apptest.JSON{
					"event": event, "path": file, "check_suite_id": 1, "head_sha": "bbb", "head_branch": "main",
					"conclusion": conclusion, "updated_at": f.Tick(),
				}})
			}
			f.Send(run("requested", ""))
			suite := apptest.JSON{
				"id": 1, "app": apptest.JSON{"slug": "github-actions"}, "head_sha": "bbb", "head_branch": "main",
				"conclusion": "failure", "updated_at": f.Tick(),
			}
			f.Send(f.Event("check_run", "completed", "bob", apptest.JSON{"check_run": apptest.JSON{
				"name": "job", "head_sha": "bbb", "conclusion": "failure", "completed_at": f.Tick(), "check_suite": suite,
			}}))
			f.Send(f.Event("check_suite", "completed", "bob", apptest.JSON{"check_suite": suite}), run("completed", "failure"))
			f.WantEvents()
		})
	}
}

func TestGitLabPipelineOfANewBranchAtMainsHeadSaysNothingOfMain(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "merge_request")
	f.Repo["default_branch"] = "main"
	f.Send(f.Hook("push", "alice", apptest.JSON{"ref": "refs/heads/main", "after": "bbb"}))
	pipeline := 0
	wantOnlyMainsRunsToCount(f.Inbound, func(branch string, passes bool) forgetest.Request {
		pipeline++
		return f.Hook("pipeline", "alice", apptest.JSON{"object_attributes": apptest.JSON{
			"id": pipeline, "source": "push", "sha": "bbb", "ref": branch, "finished_at": f.Tick(),
			"status": map[bool]string{true: "success", false: "failed"}[passes],
		}})
	})
}
