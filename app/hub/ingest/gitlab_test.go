package ingest_test

import (
	"maps"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestGitLabOpeningAssignsAndAsks(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "merge_request")
	opened := f.Act("open", "alice", apptest.JSON{"reviewers": connectiontest.Accounts("bob"), "assignees": connectiontest.Accounts("carol")})
	f.Send(opened, opened)

	f.WantEvents(model.PullOpened, model.ThreadAssigned, model.ReviewRequested)
	f.WantLine("bob", connectiontest.GitLabRequest, "review_requested", 1)
	f.WantLine("carol", "alice assigned you !12: Add rate limits", "assigned", 1)
	f.As("bob").Get("/api/repos").Want(http.StatusOK, "acme@corp/tools~cli")
}

func TestGitLabReviewFromRequestToMerge(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "merge_request")
	bob := func(state string, again bool) []apptest.JSON {
		return []apptest.JSON{{"id": 3, "username": "bob", "state": state, "re_requested": again}}
	}
	f.Send(f.Update("alice", "reviewers", nil, bob("unreviewed", false)))
	f.Send(f.Update("bob", "reviewers", bob("unreviewed", false), bob("requested_changes", false)))
	f.WantLine("alice", "bob requested changes on !12: Add rate limits", "author", 1)

	f.Send(f.Update("alice", "reviewers", bob("requested_changes", false), bob("unreviewed", true)))
	f.WantLine("bob", connectiontest.GitLabRequest, "review_requested", 2)

	f.Step = 0
	f.Send(f.Act("approval", "bob"), f.Act("approved", "bob"), f.Update("bob", "reviewers", bob("unreviewed", false), bob("approved", false)))
	f.WantLine("alice", "bob approved !12: Add rate limits", "author", 2)
	f.WantRows("open_requests", 0)

	f.Thread["state"] = "merged"
	f.Send(f.Act("merge", "bob"))
	f.WantLine("alice", "bob merged !12: Add rate limits", "author", 3)
}

func TestGitLabReplacedReviewerIsNoLongerAsked(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "merge_request")
	f.Send(f.Update("alice", "reviewers", nil, connectiontest.Accounts("bob")), f.Update("alice", "reviewers", connectiontest.Accounts("bob"), connectiontest.Accounts("carol")))
	f.WantInbox("carol", connectiontest.GitLabRequest)
	f.WantRows("open_requests", 1)
}

func TestGitLabDraftIsAnnouncedWhenReady(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "merge_request")
	f.PublicWatchedBy("carol")
	f.Thread["draft"] = true
	f.Send(f.Act("open", "alice"))
	f.WantInbox("carol")
	f.Thread["draft"] = false
	f.Send(f.Act("update", "alice", apptest.JSON{"changes": apptest.JSON{"draft": apptest.JSON{"previous": true, "current": false}}}))
	f.WantLine("carol", "alice opened pull request !12: Add rate limits", "watching", 1)
}

func TestGitLabNumbersIssuesAndMergeRequestsApart(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "merge_request")
	f.PublicWatchedBy("carol")
	f.Send(f.Act("open", "alice"))
	f.Object, f.Thread["title"] = "issue", "Too many requests"
	f.Send(f.Act("open", "alice"))
	f.WantInbox("carol", "alice opened issue #12: Too many requests", "alice opened pull request !12: Add rate limits")
}

func TestGitLabNotes(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "issue")
	f.Repo["visibility_level"] = 20
	f.Send(f.Note("bob", "mentioned in commit abc by @carol", apptest.JSON{"system": true}))
	f.WantInbox("alice")

	f.Send(f.Note("bob", "@alice?", nil), f.Note("bob", "@alice, @carol?", apptest.JSON{"id": 2, "action": "update"}))
	f.WantLine("alice", "bob mentioned you in #12: Add rate limits", "mentioned", 1)
	f.WantLine("carol", "bob mentioned you in #12: Add rate limits", "mentioned", 1)
	f.WantEvents(model.CommentCreated)
}

func TestGitLabConfidentialThreadsAndInternalNotesStayWithTheirPeople(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	f := connectiontest.NewGitLab(t, "issue", apptest.Receivers(receiver))
	f.PublicWatchedBy("carol")
	f.Admin().Post("/api/orgs/acme@corp/hooks", apptest.JSON{"url": receiver.URL, "events": []string{"*"}})

	f.Send(f.Note("bob", "@carol must not see this", apptest.JSON{"internal": true}))
	f.WantInbox("alice", "bob commented on #12: Add rate limits")
	f.WantInbox("carol")

	maps.Copy(f.Thread, apptest.JSON{"iid": 13, "title": "Leak", "confidential": true, "description": "@carol"})
	f.Send(f.Act("open", "alice", apptest.JSON{"assignees": connectiontest.Accounts("bob")}))
	f.WantInbox("bob", "alice assigned you #13: Leak")
	f.WantInbox("carol")

	f.Send(f.Update("alice", "assignees", connectiontest.Accounts("bob"), connectiontest.Accounts()))
	f.WantInbox("bob")
	f.Settle()
	if got := receiver.Requests(); len(got) != 1 || got[0].Event != "ping" {
		t.Errorf("the receiver got %d requests", len(got))
	}
}

func TestGitLabThreadMadeConfidentialLeavesOtherInboxes(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "issue")
	f.PublicWatchedBy("carol")
	opened := f.Act("open", "alice")
	f.Send(opened)
	f.WantInbox("carol", "alice opened issue #12: Add rate limits")
	f.Thread["confidential"] = true
	f.Send(f.Act("update", "alice"), opened)
	f.WantInbox("carol")
}

func TestGitLabFeatureLimitedToMembersIsNotPublic(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "merge_request")
	f.Repo["merge_requests_access_level"] = "private"
	f.PublicWatchedBy("carol")
	delete(f.Repo, "merge_requests_access_level")
	f.Send(f.Act("open", "alice"))
	f.Object = "issue"
	f.Send(f.Act("open", "alice"))
	f.WantInbox("carol", "alice opened issue #12: Add rate limits")
}

func TestGitLabFailedPipeline(t *testing.T) {
	t.Parallel()
	const failed = "pipeline failed on !12: Add rate limits"
	f := connectiontest.NewGitLab(t, "merge_request")
	pipeline := func(sha, status string, mergeRequest apptest.JSON) forgetest.Request {
		return f.Hook("pipeline", "alice", apptest.JSON{"merge_request": mergeRequest, "object_attributes": apptest.JSON{
			"sha": sha, "status": status, "variables": []apptest.JSON{{"key": "DEPLOY_KEY", "value": "swordfish"}},
		}})
	}
	ours, anotherProjects := apptest.JSON{"iid": 12, "target_project_id": 1}, apptest.JSON{"iid": 12, "target_project_id": 2}
	f.Send(f.Act("open", "alice"), pipeline("aaa", "running", nil), pipeline("zzz", "failed", anotherProjects))
	f.WantInbox("alice")
	f.Send(pipeline("aaa", "failed", nil))
	f.WantLine("alice", failed, "author", 1)

	f.Thread["last_commit"] = apptest.JSON{"id": "bbb"}
	f.Send(f.Act("update", "alice"), pipeline("aaa", "failed", ours))
	f.WantLine("alice", failed, "author", 1)
	f.Send(pipeline("trial-merge", "failed", ours))
	f.WantLine("alice", failed, "author", 2)

	f.Stop()
	stored, err := os.ReadFile(f.Config.DB)
	f.Must(err)
	if strings.Contains(string(stored)+f.Log(), "swordfish") {
		t.Error("a pipeline's variable was stored or logged")
	}
}

func TestGitLabPipelineThatEndedBeforeItsStartArrivedHasFailed(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "merge_request")
	running := f.Hook("pipeline", "alice", apptest.JSON{"object_attributes": apptest.JSON{"id": 7, "sha": "aaa", "status": "running"}})
	failed := f.Hook("pipeline", "alice", apptest.JSON{"object_attributes": apptest.JSON{
		"id": 7, "sha": "aaa", "status": "failed", "finished_at": f.Now().Add(-2 * time.Second),
	}})
	f.Send(f.Act("open", "alice"), running, failed)
	f.Advance(time.Minute)
	f.Send(running)
	f.WantLine("alice", "pipeline failed on !12: Add rate limits", "author", 1)
	f.WantReviews("alice", "Add rate limits: "+string(model.StandingFailing))
}

func TestGitLabReleaseAndDeletedProject(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "")
	f.PublicWatchedBy("carol")
	release := func(action string) forgetest.Request {
		return f.Request("", apptest.JSON{"object_kind": "release", "action": action, "id": 8, "tag": "v1.2.0", "name": "Spring", "project": f.Repo})
	}
	f.Send(release("create"), release("update"), release("create"))
	f.WantLine("carol", "Someone published v1.2.0: Spring", "watching", 1)

	f.Send(f.Request("", apptest.JSON{"event_name": "project_destroy", "project_id": 1}))
	f.WantInbox("carol")
}
