package gitea

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"

	"belfry/e2e/rig"
)

// Repo is a repository, seen by one person: the administrator, unless As says otherwise.
type Repo struct {
	// API's paths begin after /repos/{owner}/{name}.
	API rig.Client
	ID  int64
	// URL is the repository's page.
	URL string
}

// CreateRepo makes a repository of an organization, with a first commit on main.
func (g *Gitea) CreateRepo(org, name string, private bool) Repo {
	g.t.Helper()
	id := g.API.Post("/orgs/"+org+"/repos", rig.JSON{
		"name": name, "private": private, "auto_init": true, "default_branch": "main",
	}).Created().ID
	repo := Repo{API: g.API, ID: id, URL: g.URL + "/" + org + "/" + name}
	repo.API.URL += "/repos/" + org + "/" + name
	return repo
}

// As returns the repository as that person uses it.
func (r Repo) As(login string) Repo {
	r.API = r.API.As(login)
	return r
}

// AddCollaborator grants "read", "write" or "admin".
func (r Repo) AddCollaborator(login, permission string) {
	r.API.T.Helper()
	r.API.Put("/collaborators/"+login, rig.JSON{"permission": permission})
}

// CreateBranch makes a branch that is one commit ahead of main, and returns that commit.
func (r Repo) CreateBranch(branch string) string {
	r.API.T.Helper()
	return r.commit(rig.JSON{"branch": "main", "new_branch": branch})
}

// Push adds a commit to a branch and returns it.
func (r Repo) Push(branch string) string {
	r.API.T.Helper()
	return r.commit(rig.JSON{"branch": branch})
}

func (r Repo) commit(change rig.JSON) string {
	r.API.T.Helper()
	var answer struct{ Commit struct{ SHA string } }
	change["content"] = []byte("a sample file\n")
	r.API.Post("/contents/"+rand.Text()+".txt", change).Into(&answer)
	return answer.Commit.SHA
}

// OpenPull makes the branch, opens a pull request from it, and returns its number.
func (r Repo) OpenPull(branch, title, body string) int {
	r.API.T.Helper()
	r.CreateBranch(branch)
	return r.API.Post("/pulls", rig.JSON{"base": "main", "head": branch, "title": title, "body": body}).Created().Number
}

// OpenIssue opens an issue and returns its number.
func (r Repo) OpenIssue(title, body string) int {
	r.API.T.Helper()
	return r.API.Post("/issues", rig.JSON{"title": title, "body": body}).Created().Number
}

// Comment comments on an issue or a pull request, and returns the comment's id.
func (r Repo) Comment(number int, body string) int64 {
	r.API.T.Helper()
	return r.API.Post(fmt.Sprintf("/issues/%d/comments", number), rig.JSON{"body": body}).Created().ID
}

// RequestReview asks people for a review.
func (r Repo) RequestReview(number int, logins ...string) {
	r.API.T.Helper()
	r.API.Post(fmt.Sprintf("/pulls/%d/requested_reviewers", number), rig.JSON{"reviewers": logins})
}

// RequestTeamReview asks teams for a review.
func (r Repo) RequestTeamReview(number int, teams ...string) {
	r.API.T.Helper()
	r.API.Post(fmt.Sprintf("/pulls/%d/requested_reviewers", number), rig.JSON{"team_reviewers": teams})
}

// Review submits "APPROVED", "REQUEST_CHANGES" or "COMMENT", and returns the review's id.
func (r Repo) Review(number int, verdict, body string) int64 {
	r.API.T.Helper()
	return r.API.Post(fmt.Sprintf("/pulls/%d/reviews", number), rig.JSON{"event": verdict, "body": body}).Created().ID
}

// Dismiss dismisses a review.
func (r Repo) Dismiss(number int, review int64) {
	r.API.T.Helper()
	r.API.Post(fmt.Sprintf("/pulls/%d/reviews/%d/dismissals", number, review), rig.JSON{"message": "Out of date."})
}

// Merge merges a pull request once Gitea has found that it can, and returns the merge commit.
func (r Repo) Merge(number int) string {
	r.API.T.Helper()
	path := fmt.Sprint("/pulls/", number)
	rig.Eventually(r.API.T, "Gitea to merge", func() bool {
		reply, err := r.API.Try(http.MethodPost, path+"/merge", rig.JSON{"do": "merge"})
		return err == nil && reply.Status < 300
	})
	var merged struct {
		SHA string `json:"merge_commit_sha"`
	}
	r.API.Get(path).Into(&merged)
	return merged.SHA
}

// SetStatus posts a check's result, whose log is at https://ci.example.com/SHA.
func (r Repo) SetStatus(sha, name, state string) {
	r.API.T.Helper()
	r.API.Post("/statuses/"+sha, rig.JSON{"context": name, "state": state, "target_url": "https://ci.example.com/" + sha})
}

// Rename returns the repository under another name.
func (r Repo) Rename(name string) Repo {
	r.API.T.Helper()
	r.API.Patch("", rig.JSON{"name": name})
	for _, url := range []*string{&r.URL, &r.API.URL} {
		*url = (*url)[:strings.LastIndex(*url, "/")+1] + name
	}
	return r
}
