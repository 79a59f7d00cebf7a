package github_test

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

func TestOnlyASignatureOfTheRawBodyPasses(t *testing.T) {
	t.Parallel()
	signed := func(signature string) http.Header { return http.Header{"X-Hub-Signature-256": {"sha256=" + signature}} }
	adapter.WantVerified(t, map[string]forgetest.Verification{
		"JSON":                {Header: signed(plainSignature), Body: plain, Want: plain},
		"form":                {Header: signed(formSignature), Body: form, Want: plain},
		"another secret":      {Header: signed(plainSignature), Body: plain, Secret: "another"},
		"changed body":        {Header: signed(plainSignature), Body: plain + " "},
		"changed form":        {Header: signed(formSignature), Body: form + "&a=b"},
		"form signed decoded": {Header: signed(plainSignature), Body: form},
		"no signature":        {Body: plain},
		"empty signature":     {Header: signed(""), Body: plain},
		"half a signature":    {Header: signed(plainSignature[:32]), Body: plain},
		"not hex":             {Header: signed(plainSignature + "zz"), Body: plain},
		"without its prefix":  {Header: http.Header{"X-Hub-Signature-256": {plainSignature}}, Body: plain},
		"in the SHA-1 header": {Header: http.Header{"X-Hub-Signature": {"sha256=" + plainSignature}}, Body: plain},
	})
}

func TestUnusedEventsChangeNothing(t *testing.T) {
	t.Parallel()
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"star":                {Event: "star", Payload: merge(repoJSON, `{"action": "created"}`)},
		"job":                 {Event: "workflow_job", Payload: merge(repoJSON, `{"action": "completed"}`)},
		"organization's ping": {Event: "ping", Payload: `{"hook_id": 1, "organization": {"id": 5}}`},
	})
}

func TestBrokenPayloadsAreRefused(t *testing.T) {
	t.Parallel()
	adapter.WantRefused(t, map[string]forgetest.Refusal{
		"no pull request": {Event: "pull_request", Payload: merge(repoJSON, `{"action": "closed"}`), Want: model.KindInvalid},
	})
}
