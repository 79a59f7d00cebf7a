package api_test

import (
	"strings"
	"testing"

	"belfry/app/apptest"
)

const repoAPI = "/api/repos/acme/api"

func TestLabelsBranchesAndSizeShowOnThreadsLinesAndReviews(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.As("bob")
	pull := alice.Open("pulls", apptest.JSON{
		"title": "Limits", "labels": []string{"security", " needs\ndocs ", "security", ""}, "base": "release/2.x", "head": "alice:limits",
		"additions": 120, "deletions": 8, "changed_files": 5,
	}).RequestReview("bob")
	want := func(facts string) {
		t.Helper()
		for _, path := range []string{pull.PullAPI(), apptest.Notifications, "/api/user/reviews"} {
			bob.Get(path).Want(200, `"type":"pull_request","draft":false,`+facts)
		}
	}
	want(`"labels":["needs docs","security"],"base":"release/2.x","head":"alice:limits","additions":120,"deletions":8,"changed_files":5`)
	pull.Edit(apptest.JSON{"additions": 0, "head": ""})
	want(`"labels":["needs docs","security"],"base":"release/2.x","head":null,"additions":0,"deletions":8,"changed_files":5`)
	pull.Edit(apptest.JSON{"labels": []string{}, "base": "main"})
	want(`"labels":[],"base":"main","head":null`)
	app.WantLine("bob", "alice asked you to review #1: Limits", "review_requested", 1)

	alice.Post(repoAPI+"/issues", apptest.JSON{"title": "Crash", "labels": []string{"bug"}, "base": "main", "additions": 1}).
		Want(201, `"labels":["bug"],"base":null,"head":null,"additions":0`)
}

func TestBadFactsPushesAndActionsAreRefusedByName(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.AddUser("dave")
	alice := app.As("alice")
	pull := alice.OpenPull("Limits").As("bob")
	replaced, commented := pull.AddReview("APPROVE"), pull.AddReview("COMMENT")
	pull.Review("REQUEST_CHANGES")
	alice.Open("pulls", apptest.JSON{"title": "Sketch", "draft": true})
	alice.OpenPull("Done").Merge()
	alice.Open("deployments", apptest.JSON{"environment": "production", "reviewers": []string{"bob"}})
	alice.Put("/api/orgs/acme/teams/ops/members/bob", nil)
	threads, events := app.Rows("threads"), app.Rows("events")

	for _, c := range []struct {
		route string
		body  any
		says  string
	}{
		{"POST /issues", apptest.JSON{"title": "x", "labels": "bug"}, `"labels: must be a list`},
		{"POST /issues", apptest.JSON{"title": "x", "labels": make([]string, 101)}, "labels: lists 101 labels; the limit is 100"},
		{"PATCH /pulls/1", apptest.JSON{"labels": []string{strings.Repeat("x", 1025)}}, "labels: has 1025 characters"},
		{"PATCH /pulls/1", apptest.JSON{"base": "my branch"}, "base: must be the name of a branch"},
		{"PATCH /pulls/1", apptest.JSON{"deletions": -1}, "deletions: must be a number from 0"},
		{"POST /pulls", apptest.JSON{"title": "x", "changed_files": 1.5}, `"changed_files: must be a whole number`},
		{"PUT /pulls/1/merge", apptest.JSON{"merge_commit_sha": "not one"}, "merge_commit_sha: must be"},
		{"PUT /pulls/3/merge", apptest.JSON{"merge_commit_sha": "abc"}, "#3 is merged already"},
		{"PUT /branches/main", nil, "sha: is required"},
		{"PUT /branches/my%20branch", apptest.JSON{"sha": "abc"}, "branch: must be the name of a branch"},
		{"PATCH ", apptest.JSON{"default_branch": " "}, "default_branch: is required"},
		{"PATCH ", apptest.JSON{"default_branch": strings.Repeat("x", 256)}, "the limit is 255"},
		{"PUT /escalation", apptest.JSON{"team": "qa", "after": "30m"}, "team: acme has no team"},
		{"PUT /escalation", apptest.JSON{"team": "ops", "after": "30s"}, "after: must be a length of time"},
		{"PUT /escalation", apptest.JSON{"team": "ops"}, "after: must be a length of time"},
		{"PUT " + strings.TrimPrefix(replaced, repoAPI), nil, "a later review by the same person has replaced this one"},
		{"PUT " + strings.TrimPrefix(commented, repoAPI), nil, "no verdict to dismiss"},
		{"PUT /pulls/2/merge-queue", nil, "#2 is a draft"},
		{"PUT /pulls/3/merge-queue", nil, "#3 is merged already"},
		{"POST /discussions", nil, "title: is required"},
		{"POST /commits/main/comments", apptest.JSON{"body": "x"}, "sha: must be a commit's hash"},
		{"POST /commits/a1b2c3d/comments", nil, "body: is required"},
		{"POST /alerts", nil, "title: is required"},
		{"POST /deployments", apptest.JSON{"reviewers": []string{"bob"}}, "environment: is required"},
		{"POST /deployments", apptest.JSON{"environment": "x"}, "reviewers: name a person or a team"},
		{"POST /deployments", apptest.JSON{"environment": "x", "reviewers": []string{"dave"}}, "reviewers: dave cannot read acme/api"},
		{"PATCH /deployments/1", apptest.JSON{"state": "open"}, "state: must be one of closed"},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		alice.Try(method, repoAPI+path, c.body).Want(422, c.says)
	}
	alice.Try("PUT", strings.Replace(replaced, "/pulls/1/", "/pulls/2/", 1), nil).Want(404, "review not found")
	app.WantRows("threads", threads)
	app.WantRows("events", events)
	app.WantRows("pushes", 0)
}

func TestNewRoutesRefuseAnUnknownFieldAndOlderOnesIgnoreIt(t *testing.T) {
	t.Parallel()
	alice := apptest.New(t).As("alice")
	for _, route := range []string{
		"PATCH ", "PUT /branches/main", "PUT /builds/1/taker", "DELETE /builds/1/taker", "PUT /escalation", "DELETE /escalation",
		"DELETE /issues/comments/1", "DELETE /comments/1", "POST /issues/1/transfer", "PUT /pulls/1/reviews/1/dismissals",
		"PUT /pulls/1/merge-queue", "DELETE /pulls/1/merge-queue", "POST /discussions", "PATCH /discussions/1", "POST /discussions/1/comments",
		"POST /commits/a1b2c3d/comments", "POST /alerts", "PATCH /alerts/1", "POST /deployments", "PATCH /deployments/1",
	} {
		method, path, _ := strings.Cut(route, " ")
		alice.Try(method, repoAPI+path, apptest.JSON{"colour": "red"}).Want(422, `unknown field \"colour\"`)
		alice.Try(method, repoAPI+path, `{} {}`).Want(400, "not valid JSON")
	}
	pull := alice.Open("pulls", apptest.JSON{"title": "Limits", "colour": "red"}).Edit(apptest.JSON{"colour": "red"})
	alice.Post(repoAPI+"/statuses/abc", apptest.JSON{"state": "success", "colour": "red"}).Want(201)
	alice.Put(pull.PullAPI()+"/merge", apptest.JSON{"colour": "red"}).Want(200, `"state":"merged"`)
}

func TestNewPostsHonourAnIdempotencyKey(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for i, c := range []struct {
		path string
		body apptest.JSON
	}{
		{"/discussions", apptest.JSON{"title": "Drop v1?"}},
		{"/discussions/1/comments", apptest.JSON{"body": "Yes."}},
		{"/commits/a1b2c3d/comments", apptest.JSON{"body": "Why?"}},
		{"/alerts", apptest.JSON{"title": "A leak"}},
		{"/deployments", apptest.JSON{"environment": "production", "reviewers": []string{"bob"}}},
	} {
		alice := app.As("alice").With("Idempotency-Key", c.path)
		first := alice.Post(repoAPI+c.path, c.body).Want(201)
		alice.Post(repoAPI+c.path, c.body).Want(201, first.Body)
		app.WantRows("events", i+1)
		alice.Try("POST", repoAPI+"/alerts", apptest.JSON{"title": "Another"}).Want(422, "Idempotency-Key: was already used")
	}
}

func TestAFailureCountsEvenIfItsLinkIsUnusable(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	alice.OpenPull("Add rate limits")
	for _, link := range []string{"javascript:alert(1)", "/logs/1", "https://ci.example/" + strings.Repeat("x", 2048)} {
		alice.Post(alice.RepoAPI()+"/statuses/"+apptest.HeadSHA, apptest.JSON{"state": "failure", "target_url": link}).Want(201, `"target_url":null`)
	}
	app.WantLine("alice", "default failed on #1: Add rate limits", "author", 1)
}
