package web_test

import (
	"maps"
	"net/http"
	"os"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

// inboundLab is inbound in GitLab's shapes, for a project in a subgroup.
type inboundLab struct {
	*inbound
	object string
}

func inboundGitLab(t *testing.T, object string, options ...apptest.Option) inboundLab {
	f := inboundLab{inboundConnect(t, model.GitLab, options...), object}
	f.repo = JSON{"id": 1, "path_with_namespace": "acme/tools/cli", "visibility_level": 0}
	f.thread = JSON{"iid": 12, "title": "Add rate limits", "state": "opened", "author_id": 2, "last_commit": JSON{"id": "aaa"}}
	return f
}

func (f inboundLab) hook(object, login string, fields ...JSON) forgetest.Request {
	return f.request("", append(fields, JSON{"object_kind": object, "project": f.repo, "user": inboundAccount(login)})...)
}

func (f inboundLab) act(action, login string, fields ...JSON) forgetest.Request {
	f.thread["action"], f.thread["updated_at"] = action, f.tick().Format("2006-01-02 15:04:05 MST")
	return f.hook(f.object, login, append(fields, JSON{"object_attributes": f.thread})...)
}

func (f inboundLab) update(login, field string, previous, current []JSON) forgetest.Request {
	return f.act("update", login, JSON{field: current, "changes": JSON{field: JSON{"previous": previous, "current": current}}})
}

func (f inboundLab) note(login, text string, attributes JSON) forgetest.Request {
	f.notes++
	note := JSON{"id": f.notes, "note": text, "created_at": f.tick()}
	maps.Copy(note, attributes)
	return f.hook("note", login, JSON{"object_attributes": note, f.object: f.thread})
}

func (f inboundLab) publicWatchedBy(login string) {
	f.repo["visibility_level"] = 20
	f.send(f.hook("push", "alice"))
	f.As(login).Put("/api/repos/acme@corp/tools~cli/subscription", nil)
}

const inboundLabAsked = "alice asked you to review !12: Add rate limits"

func TestGitLabOpeningAssignsAndAsks(t *testing.T) {
	t.Parallel()
	f := inboundGitLab(t, "merge_request")
	opened := f.act("open", "alice", JSON{"reviewers": inboundAccounts("bob"), "assignees": inboundAccounts("carol")})
	f.send(opened, opened)

	f.wantEvents(model.PullOpened, model.ThreadAssigned, model.ReviewRequested)
	f.WantLine("bob", inboundLabAsked, "review_requested", 1)
	f.WantLine("carol", "alice assigned you !12: Add rate limits", "assigned", 1)
	f.As("bob").Get("/api/repos").Want(http.StatusOK, "acme@corp/tools~cli")
}

func TestGitLabReviewFromRequestToMerge(t *testing.T) {
	t.Parallel()
	f := inboundGitLab(t, "merge_request")
	bob := func(state string, again bool) []JSON {
		return []JSON{{"id": 3, "username": "bob", "state": state, "re_requested": again}}
	}
	f.send(f.update("alice", "reviewers", nil, bob("unreviewed", false)))
	f.send(f.update("bob", "reviewers", bob("unreviewed", false), bob("requested_changes", false)))
	f.WantLine("alice", "bob requested changes on !12: Add rate limits", "author", 1)

	f.send(f.update("alice", "reviewers", bob("requested_changes", false), bob("unreviewed", true)))
	f.WantLine("bob", inboundLabAsked, "review_requested", 2)

	f.step = 0
	f.send(f.act("approval", "bob"), f.act("approved", "bob"), f.update("bob", "reviewers", bob("unreviewed", false), bob("approved", false)))
	f.WantLine("alice", "bob approved !12: Add rate limits", "author", 2)
	f.wantRows("open_requests", 0)

	f.thread["state"] = "merged"
	f.send(f.act("merge", "bob"))
	f.WantLine("alice", "bob merged !12: Add rate limits", "author", 3)
}

func TestGitLabReplacedReviewerIsNoLongerAsked(t *testing.T) {
	t.Parallel()
	f := inboundGitLab(t, "merge_request")
	f.send(f.update("alice", "reviewers", nil, inboundAccounts("bob")), f.update("alice", "reviewers", inboundAccounts("bob"), inboundAccounts("carol")))
	f.WantInbox("carol", inboundLabAsked)
	f.wantRows("open_requests", 1)
}

func TestGitLabDraftIsAnnouncedWhenReady(t *testing.T) {
	t.Parallel()
	f := inboundGitLab(t, "merge_request")
	f.publicWatchedBy("carol")
	f.thread["draft"] = true
	f.send(f.act("open", "alice"))
	f.WantInbox("carol")
	f.thread["draft"] = false
	f.send(f.act("update", "alice", JSON{"changes": JSON{"draft": JSON{"previous": true, "current": false}}}))
	f.WantLine("carol", "alice opened pull request !12: Add rate limits", "watching", 1)
}

func TestGitLabNumbersIssuesAndMergeRequestsApart(t *testing.T) {
	t.Parallel()
	f := inboundGitLab(t, "merge_request")
	f.publicWatchedBy("carol")
	f.send(f.act("open", "alice"))
	f.object, f.thread["title"] = "issue", "Too many requests"
	f.send(f.act("open", "alice"))
	f.WantInbox("carol", "alice opened issue #12: Too many requests", "alice opened pull request !12: Add rate limits")
}

func TestGitLabNotes(t *testing.T) {
	t.Parallel()
	f := inboundGitLab(t, "issue")
	f.repo["visibility_level"] = 20
	f.send(f.note("bob", "mentioned in commit abc by @carol", JSON{"system": true}))
	f.WantInbox("alice")

	f.send(f.note("bob", "@alice?", nil), f.note("bob", "@alice, @carol?", JSON{"id": 2, "action": "update"}))
	f.WantLine("alice", "bob mentioned you in #12: Add rate limits", "mentioned", 1)
	f.WantLine("carol", "bob mentioned you in #12: Add rate limits", "mentioned", 1)
	f.wantEvents(model.CommentCreated)
}

func TestGitLabConfidentialThreadsAndInternalNotesStayWithTheirPeople(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	f := inboundGitLab(t, "issue", apptest.Receivers(receiver))
	f.publicWatchedBy("carol")
	f.Admin().Post("/api/orgs/acme@corp/hooks", JSON{"url": receiver.URL, "events": []string{"*"}})

	f.send(f.note("bob", "@carol must not see this", JSON{"internal": true}))
	f.WantInbox("alice", "bob commented on #12: Add rate limits")
	f.WantInbox("carol")

	maps.Copy(f.thread, JSON{"iid": 13, "title": "Leak", "confidential": true, "description": "@carol"})
	f.send(f.act("open", "alice", JSON{"assignees": inboundAccounts("bob")}))
	f.WantInbox("bob", "alice assigned you #13: Leak")
	f.WantInbox("carol")

	f.send(f.update("alice", "assignees", inboundAccounts("bob"), inboundAccounts()))
	f.WantInbox("bob")
	f.Settle()
	if got := receiver.Requests(); len(got) != 1 || got[0].Event != "ping" {
		t.Errorf("the receiver got %d requests", len(got))
	}
}

func TestGitLabThreadMadeConfidentialLeavesOtherInboxes(t *testing.T) {
	t.Parallel()
	f := inboundGitLab(t, "issue")
	f.publicWatchedBy("carol")
	opened := f.act("open", "alice")
	f.send(opened)
	f.WantInbox("carol", "alice opened issue #12: Add rate limits")
	f.thread["confidential"] = true
	f.send(f.act("update", "alice"), opened)
	f.WantInbox("carol")
}

func TestGitLabFeatureLimitedToMembersIsNotPublic(t *testing.T) {
	t.Parallel()
	f := inboundGitLab(t, "merge_request")
	f.repo["merge_requests_access_level"] = "private"
	f.publicWatchedBy("carol")
	delete(f.repo, "merge_requests_access_level")
	f.send(f.act("open", "alice"))
	f.object = "issue"
	f.send(f.act("open", "alice"))
	f.WantInbox("carol", "alice opened issue #12: Add rate limits")
}

func TestGitLabFailedPipeline(t *testing.T) {
	t.Parallel()
	const failed = "pipeline failed on !12: Add rate limits"
	f := inboundGitLab(t, "merge_request")
	pipeline := func(sha, status string, mergeRequest JSON) forgetest.Request {
		return f.hook("pipeline", "alice", JSON{"merge_request": mergeRequest, "object_attributes": JSON{
			"sha": sha, "status": status, "variables": []JSON{{"key": "DEPLOY_KEY", "value": "swordfish"}},
		}})
	}
	ours, anotherProjects := JSON{"iid": 12, "target_project_id": 1}, JSON{"iid": 12, "target_project_id": 2}
	f.send(f.act("open", "alice"), pipeline("aaa", "running", nil), pipeline("zzz", "failed", anotherProjects))
	f.WantInbox("alice")
	f.send(pipeline("aaa", "failed", nil))
	f.WantLine("alice", failed, "author", 1)

	f.thread["last_commit"] = JSON{"id": "bbb"}
	f.send(f.act("update", "alice"), pipeline("aaa", "failed", ours))
	f.WantLine("alice", failed, "author", 1)
	f.send(pipeline("trial-merge", "failed", ours))
	f.WantLine("alice", failed, "author", 2)

	f.Stop()
	stored, err := os.ReadFile(f.Config.DB)
	f.Must(err)
	if strings.Contains(string(stored)+f.Log(), "swordfish") {
		t.Error("a pipeline's variable was stored or logged")
	}
}

func TestGitLabReleaseAndDeletedProject(t *testing.T) {
	t.Parallel()
	f := inboundGitLab(t, "")
	f.publicWatchedBy("carol")
	release := func(action string) forgetest.Request {
		return f.request("", JSON{"object_kind": "release", "action": action, "id": 8, "tag": "v1.2.0", "name": "Spring", "project": f.repo})
	}
	f.send(release("create"), release("update"), release("create"))
	f.WantLine("carol", "Someone published v1.2.0: Spring", "watching", 1)

	f.send(f.request("", JSON{"event_name": "project_destroy", "project_id": 1}))
	f.WantInbox("carol")
}

func TestGitLabWrongTokenIsRefused(t *testing.T) {
	t.Parallel()
	f := inboundGitLab(t, "issue")
	header, body := f.act("open", "alice").Signed()
	header.Set("X-Gitlab-Token", forgetest.Secret+"x")
	f.post(header, body).Want(http.StatusUnauthorized)
	f.wantRows("threads", 0)
}
