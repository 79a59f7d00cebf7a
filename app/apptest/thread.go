package apptest

import "fmt"

// HeadSHA is the head of a pull request that OpenPull opens.
const HeadSHA = "a1b2c3d4e5f60718293a4b5c6d7e8f9012345678"

// In is the client at work in another repository than acme/api.
func (c Client) In(slug string) Client {
	c.repo = slug
	return c
}

// RepoAPI is the path of the client's repository in the API.
func (c Client) RepoAPI() string { return "/api/repos/" + c.repo }

// Watch watches the repository.
func (c Client) Watch() {
	c.App.T.Helper()
	c.Put(c.RepoAPI()+"/subscription", nil)
}

// Thread is a local issue or pull request, in the hands of one person.
type Thread struct {
	ID     int64
	Number int64
	URL    string // the path of its page
	by     Client
}

// Open posts to the repository's issues or pulls.
func (c Client) Open(collection string, body JSON) Thread {
	c.App.T.Helper()
	thread := Thread{by: c}
	c.Post(c.RepoAPI()+"/"+collection, body).Into(&thread)
	return thread
}

// OpenIssue opens an issue.
func (c Client) OpenIssue(title string) Thread {
	c.App.T.Helper()
	return c.Open("issues", JSON{"title": title})
}

// OpenPull opens a pull request at HeadSHA.
func (c Client) OpenPull(title string) Thread {
	c.App.T.Helper()
	return c.Open("pulls", JSON{"title": title, "head_sha": HeadSHA})
}

// SetStatus reports a check on a commit.
func (c Client) SetStatus(sha, check, state string) {
	c.App.T.Helper()
	c.Post(c.RepoAPI()+"/statuses/"+sha, JSON{"context": check, "state": state})
}

// As is the thread in someone else's hands.
func (t Thread) As(login string) Thread {
	t.by = t.by.App.As(login).In(t.by.repo)
	return t
}

// IssueAPI is the thread's path in the API, among the issues.
func (t Thread) IssueAPI() string { return fmt.Sprintf("%s/issues/%d", t.by.RepoAPI(), t.Number) }

// PullAPI is the thread's path in the API, among the pull requests.
func (t Thread) PullAPI() string { return fmt.Sprintf("%s/pulls/%d", t.by.RepoAPI(), t.Number) }

// SubscriptionAPI is the path of the caller's subscription to the thread.
func (t Thread) SubscriptionAPI() string {
	return fmt.Sprintf("%s/threads/%d/subscription", Notifications, t.ID)
}

func (t Thread) do(method, path string, body JSON) Thread {
	t.by.App.T.Helper()
	t.by.Do(method, path, body)
	return t
}

// Comment comments.
func (t Thread) Comment(body string) Thread {
	t.by.App.T.Helper()
	return t.do("POST", t.IssueAPI()+"/comments", JSON{"body": body})
}

// Assign adds assignees.
func (t Thread) Assign(logins ...string) Thread {
	t.by.App.T.Helper()
	return t.do("POST", t.IssueAPI()+"/assignees", JSON{"assignees": logins})
}

// RequestReview asks people.
func (t Thread) RequestReview(logins ...string) Thread {
	t.by.App.T.Helper()
	return t.do("POST", t.PullAPI()+"/requested_reviewers", JSON{"reviewers": logins})
}

// RequestTeamReview asks teams.
func (t Thread) RequestTeamReview(teams ...string) Thread {
	t.by.App.T.Helper()
	return t.do("POST", t.PullAPI()+"/requested_reviewers", JSON{"team_reviewers": teams})
}

// WithdrawRequest takes requests to people back.
func (t Thread) WithdrawRequest(logins ...string) Thread {
	t.by.App.T.Helper()
	return t.do("DELETE", t.PullAPI()+"/requested_reviewers", JSON{"reviewers": logins})
}

// Review reviews, with APPROVE, REQUEST_CHANGES or COMMENT.
func (t Thread) Review(event string) Thread {
	t.by.App.T.Helper()
	return t.do("POST", t.PullAPI()+"/reviews", JSON{"event": event})
}

// Edit patches the thread.
func (t Thread) Edit(change JSON) Thread {
	t.by.App.T.Helper()
	return t.do("PATCH", t.IssueAPI(), change)
}

// Close closes the thread.
func (t Thread) Close() Thread {
	t.by.App.T.Helper()
	return t.Edit(JSON{"state": "closed"})
}

// Merge merges the pull request.
func (t Thread) Merge() Thread {
	t.by.App.T.Helper()
	return t.do("PUT", t.PullAPI()+"/merge", JSON{})
}
