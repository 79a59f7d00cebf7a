package gitea_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"belfry/app/forge"
	"belfry/app/forge/gitea"
)

// answers maps a path to its JSON, or to "404". Paths under /repos/acme/api leave that out.
type answers map[string]string

// serve fails the test on a request that has no answer, so each test also pins what is asked.
func serve(t *testing.T, known answers) *gitea.API {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, isKnown := known[strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/api/v1"), "/repos/acme/api")]
		if !isKnown {
			t.Errorf("unexpected request for %s", r.URL)
		}
		if !isKnown || answer == "404" {
			http.NotFound(w, r)
		} else if _, err := io.WriteString(w, answer); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	return gitea.NewAPI(server.URL, "a sample token")
}

func wantLines(t *testing.T, changes []forge.Change, err error, describe func(forge.Change) string, want ...string) {
	t.Helper()
	if got := forge.Map(changes, describe); err != nil || !slices.Equal(got, want) {
		t.Errorf("\n got %q, %v\nwant %q", got, err, want)
	}
}

const (
	giteaVersion   = `{"version": "1.25.5"}`
	forgejoVersion = `{"version": "17.0.1+gitea-1.22.0"}`
)

func TestAWebhookIsOutdatedOnlyForEventsThatItsForgeHas(t *testing.T) {
	t.Parallel()
	const common = `"issues", "issue_assign", "issue_label", "issue_comment", "pull_request", "pull_request_assign", "pull_request_label",
		"pull_request_comment", "pull_request_review_request", "pull_request_sync", "release", "repository", `
	const chosen, byVerdict = common + `"push", "pull_request_review"`, common + `"push", "pull_request_review_approved"`
	for name, c := range map[string]struct {
		version, events string
		want            bool
	}{
		"Gitea":                      {giteaVersion, chosen + `, "status"`, false},
		"Gitea, with all events":     {giteaVersion, byVerdict + `, "status"`, false},
		"Gitea, without pushes":      {giteaVersion, common + `"pull_request_review", "status"`, true},
		"Gitea, without statuses":    {giteaVersion, chosen, true},
		"an older Gitea":             {`{"version": "1.22.6"}`, chosen, false},
		"Forgejo":                    {forgejoVersion, byVerdict + `, "action_run_failure", "action_run_success"`, false},
		"Forgejo, with newer events": {forgejoVersion, byVerdict + `, "workflow_run_failure", "workflow_run_success"`, false},
		"Forgejo, without passes":    {forgejoVersion, byVerdict + `, "action_run_failure"`, true},
		"an older Forgejo":           {`{"version": "11.0.16+gitea-1.22.0"}`, byVerdict, false},
	} {
		client := serve(t, answers{"/version": c.version, "/orgs/acme/hooks": fmt.Sprintf(`[{"active": true, "config": {"url": "u"}, "events": [%s]}]`, c.events)})
		if got, err := client.Hook(t.Context(), "acme", "u", 0); err != nil || !got.Exists || got.Fault != "" || got.IsOutdated != c.want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestNothingIsAskedForWhatARepositoryLacks(t *testing.T) {
	t.Parallel()
	client := serve(t, answers{"/repositories/10": `{
		"id": 10, "full_name": "acme/api", "has_issues": false, "has_pull_requests": false, "release_counter": 0,
		"mirror": true, "updated_at": "2026-03-02T07:00:00Z"
	}`})
	mirror, err := client.Repo(t.Context(), 10)
	if err != nil || mirror.PushedAt != 0 {
		t.Fatalf("got %+v, %v", mirror, err)
	}
	if changes, err := client.Changes(t.Context(), mirror, hour(9), nil); err != nil || len(changes) != 0 {
		t.Errorf("got %+v, %v", changes, err)
	}
}

func TestCatchUpOnReleases(t *testing.T) {
	t.Parallel()
	describe := func(c forge.Change) string { return fmt.Sprint(c.Actor.Login, " ", c.Action, " ", c.Thread.Ref) }
	changes, err := serve(t, answers{"/issues": `[]`, "/releases": `[
		{"id": 4, "tag_name": "v4", "draft": true, "created_at": "2026-03-02T11:00:00Z"},
		{"id": 3, "tag_name": "v3", "author": {"id": 1, "login": "alice"}, "published_at": "2026-03-02T10:00:00Z"},
		{"id": 2, "tag_name": "v2", "author": {"id": 2, "login": "bob"}, "published_at": "2026-03-01T10:00:00Z"},
		{"id": 1, "tag_name": "v1", "published_at": "2026-01-01T10:00:00Z"}
	]`}).Changes(t.Context(), api, hour(9), nil)
	wantLines(t, changes, err, describe, "bob edited v2", "alice opened v3")

	changes, err = serve(t, answers{"/issues": `[]`, "/releases": "404"}).Changes(t.Context(), api, hour(9), nil)
	wantLines(t, changes, err, describe)
}
