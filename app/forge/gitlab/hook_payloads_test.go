package gitlab_test

import (
	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/gitlab"
	"belfry/app/model"
)

var (
	adapter = forgetest.Adapter{Adapter: gitlab.Adapter{}, Kind: model.GitLab}
	merge   = forgetest.Merge
	hour    = forgetest.Hour
)

// An issue and a merge request have the same fields in their own events and in a note's.
const (
	issueFields = `{
		"id": 101, "iid": 1, "title": "Search is slow", "description": "Any idea, @Carol?", "state": "opened",
		"url": "https://gitlab.example.com/acme/api/-/issues/1", "confidential": false, "author_id": 1, "assignee_ids": [],
		"created_at": "2026-03-02 08:00:00 UTC", "updated_at": "2026-03-02 10:00:00 +0100"
	}`
	pullFields = `{
		"id": 202, "iid": 2, "title": "Add an index", "description": "For @acme/backend.", "state": "opened",
		"url": "https://gitlab.example.com/acme/api/-/merge_requests/2", "draft": false, "work_in_progress": false,
		"author_id": 1, "assignee_ids": [], "reviewer_ids": [], "last_commit": {"id": "c0ffee"},
		"created_at": "2026-03-02T08:00:00.000Z", "updated_at": "2026-03-02T09:00:00.000Z"
	}`
)

// The payloads that the cases start from. Alice is the author, and bob is the sender.
var (
	projectJSON = `{"project": {
		"id": 10, "name": "API", "path_with_namespace": "acme/api", "web_url": "https://gitlab.example.com/acme/api",
		"visibility_level": 20
	}}`
	senderJSON = `{"user": {"id": 2, "name": "Bob", "username": "bob"}}`
	issueJSON  = merge(projectJSON, senderJSON, `{"object_kind": "issue", "event_type": "issue", "object_attributes": `+issueFields+`}`)
	pullJSON   = merge(projectJSON, senderJSON, `{"object_kind": "merge_request", "object_attributes": `+pullFields+`}`)
)

// What those payloads describe.
var (
	alice, bob, carol = forgetest.Alice, forgetest.Bob, forgetest.Carol

	api = forge.Repo{ID: 10, FullName: "acme/api", URL: "https://gitlab.example.com/acme/api"}

	issue = forge.Thread{
		Kind: model.Issue, Number: 1, Ref: "#1", Title: "Search is slow", State: model.Open,
		URL: "https://gitlab.example.com/acme/api/-/issues/1", Author: forge.Person{ID: 1}, Assignees: []forge.Person{},
		Mentions: model.Mentions{"carol"}, CreatedAt: hour(8), UpdatedAt: hour(9),
	}
	pull = forge.Thread{
		Kind: model.Pull, Number: 2, Ref: "!2", Title: "Add an index", State: model.Open, HeadSHA: "c0ffee",
		URL: "https://gitlab.example.com/acme/api/-/merge_requests/2", Author: forge.Person{ID: 1},
		Assignees: []forge.Person{}, Reviewers: []forge.Person{},
		Mentions: model.Mentions{"acme/backend"}, CreatedAt: hour(8), UpdatedAt: hour(9),
	}
)
