//go:build e2e

package openapi

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"testing"

	"belfry/e2e/rig"
)

// mistake spoils an exchange that fits the description.
type mistake func(*testing.T, *exchange)

func inAddress(old, wrong string) mistake {
	return func(t *testing.T, e *exchange) {
		var err error
		e.url, err = url.Parse(strings.Replace(e.url.String(), old, wrong, 1))
		rig.Must(t, err)
	}
}

func inBody(old, wrong string) mistake {
	return func(_ *testing.T, e *exchange) { e.body = bytes.ReplaceAll(e.body, []byte(old), []byte(wrong)) }
}

func inAnswer(old, wrong string) mistake {
	return func(_ *testing.T, e *exchange) { e.answer = bytes.ReplaceAll(e.answer, []byte(old), []byte(wrong)) }
}

// wantMistakesFound shows that the check can fail. It makes each mistake in the exchanges of one call.
func wantMistakesFound(t *testing.T, d *description, byCall map[string][]exchange) {
	const (
		list      = "GET /notifications"
		read      = "PATCH /notifications/threads/{thread_id}"
		subscribe = "PUT /notifications/threads/{thread_id}/subscription"
		timeline  = "GET /repos/{owner}/{repo}/issues/{issue_number}/timeline"
	)
	for _, c := range []struct {
		call, want string
		make       mistake
	}{
		{list, "GET /inbox: is not described", inAddress("/notifications", "/inbox")},
		{list, "parameter limit: is not described", inAddress("per_page", "limit")},
		{list, "parameter per_page: is too large", inAddress("per_page=50", "per_page=100")},
		{list, "parameter all: got string, want boolean", inAddress("?", "?all=yes&")},
		{list, "parameter before: 'noon' is not valid date-time", inAddress("?", "?before=noon&")},
		{"GET /search/issues", "parameter q: is missing", inAddress("q=", "query=")},
		{"GET /search/issues", "parameter sort: value must be one of", inAddress("sort=created", "sort=newest")},
		{read, "POST /notifications/threads/N: is not described", func(_ *testing.T, e *exchange) { e.method = "POST" }},
		{read, "body: is not described", func(_ *testing.T, e *exchange) { e.body = []byte(`{"read":true}`) }},
		{subscribe, "body: has the unknown field muted", inBody("ignored", "muted")},
		{"POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews", "body /event: value must be one of", inBody("APPROVE", "APPROVED")},
		{"POST /orgs/{org}/hooks", "body: lacks config", inBody("config", "settings")},

		{read, "answer 200: is not described", func(_ *testing.T, e *exchange) { e.status = 200 }},
		{list, "answer 200 /N: has the unknown field is_unread", inAnswer(`"unread"`, `"is_unread"`)},
		{list, "answer 200 /N: lacks unread", inAnswer(`"unread":true,`, "")},
		{list, "answer 200 /N/unread: got number, want boolean", inAnswer(`"unread":true`, `"unread":1`)},
		{timeline, "entry review_requested: has the unknown field assignee", inAnswer(`"requested_reviewer"`, `"assignee"`)},
	} {
		isFound := slices.ContainsFunc(byCall[c.call], func(e exchange) bool {
			c.make(t, &e)
			_, faults := d.faults(e)
			return strings.Contains(strings.Join(faults, "\n"), c.want)
		})
		if !isFound {
			t.Errorf("%s: the fault %q was not found", c.call, c.want)
		}
	}
}
