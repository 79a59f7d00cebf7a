package github_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/github"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

func TestWhatIsSwitchedOffIsLeftOut(t *testing.T) {
	t.Parallel()
	s := serve(t, answers{
		"/repositories/10": field(t, merge(repoJSON, `{"repository": {"has_discussions": false}}`), "repository"),
		"/dependabot/":     `403 {"message": "Dependabot alerts are disabled for this repository."}`,
		"/code-scanning/":  `404 {"message": "no analysis found"}`,
	})
	repo, err := s.Repo(t.Context(), 10)
	if err != nil {
		t.Fatal(err)
	}
	got, err := s.OtherChanges(t.Context(), repo, hour(9))
	wantChanges(t, got, err)
	s.wantAsked(t, "graphql", 0)

	_, err = serve(t, answers{"/code-scanning/": "503 {}"}).OtherChanges(t.Context(), api, hour(9))
	wantFault(t, err, rest.Broken)
}

func TestAlertsAreDatedByTheirCreation(t *testing.T) {
	t.Parallel()
	s := serve(t, answers{"/secret-scanning/alerts?hide_secret=true&sort=updated": `[
		{"number": 3, "state": "resolved", "secret": "hunter2", "created_at": "2026-03-02T08:00:00Z", "updated_at": "2026-03-02T11:00:00Z"},
		{"number": 2, "state": "open", "secret_type": "acme_key", "created_at": "2026-03-02T08:00:00Z", "updated_at": "2026-03-02T10:00:00Z"},
		{"number": 1, "state": "open", "created_at": "2026-03-02T07:00:00Z", "updated_at": null}]`})
	resolved := forge.Thread{Kind: model.Alert, Number: 33, Ref: "Secret scanning alert 3", Title: "Exposed secret", State: model.Closed, CreatedAt: hour(8), UpdatedAt: hour(11)}
	open := forge.Thread{Kind: model.Alert, Number: 23, Ref: "Secret scanning alert 2", Title: "Exposed acme_key", State: model.Open, CreatedAt: hour(8), UpdatedAt: hour(10)}
	got, err := s.OtherChanges(t.Context(), api, hour(9))
	wantChanges(t, got, err,
		forge.Change{Action: forge.Seen, Repo: api, Thread: resolved},
		forge.Change{Action: forge.Opened, Repo: api, Thread: open, At: hour(8)},
		forge.Change{Action: forge.Seen, Repo: api, Thread: open})
	s.wantAsked(t, "/dependabot/alerts?sort=updated&direction=desc&per_page=100 ", 1) // It refuses a page number.
}

func TestDeploymentsAreThoseOfTheWebhooks(t *testing.T) {
	t.Parallel()
	s := serve(t, answers{
		"status=waiting": `{"workflow_runs": [` + deployRunJSON + `]}`, "/actions/runs/801": deployRunJSON,
		"/801/pending_deployments": `[{"environment": {"name": "production"}, "reviewers": ` + approversJSON + `},
			{"environment": {"name": "staging"}, "wait_timer": 30, "reviewers": []}]`,
	})
	production, staging := deploymentNumbers["production"], deploymentNumbers["staging"]
	got, err := s.OtherChanges(t.Context(), api, hour(12))
	wantChanges(t, got, err, approvalRequest)
	if open, err := s.OpenNumbers(t.Context(), api, model.Deployment); err != nil || !slices.Equal(open, []int64{production}) {
		t.Errorf("got %v, %v", open, err)
	}
	got, err = s.ThreadChanges(t.Context(), api, model.Deployment, production, hour(12))
	wantChanges(t, got, err, approvalRequest)

	ended := deployment("staging", model.Closed, 0)
	ended.Ref = ""
	got, err = s.ThreadChanges(t.Context(), api, model.Deployment, staging, hour(12))
	wantChanges(t, got, err, forge.Change{Action: forge.Seen, Repo: api, Thread: ended})
	_, err = s.ThreadChanges(t.Context(), api, model.Deployment, 802<<15, hour(12))
	wantFault(t, err, rest.Missing)
}

func TestCommentsOnCommitsAreReadFromTheEnd(t *testing.T) {
	t.Parallel()
	const old = `{"id": 1, "commit_id": "` + sha + `", "created_at": "2026-03-02T08:00:00Z"}`
	const recent = `{"id": 2, "commit_id": "` + sha + `", "body": "Why, @carol?", "user": {"id": 2, "login": "bob"}, "created_at": "2026-03-02T10:00:00Z"}`
	all := answers{
		"api/comments?":                    "Link: </?per_page=100&page=2>; rel=\"next\", </?per_page=100&page=9>; rel=\"last\"\n[" + old + "]",
		"api/comments?per_page=100&page=9": "[" + recent + "]",
		"api/comments?per_page=100&page=8": "[" + old + "]",
		"/commits?sha=" + sha[:13]:         `[{"sha": "` + sha + `", "author": {"id": 1, "login": "alice"}, "commit": {"message": "Tidy\n\nA lot."}}]`,
		"/commits/" + sha + "/comments":    "[" + old + "," + recent + "]",
	}
	s := serve(t, all)
	got, err := s.OtherChanges(t.Context(), api, hour(9))
	wantStory(t, got, err, "commented bob carol", "seen")
	if th := got[1].Thread; th.Title != "Tidy" || th.Author != alice || th.UpdatedAt != hour(10) || !slices.Equal(got[1].Comments, []int64{1, 2}) {
		t.Errorf("got %+v", got[1])
	}
	s.wantAsked(t, "api/comments", 3)

	all["/commits/"+sha+"/comments"] = "[]"
	got, err = serve(t, all).ThreadChanges(t.Context(), api, model.Commit, model.CommitNumber(sha), hour(9))
	wantStory(t, got, err, "seen")
	if got[0].Thread.HeadSHA != sha || got[0].Comments == nil || len(got[0].Comments) > 0 {
		t.Errorf("after its comments were deleted: %+v", got[0])
	}
}

func TestADiscussionIsReadWithAllItsReplies(t *testing.T) {
	t.Parallel()
	more := func(cursor string) string { return `"pageInfo": {"hasNextPage": true, "endCursor": "` + cursor + `"}` }
	const byBob = `"author": {"__typename": "User", "login": "bob", "databaseId": 2}, "createdAt": "2026-03-02T10:00:00Z"`
	discussion := func(comments string) string {
		return `{"data": {"repository": {"discussion": {"number": 4, "title": "Plans", "closed": true, "labels": {"nodes": [{"name": "idea"}]},
			"author": {"__typename": "Bot", "login": "planner", "databaseId": 9}, "createdAt": "2026-03-02T09:00:00Z", "comments": {` + comments + `}}}}}`
	}
	s := serve(t, answers{
		"query Discussions(": `{"data": {"repository": {"discussions": {` + more("older") + `, "nodes": [
			{"number": 4, "updatedAt": "2026-03-02T10:00:00Z"}, {"number": 3, "updatedAt": "2026-03-02T08:00:00Z"}]}}}}`,
		"query Discussion(": discussion(more("later-comments") + `, "nodes": [{"id": "DC_1", "databaseId": 1, "deletedAt": "2026-03-02T10:00:00Z",
			"replies": {` + more("r") + `, "nodes": [{"databaseId": 2, "body": "@alice", ` + byBob + `}]}}]`),
		`"id":"DC_1","after":"r"`:  `{"data": {"node": {"replies": {"nodes": [{"databaseId": 3, "body": "@carol", ` + byBob + `}]}}}}`,
		`"after":"later-comments"`: discussion(`"nodes": [{"databaseId": 4, "author": null, "createdAt": "2026-03-02T10:00:00Z"}]`),
	})
	got, err := s.OtherChanges(t.Context(), api, hour(9))
	wantStory(t, got, err, "opened planner[bot]", "commented bob alice", "commented bob carol", "commented", "seen")
	if last := got[4]; !slices.Equal(last.Comments, []int64{2, 3, 4}) || last.Thread.State != model.Closed || !slices.Equal(last.Thread.Labels, []string{"idea"}) {
		t.Errorf("got %+v", last)
	}
	s.wantAsked(t, "POST /api/graphql", 4)
}

func TestGraphQLFailsWithTheStatus200(t *testing.T) {
	t.Parallel()
	for answer, want := range map[string]rest.Fault{
		`{"errors": [{"type": "NOT_FOUND"}]}`:                                rest.Missing,
		`{"errors": [{"type": "INSUFFICIENT_SCOPES"}]}`:                      rest.Forbidden,
		`{"errors": [{"type": "RATE_LIMITED"}]}`:                             rest.RateLimited,
		`{"errors": [{"extensions": {"code": "undefinedField"}}]}`:           rest.Inapplicable,
		`{"data": {}, "errors": [{"message": "It broke on ` + token + `"}]}`: rest.Broken,
		`{"data": {}}`: rest.Garbled,
		`{}`:           rest.Garbled,
	} {
		_, err := serve(t, answers{"graphql": answer}).ThreadChanges(t.Context(), api, model.Discussion, 4, hour(9))
		wantFault(t, err, want)
	}
}

func TestAnAppsGraphQLErrorKeepsGitHubsWords(t *testing.T) {
	t.Parallel()
	s := serve(t, answers{"graphql": `{"errors": [{"message": "Something went wrong"}]}`})
	app := github.NewRenewingAPI(s.url, func(context.Context) (string, error) { return token, nil })
	_, err := app.ThreadChanges(t.Context(), api, model.Discussion, 4, hour(9))
	wantEqual(t, fmt.Sprint(err), nil, "the forge's server failed (POST /graphql: Something went wrong)")
}

func TestGraphQLRateLimitLastsUntilItsReset(t *testing.T) {
	reset := fmt.Sprintf("X-RateLimit-Reset: %d\n", noon.Add(40*time.Minute).UTC().Unix())
	for header, want := range map[string]time.Duration{
		"X-RateLimit-Remaining: 0\n" + reset: 40 * time.Minute,
		"X-RateLimit-Remaining: 9\n" + reset: time.Minute,
		"Retry-After: 300\n":                 5 * time.Minute,
	} {
		s := serve(t, answers{"/graphql": datedNoon + header + `{"errors": [{"type": "RATE_LIMITED"}]}`})
		_, err := s.ThreadChanges(t.Context(), forge.Repo{FullName: "acme/api"}, model.Discussion, 1, 0)
		wantEqual(t, rest.Wait(err), nil, want)
	}
}
