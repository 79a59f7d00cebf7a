package gitlab_test

import (
	"maps"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

const pipelineFailed = "pipeline failed on !12: Add rate limits"

func openMergeRequest(t *testing.T) connectiontest.GitLab {
	f := connectiontest.NewGitLab(t, "merge_request")
	f.Send(f.Act("open", "alice"))
	return f
}

// pipelineHook is about pipeline 501 on the first head of !12, unless the attributes say otherwise.
func pipelineHook(f connectiontest.GitLab, status string, attributes apptest.JSON, jobs ...apptest.JSON) forgetest.Request {
	all := apptest.JSON{"id": 501, "sha": "aaa", "ref": "topic", "status": status}
	maps.Copy(all, attributes)
	return f.Hook("pipeline", "alice", apptest.JSON{"object_attributes": all, "builds": jobs, "merge_request": apptest.JSON{"iid": 12}})
}

func TestAFailureDatedBeforeItsFirstWebhookStands(t *testing.T) {
	t.Parallel()
	for _, order := range [][2]int{{0, 1}, {1, 0}} {
		f := openMergeRequest(t)
		hooks := []forgetest.Request{pipelineHook(f, "running", nil), pipelineHook(f, "failed", apptest.JSON{"finished_at": f.Now().Add(-2 * time.Second)})}
		f.Send(hooks[order[0]], hooks[order[1]])
		f.WantLine("alice", pipelineFailed, "author", 1)
		f.WantRows("checks WHERE state = 'failure'", 1)
	}
}

func TestARetriedPipelineThatFailsAgainIsAnnouncedAgain(t *testing.T) {
	t.Parallel()
	for name, order := range map[string][]int{"in order": {0, 1, 2}, "running comes late": {0, 2, 1}, "running is lost": {0, 2}, "repeated": {0, 1, 0, 2, 1, 2, 0}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := openMergeRequest(t)
			began, ended, retried, endedAgain := f.Tick(), f.Tick(), f.Tick(), f.Tick()
			hooks := []forgetest.Request{
				pipelineHook(f, "failed", apptest.JSON{"finished_at": ended}, apptest.JSON{"id": 1, "status": "failed", "created_at": began, "finished_at": ended}),
				pipelineHook(f, "running", apptest.JSON{"finished_at": ended}, apptest.JSON{"id": 2, "status": "running", "created_at": retried}),
				pipelineHook(f, "failed", apptest.JSON{"finished_at": endedAgain}, apptest.JSON{"id": 2, "status": "failed", "created_at": retried, "finished_at": endedAgain}),
			}
			for _, i := range order {
				f.Send(hooks[i])
			}
			f.WantEvents(model.PullOpened, model.CheckFailed, model.CheckFailed)
			f.WantRows("checks WHERE state = 'failure'", 1)
		})
	}
}

func TestALaterPipelineOfTheSameBranchReplacesAnEarlierOne(t *testing.T) {
	t.Parallel()
	f := openMergeRequest(t)
	f.Send(pipelineHook(f, "success", apptest.JSON{"id": 502, "finished_at": f.Tick()}), pipelineHook(f, "failed", apptest.JSON{"finished_at": f.Tick()}))
	f.WantInbox("alice")
}
