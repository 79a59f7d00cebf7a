package gitlab_test

import (
	"fmt"
	"testing"

	"belfry/app/model"
)

func TestWhatAnEditionLacksIsLeftOut(t *testing.T) {
	t.Parallel()
	changes, err := answers{"/api/graphql": notInThisEdition}.client(t).OtherChanges(t.Context(), api, hour(8))
	wantBriefs(t, changes, err)
}

func TestACommentIsMatchedWithItsCommit(t *testing.T) {
	t.Parallel()
	comment := func(id, hour int, on, position string) string {
		return fmt.Sprintf(`{"target_title": "Tidy", "note": {"id": %d, "created_at": %s, "noteable_type": %q, "position": %s}}`, id, at(hour), on, position)
	}
	changes, err := answers{
		"/projects/10/events": list(
			comment(1, 7, "Commit", "null"), comment(2, 9, "Issue", "null"), comment(3, 9, "Commit", "null"),
			comment(4, 9, "Commit", `{"head_sha": "ddd"}`), comment(5, 9, "Commit", "null"),
		),
		"/projects/10/repository/commits":                 `[{"id": "aaa", "message": "Tidy"}, {"id": "bbb", "message": "Other"}, {"id": "ccc", "message": "Tidy\n"}]`,
		"/projects/10/repository/commits/aaa/discussions": `[{"notes": [{"id": 1}]}]`,
		"/projects/10/repository/commits/ccc/discussions": `[{"notes": [{"id": 3}]}]`,
		"/projects/10/repository/commits/ddd":             `{"id": "ddd", "message": "Tidy"}`,
	}.client(t).OtherChanges(t.Context(), api, hour(8))
	wantBriefs(t, changes, err, "commented acme/api ccc", "commented acme/api ddd")
}

func TestADeploymentAsksThoseWhoMayStillApproveIt(t *testing.T) {
	t.Parallel()
	blocked := func(id int, environment string, rules ...string) string {
		return fmt.Sprintf(`{"id": %d, "status": "blocked", "environment": {"name": %q}, "approval_summary": {"rules": %s}}`, id, environment, list(rules...))
	}
	member := func(id int, login string, level int) string {
		return fmt.Sprintf(`{"id": %d, "username": %q, "state": "active", "access_level": %d}`, id, login, level)
	}
	const byAlice = `"deployment_approvals": [{"user": {"id": 1}, "created_at": "2026-03-02T09:00:00Z"}]`
	changes, err := answers{
		"/projects/10/deployments":   list(blocked(5, "eu"), blocked(4, "us"), blocked(3, "us"), blocked(2, "test"), blocked(1, "test")),
		"/projects/10/deployments/5": blocked(5, "eu", `{"user_id": 3, "required_approvals": 1}`, `{"group_id": 20, "required_approvals": 1}`),
		"/projects/10/deployments/4": blocked(4, "us", `{"access_level": 40, "required_approvals": 2, `+byAlice+`}`),
		"/projects/10/deployments/3": blocked(3, "us", `{"access_level": 40, "required_approvals": 1, `+byAlice+`}`),
		"/projects/10/deployments/2": blocked(2, "test"), // Its job only waits to be started.
		"/projects/10/members/all":   list(member(1, "alice", 50), member(2, "bob", 40), member(3, "carol", 30)),
		"/groups/20/members":         list(member(3, "carol", 30), member(4, "dave", 30)),
	}.client(t).OtherChanges(t.Context(), api, hour(8))
	wantBriefs(t, changes, err, "review_requested acme/api eu carol dave", "review_requested acme/api us bob", "seen acme/api us")
	if approved := changes[2].Thread; approved.State != model.Closed || approved.UpdatedAt != hour(9) {
		t.Errorf("the approved one is %+v", approved)
	}
}

func TestOnlyANewVulnerabilityIsRaised(t *testing.T) {
	t.Parallel()
	vulnerability := func(id int, state string, detected, updated int) string {
		return fmt.Sprintf(`{"url": "/v/%d", "state": %q, "created_at": %s, "updated_at": %s}`, id, state, at(detected), at(updated))
	}
	changes, err := answers{"/api/graphql": `{"data": {"project": {"vulnerabilities": {"pageInfo": {"hasNextPage": true}, "nodes": ` + list(
		vulnerability(4, "DETECTED", 9, 9), vulnerability(3, "DETECTED", 7, 9), vulnerability(2, "RESOLVED", 6, 9), vulnerability(1, "DETECTED", 5, 5),
	) + `}}}}`}.client(t).OtherChanges(t.Context(), api, hour(8))
	wantBriefs(t, changes, err, "opened acme/api Vulnerability 4", "seen acme/api Vulnerability 3", "seen acme/api Vulnerability 2")
	if changes[2].Thread.State != model.Closed {
		t.Errorf("the resolved one is %+v", changes[2].Thread)
	}
}

func TestAHookWithoutPushesIsOutdated(t *testing.T) {
	t.Parallel()
	for pushes, want := range map[string]bool{"true": false, "false": true} {
		hook, err := answers{"/groups/acme": `{"ip_restriction_ranges": null}`, "/groups/acme/hooks": `[{"url": "https://belfry.example.com/hooks/corp", "push_events": ` + pushes + `,
			"issues_events": true, "confidential_issues_events": true, "merge_requests_events": true, "note_events": true,
			"confidential_note_events": true, "pipeline_events": true, "deployment_events": true, "releases_events": true
		}]`}.client(t).Hook(t.Context(), "acme", "https://belfry.example.com/hooks/corp", 0)
		if err != nil || !hook.Exists || hook.IsOutdated != want {
			t.Errorf("with push_events %s: got %+v, %v", pushes, hook, err)
		}
	}
}
