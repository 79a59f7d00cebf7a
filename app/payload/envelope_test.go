package payload_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"belfry/app/model"
	"belfry/app/payload"
	"belfry/app/rules"
)

var (
	alice = model.Person{ID: 5, Login: "alice"}
	repo  = model.Repo{ID: 3, Slug: "acme/api", FullName: "acme/api", IsPrivate: true}
	now   = model.At(time.Date(2026, 3, 2, 9, 15, 0, 5e8, time.UTC))
)

func event(kind model.EventKind) model.Event {
	return model.Event{
		Kind: kind, Actor: alice, CreatedAt: now,
		Thread: model.Thread{ID: 41, Repo: repo, Kind: model.Pull, Number: 12, Ref: "v1.2.0", Title: "Add rate limits", State: model.Open, HeadSHA: "abc"},
		Details: model.Details{
			Reviewers: []string{"bob"}, Assignees: []string{"carol"}, Verdict: model.Approved, CommentID: 7, ReviewID: 8, Check: "ci/test", SHA: "abc",
			Cause: "its checks failed", Pull: 12, Logs: []model.CheckLog{{Name: "ci/test", URL: "https://ci.example.com/1"}},
		},
	}
}

func TestTheEnvelopeKeepsItsNames(t *testing.T) {
	t.Parallel()
	envelope := payload.Of(event(model.ReviewRequested), "alice asked bob to review #12: Add rate limits")
	want := `{"id":"` + envelope.ID + `","event":"review:requested","action":"requested","delivered_at":"2026-03-02T09:15:00Z",` +
		`"message":"alice asked bob to review #12: Add rate limits",` +
		`"repository":{"id":3,"owner":"acme","name":"api","full_name":"acme/api","private":true,"url":"/acme/api"},` +
		`"sender":{"id":5,"login":"alice","bot":false},` +
		`"subject":{"type":"pull_request","id":41,"number":12,"title":"Add rate limits","state":"open","url":"/acme/api/pull/12","forge_url":null},` +
		`"details":{"reviewers":["bob"],"teams":[]}}`
	if got := string(envelope.JSON()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if other := payload.Of(event(model.ReviewRequested), ""); other.ID == envelope.ID || !strings.HasPrefix(other.ID, "evt_01") {
		t.Errorf("two events have the ids %s and %s", envelope.ID, other.ID)
	}
}

func TestEveryEventKeepsItsDetailsAndFitsTheSchema(t *testing.T) {
	t.Parallel()
	schema := jsonschema.NewCompiler().MustCompile("../../docs/webhook.schema.json")
	details := map[model.EventKind]string{
		model.PullOpened:          `{"head_sha":"abc"}`,
		model.PullMerged:          `{"head_sha":"abc"}`,
		model.PullClosed:          `{"head_sha":"abc"}`,
		model.ReviewRequested:     `{"reviewers":["bob"],"teams":[]}`,
		model.ReviewSubmitted:     `{"review_id":8,"verdict":"approved","forge_url":null}`,
		model.IssueOpened:         `{}`,
		model.IssueClosed:         `{}`,
		model.CommentCreated:      `{"comment_id":7,"forge_url":null}`,
		model.ReleasePublished:    `{"tag_name":"v1.2.0"}`,
		model.ThreadAssigned:      `{"assignees":["carol"]}`,
		model.CheckFailed:         `{"context":"ci/test","sha":"abc","target_url":null,"workflow":null}`,
		model.PullReady:           `{"reviewers":["bob"],"teams":[]}`,
		model.PullUpdated:         `{"head_sha":"abc","reviewers":["bob"]}`,
		model.PullDequeued:        `{"reason":"its checks failed"}`,
		model.ReviewDismissed:     `{"reviewer":"bob"}`,
		model.BranchFailed:        `{"branch":"v1.2.0","sha":"abc","commit_url":null,"pull_request":12,"checks":[{"context":"ci/test","target_url":"https://ci.example.com/1"}]}`,
		model.BranchFixed:         `{"branch":"v1.2.0","sha":"abc","commit_url":null}`,
		model.DiscussionOpened:    `{}`,
		model.DeploymentRequested: `{"environment":"v1.2.0","reviewers":["bob"],"teams":[]}`,
		model.Ping:                `{"hook_id":9}`,
	}
	for _, rule := range rules.WebhookEvents {
		if details[rule.Kind] == "" {
			t.Errorf("%s has no details here", rule.Kind)
		}
	}
	for kind, want := range details {
		envelope := payload.Of(event(kind), "")
		if kind == model.Ping {
			envelope = payload.Ping(9, "acme", model.Repo{}, alice, now)
		}
		if string(envelope.Details) != want {
			t.Errorf("%s has the details %s, want %s", kind, envelope.Details, want)
		}
		body, err := jsonschema.UnmarshalJSON(bytes.NewReader(envelope.JSON()))
		if err == nil {
			err = schema.Validate(body)
		}
		if err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestWhatIsMissingIsNullAndNeverAbsent(t *testing.T) {
	t.Parallel()
	got := string(payload.Ping(9, "acme", model.Repo{}, model.Person{}, now).JSON())
	if !strings.Contains(got, `"action":"ping"`) || !strings.Contains(got, `"repository":null,"sender":null,"subject":null`) {
		t.Errorf("got %s", got)
	}
}
