package gitea_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// The signatures are the HMAC-SHA256 of each body under forgetest.Secret.
const (
	plain          = `{"title": "a+b & c=d é %41"}`
	plainSignature = "a74d3b93fa0c77b07fbbf45efe09db1ce52cf61af4ca4f2e28f1dc9797cb596c"
	form           = "payload=%7B%22title%22%3A+%22a%2Bb+%26+c%3Dd+%C3%A9+%2541%22%7D"
	formSignature  = "0cf0894f9b692eea0e779e9b6607a971cd1845fffc28a4f6a88a75261472302b"
)

func TestOnlyASignatureOfThePayloadPasses(t *testing.T) {
	t.Parallel()
	gitea := func(signature string) http.Header { return http.Header{"X-Gitea-Signature": {signature}} }
	forgejo := http.Header{"X-Forgejo-Signature": {plainSignature}}
	adapter.WantVerified(t, map[string]forgetest.Verification{
		"JSON":                    {Header: gitea(plainSignature), Body: plain, Want: plain},
		"form":                    {Header: gitea(plainSignature), Body: form, Want: plain},
		"Forgejo":                 {Header: forgejo, Body: plain, Want: plain},
		"Forgejo, another secret": {Header: forgejo, Body: plain, Secret: "another"},
		"another secret":          {Header: gitea(plainSignature), Body: plain, Secret: "another"},
		"changed body":            {Header: gitea(plainSignature), Body: plain + " "},
		"changed form":            {Header: gitea(plainSignature), Body: form + "+"},
		"form signed undecoded":   {Header: gitea(formSignature), Body: form},
		"no signature":            {Body: plain},
		"half a signature":        {Header: gitea(plainSignature[:32]), Body: plain},
		"not hex":                 {Header: gitea(plainSignature + "zz"), Body: plain},
		"with a prefix":           {Header: gitea("sha256=" + plainSignature), Body: plain},
	})
}

func TestTheEventIsNamedByItsTypeHeader(t *testing.T) {
	t.Parallel()
	payload := merge(pullJSON, commentJSON, `{"action": "created", "is_pull": true}`)
	for name, header := range map[string]http.Header{
		"Gitea": {
			"X-Gitea-Delivery": {"d-1"}, "X-Gitea-Event-Type": {"pull_request_comment"},
			"X-Gitea-Event": {"issue_comment"}, "X-Github-Event": {"issue_comment"},
		},
		"Forgejo": {
			"X-Forgejo-Delivery": {"d-1"}, "X-Forgejo-Event-Type": {"pull_request_comment"}, "X-Forgejo-Event": {"issue_comment"},
		},
	} {
		got, err := adapter.Translate(header, []byte(payload))
		if err != nil || got.ID != "d-1" || got.Event != "pull_request_comment created" || len(got.Changes) != 1 {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestUnusedEventsChangeNothing(t *testing.T) {
	t.Parallel()
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"new branch": {Event: "create", Payload: merge(repoJSON, `{"ref": "index", "ref_type": "branch"}`)},
		"milestone":  {Event: "issue_milestone", Payload: merge(issueJSON, `{"action": "milestoned"}`)},
		"wiki":       {Event: "wiki", Payload: merge(repoJSON, `{"action": "created"}`)},
	})
}

func TestBrokenPayloadsAreRefused(t *testing.T) {
	t.Parallel()
	adapter.WantRefused(t, map[string]forgetest.Refusal{
		"no run":                 {Event: "action_run_failure", Payload: `{"action": "failure"}`, Want: model.KindInvalid},
		"a run without a commit": {Event: "action_run_failure", Payload: runPayload(`{"commit_sha": ""}`), Want: model.KindInvalid},
		"no pull request":        {Event: "pull_request_review_request", Payload: merge(repoJSON, `{"action": "review_requested"}`), Want: model.KindInvalid},
	})
}
