package forgetest

import (
	"belfry/app/forge"
	"belfry/app/model"
)

// The people in a Fixture. Alice is the author, and Bob is the sender.
var (
	Alice = forge.Person{ID: 1, Login: "alice"}
	Bob   = forge.Person{ID: 2, Login: "bob"}
	Carol = forge.Person{ID: 3, Login: "carol"}
)

// Fixture holds the webhook payloads that one forge's cases start from, and what they describe.
type Fixture struct {
	RepoJSON    string
	IssueJSON   string
	PullJSON    string
	CommentJSON string // to be merged with IssueJSON or PullJSON
	ReleaseJSON string
	StatusJSON  string

	Repo    forge.Repo
	Issue   forge.Thread
	Pull    forge.Thread
	Comment forge.Note
	Release forge.Thread
	// StatusSequence is the status's id, on a forge whose webhooks and API agree on it.
	StatusSequence int64
}

// GitHubFixture has the fields that GitHub shares with Gitea, and its own.
func GitHubFixture() Fixture {
	f := commonFixture("https://github.example.com/acme/api", "/pull/2", `{
		"repository": {"owner": {"type": "Organization"}, "visibility": "public"}, "sender": {"type": "User"}
	}`)
	f.IssueJSON = Merge(f.IssueJSON, `{"issue": {"user": {"type": "User"}, "assignees": [{"id": 3, "login": "carol", "type": "User"}]}}`)
	f.PullJSON = Merge(f.PullJSON, `{"pull_request": {
		"user": {"type": "User"}, "assignees": [{"id": 2, "login": "bob", "type": "User"}],
		"requested_reviewers": [{"id": 3, "login": "carol", "type": "User"}], "requested_teams": []
	}}`)
	f.CommentJSON = Merge(f.CommentJSON, `{"comment": {"user": {"type": "User"}}}`)
	f.ReleaseJSON = Merge(f.ReleaseJSON, `{"release": {"author": {"type": "User"}}}`)
	f.StatusJSON = Merge(f.StatusJSON, `{"created_at": "2026-03-02T09:00:00Z", "updated_at": "2026-03-02T10:00:00Z"}`)
	f.StatusSequence = 501
	return f
}

// GiteaFixture has the fields that Gitea shares with GitHub, and its own.
func GiteaFixture() Fixture {
	f := commonFixture("https://git.example.com/acme/api", "/pulls/2", `{
		"repository": {"owner": {"visibility": "public"}, "internal": false}
	}`)
	f.PullJSON = Merge(f.PullJSON, `{"pull_request": {"requested_reviewers_teams": [{"id": 7, "name": "backend"}]}}`)
	f.CommentJSON = Merge(f.CommentJSON, `{"is_pull": false, "issue": {"pull_request": null}}`)
	f.StatusJSON = Merge(f.StatusJSON, `{"created_at": "2026-03-02T11:00:00+01:00", "updated_at": null}`)
	return f
}

// commonFixture has what GitHub and Gitea both send. ownJSON is what one of them adds to the repository and the sender.
func commonFixture(repoURL, pullPath, ownJSON string) Fixture {
	repoJSON := Merge(`{
		"repository": {
			"id": 10, "name": "api", "full_name": "acme/api", "html_url": "`+repoURL+`",
			"owner": {"id": 5, "login": "acme"}, "private": false,
			"created_at": "2026-03-02T06:00:00Z", "updated_at": "2026-03-02T07:00:00Z"
		},
		"sender": {"id": 2, "login": "bob"}
	}`, ownJSON)
	return Fixture{
		RepoJSON: repoJSON,
		IssueJSON: Merge(repoJSON, `{"issue": {
			"id": 101, "number": 1, "title": "Search is slow", "body": "Any idea, @Carol?", "state": "open",
			"html_url": "`+repoURL+`/issues/1",
			"user": {"id": 1, "login": "alice"}, "assignees": [{"id": 3, "login": "carol"}],
			"created_at": "2026-03-02T08:00:00Z", "updated_at": "2026-03-02T09:00:00Z"
		}}`),
		PullJSON: Merge(repoJSON, `{"number": 2, "pull_request": {
			"id": 202, "number": 2, "title": "Add an index", "body": "For @acme/backend.", "state": "open",
			"html_url": "`+repoURL+pullPath+`", "draft": false, "merged": false, "merged_at": null,
			"user": {"id": 1, "login": "alice"}, "assignees": [{"id": 2, "login": "bob"}],
			"requested_reviewers": [{"id": 3, "login": "carol"}],
			"head": {"sha": "c0ffee"}, "base": {"sha": "decade"},
			"created_at": "2026-03-02T08:00:00Z", "updated_at": "2026-03-02T09:00:00Z"
		}}`),
		CommentJSON: `{"comment": {
			"id": 301, "body": "Over to @alice.", "html_url": "` + repoURL + `/issues/1#issuecomment-301",
			"user": {"id": 2, "login": "bob"}, "created_at": "2026-03-02T10:00:00Z", "updated_at": "2026-03-02T11:00:00Z"
		}}`,
		ReleaseJSON: Merge(repoJSON, `{"release": {
			"id": 401, "tag_name": "v1.2.0", "name": "Faster search", "body": "Thanks, @carol.", "draft": false,
			"html_url": "`+repoURL+`/releases/tag/v1.2.0", "author": {"id": 1, "login": "alice"},
			"created_at": "2026-03-02T08:00:00Z", "published_at": "2026-03-02T09:00:00Z"
		}}`),
		StatusJSON: Merge(repoJSON, `{
			"id": 501, "sha": "c0ffee", "context": "lint", "target_url": "https://ci.example.com/501"
		}`),

		Repo: forge.Repo{ID: 10, OwnerID: 5, FullName: "acme/api", URL: repoURL, UpdatedAt: Hour(7)},
		Issue: forge.Thread{
			Kind: model.Issue, Number: 1, Ref: "#1", Title: "Search is slow", State: model.Open,
			URL: repoURL + "/issues/1", Author: Alice, Assignees: []forge.Person{Carol},
			Mentions: model.Mentions{"carol"}, CreatedAt: Hour(8), UpdatedAt: Hour(9),
		},
		Pull: forge.Thread{
			Kind: model.Pull, Number: 2, Ref: "#2", Title: "Add an index", State: model.Open, HeadSHA: "c0ffee",
			URL: repoURL + pullPath, Author: Alice,
			Assignees: []forge.Person{Bob}, Reviewers: []forge.Person{Carol},
			Mentions: model.Mentions{"acme/backend"}, CreatedAt: Hour(8), UpdatedAt: Hour(9),
		},
		Comment: forge.Note{ID: 301, URL: repoURL + "/issues/1#issuecomment-301", Mentions: model.Mentions{"alice"}},
		Release: forge.Thread{
			Kind: model.Release, Number: 401, Ref: "v1.2.0", Title: "Faster search", State: model.Published,
			URL: repoURL + "/releases/tag/v1.2.0", Author: Alice, CreatedAt: Hour(8), UpdatedAt: Hour(9),
		},
	}
}

// LintCheck is the check that StatusJSON describes, in that state.
func (f Fixture) LintCheck(state model.CheckState) forge.Check {
	return forge.Check{Name: "lint", SHA: "c0ffee", State: state, URL: "https://ci.example.com/501", Sequence: f.StatusSequence}
}

// InState gives a copy of a thread in that state.
func InState(thread forge.Thread, state model.State) forge.Thread {
	thread.State = state
	return thread
}
