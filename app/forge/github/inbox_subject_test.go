package github_test

import (
	"fmt"
	"strings"
	"testing"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

const (
	repoPage   = "https://x.example/acme/api"
	listedRepo = `{"id":3,"full_name":"acme/api","private":true,"html_url":"` + repoPage + `","owner":{"id":9}}`
	commitSHA  = "6dcb09b5b57875f334f61aebed695e2e4193db5e"
)

// listOne lists a notification with the id 77. Path is the subject's within the repository, if it has one.
func listOne(t *testing.T, repo, kind, path, title, reason string) forge.Notification {
	t.Helper()
	address := "null"
	if path != "" {
		address = `"https://x.example/api/v3/repos/acme/api/` + path + `"`
	}
	listing, err := serve(t, answers{"/notifications": fmt.Sprintf(
		`[{"id":"77","unread":true,"reason":%q,"updated_at":"2026-03-03T12:00:00Z","last_read_at":"2026-03-03T12:00:00Z",
		"repository":%s,"subject":{"type":%q,"title":%q,"url":%s}}]`, reason, repo, kind, title, address)}).inbox().Poll(t.Context(), "")
	if err != nil || len(listing.Notifications) != 1 {
		t.Fatalf("got %+v, %v", listing, err)
	}
	return listing.Notifications[0]
}

func TestSubjectsThatBelfryHasAKindFor(t *testing.T) {
	for _, c := range []struct {
		kind, path string
		want       forge.Thread
	}{
		{"Issue", "issues/4", forge.Thread{Kind: model.Issue, Number: 4, Ref: "#4", URL: "/issues/4"}},
		{"PullRequest", "pulls/4", forge.Thread{Kind: model.Pull, Number: 4, Ref: "#4", URL: "/pull/4"}},
		{"Discussion", "discussions/4", forge.Thread{Kind: model.Discussion, Number: 4, Ref: "#4", URL: "/discussions/4"}},
		{"Release", "releases/4", forge.Thread{Kind: model.Release, Number: 4, Ref: "Release", State: model.Published, URL: "/releases"}},
		{"Commit", "commits/" + commitSHA, forge.Thread{
			Kind: model.Commit, Number: model.CommitNumber(commitSHA), Ref: "6dcb09b", State: model.Open, HeadSHA: commitSHA, URL: "/commit/" + commitSHA,
		}},
	} {
		c.want.Title, c.want.URL = "Add limits", repoPage+c.want.URL
		wantEqual(t, listOne(t, listedRepo, c.kind, c.path, "Add limits", "mention"), nil, forge.Notification{
			ID: "77", Repo: forge.Repo{ID: 3, OwnerID: 9, FullName: "acme/api", URL: repoPage, IsPrivate: true}, Thread: c.want,
			Reason: model.ReasonMentioned, IsUnread: true, UpdatedAt: noon, ReadAt: noon,
		})
	}
}

func TestAnyOtherSubjectGetsARefAndAPage(t *testing.T) {
	for _, c := range []struct{ kind, path, title, reason, want string }{
		{"CheckSuite", "", "CI workflow run, Attempt #2 failed for fix/a branch", "ci_activity", "Workflow run /actions?query=branch%3Afix%2Fa true [check:failed branch:failed]"},
		{"CheckSuite", "", "CI workflow run succeeded for main branch", "ci_activity", "Workflow run /actions?query=branch%3Amain false []"},
		{"CheckSuite", "", "Some other words", "ci_activity", "Workflow run /actions false []"},
		{"WorkflowRun", "", "alice requested your review", "approval_requested", "Deployment /actions?query=is%3Awaiting true [deployment:requested]"},
		{"RepositoryInvitation", "", "Invitation to join", "invitation", "Invitation /invitations true []"},
		{"RepositoryDependabotAlertsThread", "", "Vulnerable", "security_alert", "Dependabot alerts /security/dependabot false [alert:opened]"},
		{"RepositoryAdvisory", "", "A leak", "security_advisory_credit", "Security advisory /security/advisories true []"},
		{"Discussion", "", "Why & how", "mention", "Discussion /discussions?discussions_q=Why+%26+how false [discussion:opened comment:created]"},
		{"Issue", "", "It has no address", "mention", "Issue  false []"},
		{"SomeNewThing", "things/4", "Not yet invented", "new_reason", "Some new thing  false []"},
	} {
		n := listOne(t, listedRepo, c.kind, c.path, c.title, c.reason)
		wantEqual(t, fmt.Sprint(n.Thread.Ref, " ", strings.TrimPrefix(n.Thread.URL, repoPage), " ", n.IsAddressed, " ", n.AlsoToldAs), nil, c.want)
		if n.Thread.Kind != model.Other || n.Thread.Number != 77 || n.Thread.Title != c.title || n.Reason == 0 {
			t.Errorf("got %+v", n)
		}
	}

	if n := listOne(t, "null", "Gist", "", "Notes", "comment"); n.Repo != (forge.Repo{}) || !strings.HasSuffix(n.Thread.URL, "/notifications") {
		t.Errorf("without a repository, got %+v", n)
	}
}

func TestHistoryAndDescribeOfEachKind(t *testing.T) {
	const (
		by      = `"user":{"login":"alice"},"author":{"login":"alice"},"created_at":"2026-03-03T10:00:00Z"`
		comment = `{"event":"commented","id":1,"actor":{"login":"carol"},"user":{"login":"carol"},"commit_id":"` + commitSHA + `","created_at":"2026-03-03T11:00:00Z"}`
	)
	for _, c := range []struct {
		kind, path string
		requests   int
		want       []string
	}{
		{"Issue", "issues/4", 2, []string{"opened alice", "commented carol", "seen"}},
		{"PullRequest", "pulls/5", 3, []string{"opened alice", "reviewed carol approved", "seen"}},
		{"Release", "releases/6", 1, []string{"opened alice"}},
		{"Discussion", "discussions/7", 1, []string{"opened alice", "seen"}},
		{"Commit", "commits/" + commitSHA, 2, []string{"commented carol", "seen"}},
	} {
		t.Run(c.kind, func(t *testing.T) {
			n := listOne(t, listedRepo, c.kind, c.path, "Old title", "subscribed")
			s := serve(t, answers{
				"/issues/4": `{"number":4,"title":"New title",` + by + `}`, "/issues/4/timeline": "[" + comment + "]",
				"/pulls/5": `{"number":5,"title":"New title","state":"open",` + by + `}`, "/pulls/5/comments": "[]",
				"/issues/5/timeline":        `[{"event":"reviewed","id":2,"state":"approved","user":{"login":"carol"},"submitted_at":"2026-03-03T11:00:00Z"}]`,
				"/releases/6":               `{"id":6,"tag_name":"v1","name":"New title",` + by + `}`,
				"/graphql":                  `{"data":{"repository":{"discussion":{"number":7,"title":"New title",` + by + `}}}}`,
				"/commits?sha=" + commitSHA: `[{"sha":"` + commitSHA + `","commit":{"message":"New title"}}]`, commitSHA + "/comments": "[" + comment + "]",
			})
			thread, err := s.inbox().Describe(t.Context(), n)
			if err != nil || thread.Title != "New title" || thread.Kind != n.Thread.Kind || thread.Number != n.Thread.Number {
				t.Errorf("got %+v, %v", thread, err)
			}
			s.wantAsked(t, "", 1)

			changes, err := s.inbox().History(t.Context(), n, 0)
			wantStory(t, changes, err, c.want...)
			s.wantAsked(t, "", 1+c.requests)

			hidden := serve(t, answers{"/graphql": `{"errors":[{"type":"NOT_FOUND"}]}`}).inbox()
			_, err = hidden.Describe(t.Context(), n)
			wantFault(t, err, rest.Missing)
			_, err = hidden.History(t.Context(), n, 0)
			wantFault(t, err, rest.Missing)
		})
	}
}

func TestAnIssueThatMovedIsMissingAndOneInARenamedRepositoryIsNot(t *testing.T) {
	n := listOne(t, listedRepo, "Issue", "issues/4", "Add limits", "subscribed")
	all := answers{"/issues/4": `{"number":4,"repository_url":"https://x.example/api/v3/repos/acme/web"}`, "/timeline?": "[]", "/repos/acme/web": `{"id":8}`}
	_, err := serve(t, all).inbox().History(t.Context(), n, 0)
	wantFault(t, err, rest.Missing)

	all["/repos/acme/web"] = `{"id":3}`
	changes, err := serve(t, all).inbox().History(t.Context(), n, 0)
	wantStory(t, changes, err, "opened", "seen")
}
