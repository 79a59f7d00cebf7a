package github_test

import (
	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/github"
	"belfry/app/model"
)

var (
	adapter = forgetest.Adapter{Adapter: github.Adapter{}, Kind: model.GitHub}
	merge   = forgetest.Merge
	hour    = forgetest.Hour
)

// The payloads that the cases start from. Alice is the author, and bob is the sender.
var (
	repoJSON = `{
		"repository": {
			"id": 10, "name": "api", "full_name": "acme/api", "html_url": "https://github.example.com/acme/api",
			"owner": {"id": 5, "login": "acme", "type": "Organization"}, "private": false, "visibility": "public",
			"created_at": "2026-03-02T06:00:00Z", "updated_at": "2026-03-02T07:00:00Z"
		},
		"sender": {"id": 2, "login": "bob", "type": "User"}
	}`
	issueJSON = merge(repoJSON, `{"issue": {
		"id": 101, "number": 1, "title": "Search is slow", "body": "Any idea, @Carol?", "state": "open",
		"html_url": "https://github.example.com/acme/api/issues/1",
		"user": {"id": 1, "login": "alice", "type": "User"}, "assignees": [{"id": 3, "login": "carol", "type": "User"}],
		"created_at": "2026-03-02T08:00:00Z", "updated_at": "2026-03-02T09:00:00Z"
	}}`)
	pullJSON = merge(repoJSON, `{"number": 2, "pull_request": {
		"id": 202, "number": 2, "title": "Add an index", "body": "For @acme/backend.", "state": "open",
		"html_url": "https://github.example.com/acme/api/pull/2", "draft": false, "merged": false, "merged_at": null,
		"user": {"id": 1, "login": "alice", "type": "User"}, "assignees": [{"id": 2, "login": "bob", "type": "User"}],
		"requested_reviewers": [{"id": 3, "login": "carol", "type": "User"}],
		"requested_teams": [],
		"head": {"sha": "c0ffee"}, "base": {"sha": "decade"},
		"created_at": "2026-03-02T08:00:00Z", "updated_at": "2026-03-02T09:00:00Z"
	}}`)
	commentJSON = `{"comment": {
		"id": 301, "body": "Over to @alice.", "html_url": "https://github.example.com/acme/api/issues/1#issuecomment-301",
		"user": {"id": 2, "login": "bob", "type": "User"}, "created_at": "2026-03-02T10:00:00Z", "updated_at": "2026-03-02T11:00:00Z"
	}}`
	releaseJSON = merge(repoJSON, `{"release": {
		"id": 401, "tag_name": "v1.2.0", "name": "Faster search", "body": "Thanks, @carol.", "draft": false,
		"html_url": "https://github.example.com/acme/api/releases/tag/v1.2.0", "author": {"id": 1, "login": "alice", "type": "User"},
		"created_at": "2026-03-02T08:00:00Z", "published_at": "2026-03-02T09:00:00Z"
	}}`)
)

// What those payloads describe.
var (
	alice = forge.Person{ID: 1, Login: "alice"}
	bob   = forge.Person{ID: 2, Login: "bob"}
	carol = forge.Person{ID: 3, Login: "carol"}

	api = forge.Repo{ID: 10, OwnerID: 5, FullName: "acme/api", URL: "https://github.example.com/acme/api", UpdatedAt: hour(7)}

	issue = forge.Thread{
		Kind: model.Issue, Number: 1, Ref: "#1", Title: "Search is slow", State: model.Open,
		URL: "https://github.example.com/acme/api/issues/1", Author: alice, Assignees: []forge.Person{carol},
		Mentions: model.Mentions{"carol"}, CreatedAt: hour(8), UpdatedAt: hour(9),
	}
	pull = forge.Thread{
		Kind: model.Pull, Number: 2, Ref: "#2", Title: "Add an index", State: model.Open, HeadSHA: "c0ffee",
		URL: "https://github.example.com/acme/api/pull/2", Author: alice,
		Assignees: []forge.Person{bob}, Reviewers: []forge.Person{carol},
		Mentions: model.Mentions{"acme/backend"}, CreatedAt: hour(8), UpdatedAt: hour(9),
	}
	comment = forge.Note{ID: 301, URL: "https://github.example.com/acme/api/issues/1#issuecomment-301", Mentions: model.Mentions{"alice"}}
	release = forge.Thread{
		Kind: model.Release, Number: 401, Ref: "v1.2.0", Title: "Faster search", State: model.Published,
		URL: "https://github.example.com/acme/api/releases/tag/v1.2.0", Author: alice, CreatedAt: hour(8), UpdatedAt: hour(9),
	}
)

func inState(thread forge.Thread, state model.State) forge.Thread {
	thread.State = state
	return thread
}
