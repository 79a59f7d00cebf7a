package ingest_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// sendSample returns the events that a sample caused.
func sendSample(f *connectiontest.Inbound, sample forgetest.Sample) []model.EventKind {
	f.T.Helper()
	before := f.Rows("events WHERE NOT is_echo")
	if answer := f.Post(sample.Header, sample.Body); answer.Status != http.StatusOK {
		f.T.Fatalf("%s: %d %s", sample.Name, answer.Status, answer.Body)
	}
	events := f.Events()
	return events[min(before, len(events)):]
}

func wantFromSample(f *connectiontest.Inbound, sample forgetest.Sample, want ...model.EventKind) {
	f.T.Helper()
	if got := sendSample(f, sample); !slices.Equal(got, slices.DeleteFunc(want, func(kind model.EventKind) bool { return kind == "" })) {
		f.T.Errorf("%s: want %q, got %q", sample.Name, want, got)
	}
}

func TestGiteaRecordedStory(t *testing.T) {
	t.Parallel()
	samples := forgetest.Samples(t, model.Gitea)
	f := connectiontest.NewInbound(t, model.Gitea, apptest.At("2026-12-25 16:57 UTC")) // just before the story was recorded
	want := map[string]model.EventKind{
		"01": model.ThreadAssigned, "02": model.IssueOpened, "03": model.ThreadAssigned, "04": model.CommentCreated,
		"06": model.IssueClosed, "08": model.ReviewRequested, "09": model.PullOpened, "12": model.ReviewRequested,
		"16": model.ReviewSubmitted, "17": model.ReviewSubmitted, "18": model.ReviewSubmitted, "19": model.CommentCreated,
		"21": model.PullUpdated, "22": model.CheckFailed, "23": model.PullMerged, "24": model.IssueClosed, "26": model.ReviewRequested,
		"27": model.PullOpened, "30": model.PullClosed, "34": model.PullOpened, "37": model.ReleasePublished, "40": model.IssueOpened,
	}
	then := map[string]model.EventKind{"34": model.PullReady}
	for _, sample := range samples {
		wantFromSample(f, sample, want[sample.Name[:2]], then[sample.Name[:2]])
		f.Jump(time.Minute)
	}
	for _, sample := range slices.Backward(samples) {
		sample.Header.Set("X-Gitea-Delivery", "again")
		wantFromSample(f, sample, "")
	}

	const closed, merged, dropped = "bob closed issue #1: Login fails with an expired token", "bob merged #2: Refresh expired tokens", "alice closed #3 without merging: Try another cache"
	f.WantInbox("alice", closed, merged)
	f.WantInbox("carol", dropped, closed, merged)
	// By the last one, the repository has been renamed and made public.
	f.As("bob").Get("/api/repos").Want(http.StatusOK, "acme@corp/core-api")
	f.WantInbox("bob", "alice opened issue #5: Form encoded: a+b & c=d é", dropped, "alice commented on #2: Refresh expired tokens", "alice assigned you #1: Login fails with an expired token")
}

func TestGitHubSamples(t *testing.T) {
	t.Parallel()
	samples := forgetest.Samples(t, model.GitHub)
	f := connectiontest.NewInbound(t, model.GitHub)
	for _, sample := range samples {
		f.Post(sample.Header, sample.Body).Want(http.StatusOK)
	}

	// The samples tell no story, so each one that is used meets a new connection.
	want := map[string]model.EventKind{
		"issues opened": model.IssueOpened, "issues assigned": model.ThreadAssigned, "issue_comment created": model.CommentCreated,
		"pull_request opened": model.PullOpened, "pull_request ready_for_review": model.PullOpened, "pull_request closed": model.PullClosed,
		"pull_request assigned": model.ThreadAssigned, "pull_request review_requested": model.ReviewRequested,
		"pull_request_review submitted": model.ReviewSubmitted, "release published": model.ReleasePublished,
		"pull_request_review dismissed": model.ReviewDismissed,
	}
	then := map[string]model.EventKind{"pull_request ready_for_review": model.PullReady}
	byName := map[string]forgetest.Sample{}
	for _, sample := range samples {
		byName[sample.Name] = sample
		event, body := sample.Header.Get("X-GitHub-Event"), string(sample.Body)
		if !strings.HasPrefix(event, "issue") && !strings.HasPrefix(event, "pull_request") && event != "release" {
			continue
		}
		var payload struct{ Action string }
		f.Must(json.Unmarshal(sample.Body, &payload))
		if strings.Contains(body, "old_issue") {
			payload.Action = "moved here"
		}
		reconnect(f)
		wantFromSample(f, sample, want[event+" "+payload.Action], then[event+" "+payload.Action])
	}

	reconnect(f)
	f.Link(21031067, "", "alice")
	f.Link(5346, "", "bob")
	sendSample(f, byName["pull_request-21"])
	sendSample(f, byName["check_run-1"])
	f.WantInbox("bob", "Codertocat asked you to review #2: Update the README with new information.")
	f.WantInbox("alice", "Octocoders-linter failed on #2: Update the README with new information.")
}

func TestGitLabSamples(t *testing.T) {
	t.Parallel()
	samples := forgetest.Samples(t, model.GitLab)
	f := connectiontest.NewInbound(t, model.GitLab)
	want := map[string]model.EventKind{
		"issue_create": model.IssueOpened, "issue_closed": model.IssueClosed, "issue_comment_create": model.CommentCreated,
		"merge_request_comment_create": model.CommentCreated, "merge_request_comment_subgroup": model.CommentCreated,
		"review_comment_create": model.CommentCreated, "merge_request_subgroup": model.PullOpened,
		"pull_request_create": model.PullOpened, "pull_request_close": model.PullClosed, "pull_request_merge": model.PullMerged,
	}
	byName := map[string]forgetest.Sample{}
	for _, sample := range samples {
		byName[sample.Name] = sample
		reconnect(f)
		wantFromSample(f, sample, want[sample.Name])
	}

	// These old payloads name their sender without an id.
	reconnect(f)
	f.Link(51764, "", "alice")
	sendSample(f, byName["merge_request_subgroup"])
	f.Admin().Put("/api/repos/group1@corp/group2~group3~grp2repo/subscription", nil)
	f.Link(1, "", "root")
	sendSample(f, byName["pull_request_merge"])
	f.WantInbox("root", "sample-author merged !1: update readme")
	f.WantInbox("alice")
}

func reconnect(f *connectiontest.Inbound) {
	f.Admin().Delete("/api/admin/connections/corp")
	f.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": f.Kind, "url": "https://git.example.com", "secret": forgetest.Secret})
}
