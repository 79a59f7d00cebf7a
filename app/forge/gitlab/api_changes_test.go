package gitlab_test

import (
	"testing"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

const notInThisEdition = `{"errors": [{"message": "Field doesn't exist on type 'Project'", "extensions": {"code": "undefinedField"}}]}`

func TestAQuietProjectCostsThreeRequests(t *testing.T) {
	t.Parallel()
	client, requests := answers{
		"/projects/10/merge_requests": `[]`, "/projects/10/issues": `[]`, "/projects/10/releases": `[{"tag_name": "v1", "created_at": ` + at(7) + `}]`,
	}.serve(t)
	changes, err := client.Changes(t.Context(), api, hour(8), nil)
	wantBriefs(t, changes, err)
	if got := requests.Load(); got != 3 {
		t.Errorf("it took %d requests", got)
	}
}

func TestAMergeRequestsHistory(t *testing.T) {
	t.Parallel()
	pushedFrom := func(sha string) string {
		return "added 1 commit\n\n[Compare with previous version](/diffs?diff_id=1&start_sha=" + sha + ")"
	}
	gitLab := answers{
		"/projects/10/merge_requests": `[{"iid": 2, "state": "opened", "sha": "ccc", "labels": ["bug"], "source_branch": "topic",
			"target_branch": "main", "merge_user": {"id": 2, "username": "bob"}, "created_at": ` + at(1) + `}]`,
		"/projects/10/merge_requests/2/notes": list(
			systemNote(1, 2, "bob", "requested changes"),
			systemNote(2, 3, "alice", pushedFrom("aaa")),
			systemNote(3, 4, "carol", "approved this merge request"),
			systemNote(4, 5, "dave", "approved this merge request"),
			systemNote(5, 6, "alice", pushedFrom("bbb")),
			systemNote(6, 7, "alice", "reset approvals from @carol and @dave by pushing to the branch"),
			systemNote(7, 8, "dave", "approved this merge request"),
		),
		"/api/graphql": `{"data": {"project": {"mergeRequests": {"nodes": [{"iid": "2", "diffStatsSummary": {"fileCount": 3, "additions": 30, "deletions": 6}}]}}}}`,
	}
	changes, err := gitLab.client(t).Changes(t.Context(), api, 0, nil)
	wantBriefs(t, changes, err, "opened acme/api !2", "reviewed acme/api !2 aaa", "reviewed acme/api !2 bbb", "reviewed acme/api !2 bbb",
		"head_moved acme/api !2 bbb", "review_dismissed acme/api !2 carol", "reviewed acme/api !2 ccc", "seen acme/api !2")
	got := changes[0].Thread
	if got.Size != (model.Size{Files: 3, Additions: 30, Deletions: 6}) || got.Labels[0] != "bug" || got.HeadBranch != "topic" || got.BaseBranch != "main" {
		t.Errorf("the facts are %+v", got)
	}
	if got.Merger != (forge.Person{}) || got.MergeSHA != "" {
		t.Errorf("one that is only set to merge has %+v", got)
	}

	gitLab = answers{"/projects/10/merge_requests": gitLab["/projects/10/merge_requests"], "/projects/10/merge_requests/2/notes": `[]`}
	changes, err = gitLab.client(t).Changes(t.Context(), api, 0, nil)
	wantBriefs(t, changes, err, "opened acme/api !2", "seen acme/api !2") // without a size
}

func TestAnIssueIsFollowedThroughItsMoves(t *testing.T) {
	t.Parallel()
	first, second := systemNote(2, 9, "bob", "moved from api#1"), systemNote(4, 10, "bob", "moved from acme/web#5")
	gitLab := answers{
		"/projects/10/issues/1":       `{"iid": 1, "state": "closed", "moved_to_id": 105, "closed_at": ` + at(9) + `}`,
		"/projects/10/issues/1/notes": list(systemNote(1, 9, "bob", "moved to web#5")),
		"/projects/acme/web":          `{"id": 11, "path_with_namespace": "acme/web"}`,
		"/projects/11/issues/5":       `{"iid": 5, "state": "closed", "moved_to_id": 107}`,
		"/projects/11/issues/5/notes": list(first, systemNote(3, 10, "bob", "moved to acme/tools/cli#7")),
		"/projects/acme/tools/cli":    `{"id": 12, "path_with_namespace": "acme/tools/cli"}`,
		"/projects/12/issues/7":       `{"iid": 7, "state": "opened", "created_at": ` + at(1) + `}`,
		"/projects/12/issues/7/notes": list(first, second),
	}
	changes, err := gitLab.client(t).ThreadChanges(t.Context(), api, model.Issue, 1, hour(8))
	wantBriefs(t, changes, err, "moved acme/tools/cli #7")
	if c := changes[0]; c.From != (forge.Origin{RepoID: 10, Number: 1}) || c.Thread.State != model.Open {
		t.Errorf("seen from where it was, the move is %+v", c)
	}

	changes, err = gitLab.client(t).ThreadChanges(t.Context(), changes[0].Repo, model.Issue, 7, hour(8))
	wantBriefs(t, changes, err, "moved acme/tools/cli #7", "seen acme/tools/cli #7")
	if changes[0].From != (forge.Origin{RepoID: 11, Number: 5}) {
		t.Errorf("seen from where it is, it came from %+v", changes[0].From)
	}

	hidden := answers{"/projects/10/issues/1": gitLab["/projects/10/issues/1"], "/projects/10/issues/1/notes": `[]`}
	changes, err = hidden.client(t).ThreadChanges(t.Context(), api, model.Issue, 1, hour(8))
	wantBriefs(t, changes, err, "seen acme/api #1")

	if _, err := hidden.client(t).ThreadChanges(t.Context(), api, model.Issue, 2, hour(8)); !rest.Is(err, rest.Missing) {
		t.Errorf("a deleted issue gives %v", err)
	}
}

func TestAReleaseHasTheNumberOfItsWebhook(t *testing.T) {
	t.Parallel()
	releases := func(graphQL string) ([]forge.Change, error) {
		return answers{
			"/projects/10/merge_requests": `[]`, "/projects/10/issues": `[]`, "/api/graphql": graphQL,
			"/projects/10/releases": `[{"tag_name": "v1.2.0", "name": "Faster search", "created_at": "2026-03-02T08:00:00.900Z",
				"author": {"id": 2, "username": "bob"}, "_links": {"self": "https://gitlab.example.com/v1.2.0"}}]`,
		}.client(t).Changes(t.Context(), api, hour(8), nil)
	}
	changes, err := releases(`{"data": {"project": {"release": {"id": "gid://gitlab/Release/401"}}}}`)
	wantChanges(t, changes, err, forge.Change{Action: forge.Opened, Repo: api, Actor: bob, Thread: forge.Thread{
		Kind: model.Release, Number: 401, Ref: "v1.2.0", Title: "Faster search", State: model.Published,
		URL: "https://gitlab.example.com/v1.2.0", Author: bob, CreatedAt: hour(8), UpdatedAt: hour(8),
	}})
	changes, err = releases(notInThisEdition)
	wantBriefs(t, changes, err)
	if _, err := releases(`{"errors": [{"message": "Timeout on Project.release"}]}`); !rest.Is(err, rest.Broken) {
		t.Errorf("a query that failed gives %v, so it would not be tried again", err)
	}
}
