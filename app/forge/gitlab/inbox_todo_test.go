package gitlab_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// meaning is what a notification says of its news.
type meaning struct {
	kind       model.ThreadKind
	reason     model.Reason
	lead       string
	isFollowed bool
}

func meaningOf(n forge.Notification) meaning {
	return meaning{n.Thread.Kind, n.Reason, n.Lead, n.IsFollowed}
}

func TestWhatEachTodoMeans(t *testing.T) {
	for name, c := range map[string]struct {
		do   func(*scene)
		want meaning
	}{
		"mention":  {func(s *scene) { s.repo.OpenIssue("alice", "It", "For @Bob") }, meaning{model.Issue, model.ReasonMentioned, "", true}},
		"address":  {func(s *scene) { s.repo.OpenIssue("alice", "It", "").Comment("alice", "@bob?") }, meaning{model.Issue, model.ReasonMentioned, "", true}},
		"group":    {func(s *scene) { s.repo.OpenIssue("alice", "It", "For @acme/ops") }, meaning{model.Issue, model.ReasonTeamMention, "", true}},
		"assigned": {func(s *scene) { s.repo.OpenIssue("alice", "It", "").Assign("alice", "bob") }, meaning{model.Issue, model.ReasonAssigned, "", true}},
		"asked":    {func(s *scene) { s.repo.OpenPull("alice", "It", "").Ask("alice", "bob") }, meaning{model.Pull, model.ReasonReviewRequested, "", true}},
		"reviewed": {func(s *scene) { s.repo.OpenPull("bob", "It", "").RequestChanges("alice") }, meaning{model.Pull, model.ReasonAuthor, "", true}},
		"commit":   {func(s *scene) { s.repo.Push("alice", "It").Comment("alice", "See, @bob") }, meaning{model.Commit, model.ReasonMentioned, "", false}},
		"conflict": {func(s *scene) { s.repo.OpenPull("bob", "It", "").Conflict() }, meaning{model.Pull, model.ReasonAuthor, "Merge conflicts block", true}},
		"train": { // Its history has the removal, so a lead would tell of that twice.
			func(s *scene) { s.repo.OpenPull("bob", "It", "").Enqueue("bob").Dequeue() }, meaning{model.Pull, model.ReasonAuthor, "", true},
		},
		"pipeline": {
			func(s *scene) { s.repo.OpenPull("bob", "It", "").Head().Run("ci", "test").Fail("test") },
			meaning{model.Pull, model.ReasonAuthor, "The pipeline failed on", true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.org.Team("ops", "bob")
			c.do(s)
			n := s.only()
			wantEqual(t, meaningOf(n), nil, c.want)
			wantEqual(t, n.Repo, nil, forge.Repo{ID: s.repo.ID, FullName: "acme/api"})
			if !n.IsUnread || !n.IsAddressed || n.UpdatedAt != s.now() || n.Thread.Title != "It" {
				t.Errorf("got %+v", n)
			}
			s.wait(time.Hour)
			described, err := s.inbox().Describe(t.Context(), n)
			wantEqual(t, n.Thread, err, described)
		})
	}
}

func TestSeveralTodosOfAThreadAreOneNotification(t *testing.T) {
	s := newScene(t)
	pull := s.repo.OpenPull("bob", "Limits", "").Conflict()
	s.wait(time.Minute)
	pull.Comment("alice", "Look, @bob")
	first := s.only()
	if first.Lead != "Merge conflicts block" || first.UpdatedAt != s.now() {
		t.Errorf("got %+v, want the lead of the older to-do and the date of the newer", first)
	}

	s.wait(time.Minute)
	pull.Comment("alice", "Again, @bob")
	if next := s.only(); next.Lead != "" || next.ID == first.ID || next.UpdatedAt != s.now() {
		t.Errorf("got %+v, want the new to-do without the lead that has been told", next)
	}
}

func TestAccessRequestGetsALine(t *testing.T) {
	s := newScene(t)
	s.repo.Invite("dave", "bob")
	n := s.only()
	wantEqual(t, n.Thread, nil, forge.Thread{
		Kind: model.Other, Number: n.Thread.Number, Ref: "Access request", Title: "dave wants to join acme/api", State: model.Open,
		URL: s.URL + "/acme/api/-/project_members?tab=access_requests",
	})
	_, err := s.inbox().Describe(t.Context(), n)
	wantFault(t, err, rest.Inapplicable)
}

func TestOddTodosAreNotDropped(t *testing.T) {
	const inProject = `"project": {"id": 10, "path_with_namespace": "acme/api"}, `
	for fields, want := range map[string]string{
		`"action_name": "mentioned", "target_type": "Epic", "group": {"id": 1}, "target": {"id": 4, "iid": 2, "title": "Q3"}`: "Epic: Q3",
		`"action_name": "ssh_key_expired", "target_type": "Key", "target": {"id": 4, "title": "laptop"}`:                      "Time has run out for your SSH key: laptop",
		`"action_name": "transfer_failed", "target_type": "Namespace", "target": {"id": 4, "name": "Ops"}`:                    "GitLab could not transfer your Group: Ops",
		`"action_name": "duo_pro_access_granted", "target_type": "User", "target": {"id": 2, "name": "Bob"}`:                  "To-do: duo pro access granted",
		`"action_name": "brand_new", "target_type": "Novelty", "target": [], "body": "a comment's text"`:                      "To-do: brand new",
		`"action_name": null, "target_type": null, "target": null, "project": null`:                                           "To-do: To-do",

		inProject + `"action_name": "mentioned", "target_type": "DesignManagement::Design", "target": {"filename": "a.png"}`:          "Design: a.png",
		inProject + `"action_name": "assigned", "target_type": "AlertManagement::Alert", "target": {"iid": 3, "title": "Disk"}`:       "Alert: Disk",
		inProject + `"action_name": "assigned", "target_type": "Issue", "target": {"iid": 3, "title": "Up", "moved_to_id": 9}`:        "Issue: Up",
		inProject + `"action_name": "marked", "target_type": "Issue", "target": {"iid": 3, "title": "Up", "labels": [{}]}`:            "You added a to-do for #3: Up",
		inProject + `"action_name": "brand_new", "target_type": "MergeRequest", "target": {"id": 77, "iid": 3, "title": "Up"}`:        "!3: Up",
		inProject + `"action_name": "assigned", "target_type": "WorkItem", "target": {"iid": 3, "title": "Up", "issue_type": "task"}`: "#3: Up",
		inProject + `"action_name": "mentioned", "target_type": "Commit", "target": null`:                                             "To-do: mentioned",
	} {
		todo := fmt.Sprintf(`{"id": 7, "created_at": %s, %s}`, at(9), fields)
		listing, err := answers{"/todos": list("5", "null", todo)}.inbox(t).Poll(t.Context(), "")
		if err != nil || len(listing.Notifications) != 1 {
			t.Fatalf("%s gave %+v, %v", fields, listing, err)
		}
		n := listing.Notifications[0]
		got := strings.TrimSpace(fmt.Sprintf("%s %s: %s", n.Lead, n.Thread.Ref, n.Thread.Title))
		if got != want || n.ID != "7" || n.UpdatedAt != hour(9) || !strings.HasSuffix(n.Thread.URL, "/dashboard/todos") {
			t.Errorf("got %q in %+v, want %q", got, n, want)
		}
	}
}

func TestAnswerThatIsNoListIsAnError(t *testing.T) {
	for _, answer := range []string{"<html>Sign in</html>", `{"message": "hello"}`, `[{"id": 7`} {
		_, err := answers{"/todos": answer}.inbox(t).Poll(t.Context(), "")
		wantFault(t, err, rest.Garbled)
	}
}
