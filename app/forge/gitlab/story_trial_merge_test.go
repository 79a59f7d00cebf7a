package gitlab_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
)

func TestATrialMergeOfAnEarlierHeadIsNotBlamedOnTheNextPush(t *testing.T) {
	t.Parallel()
	f := openMergeRequest(t)
	createdAt := f.Tick()
	f.Thread["last_commit"], f.Thread["oldrev"] = apptest.JSON{"id": "bbb"}, "aaa"
	f.Send(f.Act("update", "alice"))
	pushedAt := f.ForgeTime

	f.Send(pipelineHook(f, "failed", apptest.JSON{"sha": "trial-of-aaa", "created_at": createdAt, "finished_at": f.Tick()}))
	f.WantInbox("alice")
	f.Send(pipelineHook(f, "failed", apptest.JSON{"id": 502, "sha": "trial-of-bbb", "created_at": pushedAt.Add(-2 * time.Second), "finished_at": f.Tick()}))
	f.WantLine("alice", pipelineFailed, "author", 1)
}
