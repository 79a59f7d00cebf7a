package github_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestFactsOfAPullRequest(t *testing.T) {
	t.Parallel()
	detailedJSON := merge(pullJSON, `{"pull_request": {"labels": [{"name": "bug"}], "head": {"ref": "index"}, "base": {"ref": "main"},
		"changed_files": 3, "additions": 20, "deletions": 4, "merge_commit_sha": "facade"}}`)
	open := forgetest.Edit(pull, func(th *forge.Thread) {
		th.Labels, th.HeadBranch, th.BaseBranch, th.Size = []string{"bug"}, "index", "main", model.Size{Files: 3, Additions: 20, Deletions: 4}
	})
	merged := forgetest.Edit(open, func(th *forge.Thread) { th.State, th.MergeSHA, th.Merger = model.Merged, "facade", carol })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"pushed to, with a trial merge": {
			Event:   "pull_request synchronize",
			Payload: merge(detailedJSON, `{"action": "synchronize", "before": "decade", "after": "c0ffee"}`),
			Want:    []forge.Change{{Action: forge.HeadMoved, Repo: api, Actor: bob, Thread: open, Push: forge.Push{Before: "decade"}}},
		},
		"merged": {
			Event:   "pull_request closed",
			Payload: merge(detailedJSON, `{"action": "closed", "pull_request": {"state": "closed", "merged": true, "merged_by": {"id": 3, "login": "carol"}}}`),
			Want:    []forge.Change{{Action: forge.Closed, Repo: api, Actor: bob, Thread: merged}},
		},
	})
}

func TestMergeQueue(t *testing.T) {
	t.Parallel()
	cases := map[string]forgetest.Translation{
		"joined": {
			Event: "pull_request enqueued", Payload: merge(pullJSON, `{"action": "enqueued"}`),
			Want: []forge.Change{{Action: forge.Enqueued, Repo: api, Actor: bob, Thread: pull}},
		},
	}
	for reason, want := range map[string]forge.Change{
		"MERGE":                  {Action: forge.Seen, Actor: bob},
		"ALREADY_MERGED":         {Action: forge.Seen, Actor: bob},
		"MANUAL":                 {Action: forge.Dequeued, Actor: bob, Cause: "someone took it out"},
		"CI_FAILURE":             {Action: forge.Dequeued, Cause: "its checks failed"},
		"CI_TIMEOUT":             {Action: forge.Dequeued, Cause: "its checks took too long"},
		"MERGE_CONFLICT":         {Action: forge.Dequeued, Cause: "it has a merge conflict"},
		"QUEUE_CLEARED":          {Action: forge.Dequeued, Cause: "the queue was cleared"},
		"ROLL_BACK":              {Action: forge.Dequeued, Cause: "the queue was rolled back"},
		"BRANCH_PROTECTIONS":     {Action: forge.Dequeued, Cause: "it does not meet the branch's protection rules"},
		"GIT_TREE_INVALID":       {Action: forge.Dequeued, Cause: "GitHub could not build a valid tree for it"},
		"INVALID_MERGE_COMMIT":   {Action: forge.Dequeued, Cause: "its merge commit was not valid"},
		"UNKNOWN_REMOVAL_REASON": {Action: forge.Dequeued},
	} {
		want.Repo, want.Thread = api, pull
		cases[reason] = forgetest.Translation{
			Event: "pull_request dequeued", Payload: merge(pullJSON, `{"action": "dequeued", "reason": "`+reason+`"}`), Want: []forge.Change{want},
		}
	}
	adapter.WantTranslated(t, cases)
}
