package gitea

import (
	"fmt"
	"slices"

	"belfry/e2e/rig"
)

// Post is a comment or a review, as Gitea has it.
type Post struct {
	Author string
	Body   string
	// State and SHA are a review's: "APPROVED", "REQUEST_CHANGES", "COMMENT" or "PENDING", and the commit that it is of.
	State, SHA string
}

// Comments lists the comments on an issue or a pull request, oldest first, without those on lines.
func (r Repo) Comments(number int) []Post {
	r.API.T.Helper()
	return r.posts(fmt.Sprintf("/issues/%d/comments", number))
}

// Reviews lists a pull request's first 50 reviews, oldest first, without the requests for one.
func (r Repo) Reviews(number int) []Post {
	r.API.T.Helper()
	return slices.DeleteFunc(r.posts(fmt.Sprintf("/pulls/%d/reviews?limit=50", number)), func(p Post) bool { return p.State == "REQUEST_REVIEW" })
}

func (r Repo) posts(path string) (posts []Post) {
	r.API.T.Helper()
	var listed []struct {
		User        struct{ Login string }
		Body, State string
		SHA         string `json:"commit_id"`
	}
	r.API.Get(path).Into(&listed)
	for _, p := range listed {
		posts = append(posts, Post{Author: p.User.Login, Body: p.Body, State: p.State, SHA: p.SHA})
	}
	return posts
}

// Head is the commit that Gitea gives as a pull request's head.
func (r Repo) Head(number int) string {
	r.API.T.Helper()
	return r.head(number).SHA
}

type pullHead struct{ Ref, SHA string }

func (r Repo) head(number int) pullHead {
	r.API.T.Helper()
	var pull struct{ Head pullHead }
	r.API.Get(fmt.Sprint("/pulls/", number)).Into(&pull)
	return pull.Head
}

// PushToPull adds a commit to a pull request's branch, and returns it once Gitea, which works in the background, has made it the head.
func (r Repo) PushToPull(number int) string {
	r.API.T.Helper()
	sha := r.Push(r.head(number).Ref)
	r.AwaitHead(number, sha)
	return sha
}

// AwaitHead waits until a commit that was pushed to a pull request's branch is its head.
func (r Repo) AwaitHead(number int, sha string) {
	r.API.T.Helper()
	rig.Eventually(r.API.T, "Gitea to move the head", func() bool {
		var refs []struct{ Object struct{ SHA string } }
		r.API.Get(fmt.Sprintf("/git/refs/pull/%d/", number)).Into(&refs)
		return len(refs) == 1 && refs[0].Object.SHA == sha
	})
}
