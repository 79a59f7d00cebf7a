package gitea

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// correspondent implements forge.Correspondent. It reads as an inbox does.
type correspondent struct {
	inbox
	me forge.Person
}

// NewCorrespondent reads and answers threads on the Gitea or Forgejo whose pages are at url. Me is the token's account.
func NewCorrespondent(url, token string, me forge.Person) forge.Correspondent {
	return correspondent{inbox: inbox{NewAPI(url, token)}, me: me}
}

// Files implements forge.Correspondent.
func (c correspondent) Files(ctx context.Context, repo forge.Repo, pull forge.Thread) (model.ChangedFiles, error) {
	return c.files(ctx, repo, pull, model.MaxChangedFiles)
}

// Comment implements forge.Correspondent. It needs the scope write:issue, also on a pull request.
func (c correspondent) Comment(ctx context.Context, repo forge.Repo, thread forge.Thread, body string) (forge.Change, error) {
	path := issuePath(repo, thread.Number) + "/comments"
	var posted comment
	if _, err := c.client.Write(ctx, path, forge.WireReply{Body: body}, &posted); err != nil {
		return forge.Change{}, err
	}
	if posted.ID == 0 {
		return forge.Change{}, rest.Unconfirmed(path)
	}
	return posted.Posted(repo, thread, posted.User.person()), nil
}

// postedReview is the answer to a review. Its id is not the one that the timeline and Belfry know a review by,
// which is that of the comment with its text, and its submitted_at is when it was begun.
type postedReview struct {
	comment
	State string `json:"state"`
	SHA   string `json:"commit_id"`
}

// Note has the id that ends the review's address, or none.
func (r postedReview) Note() forge.Note {
	note := r.comment.Note()
	_, id, _ := strings.Cut(r.HTMLURL, "#issuecomment-")
	note.ID, _ = strconv.ParseInt(id, 10, 64)
	note.SHA = r.SHA
	return note
}

// Review implements forge.Correspondent. It needs the scope write:repository.
func (c correspondent) Review(ctx context.Context, repo forge.Repo, pull forge.Thread, verdict model.Verdict, body string) (forge.Change, error) {
	path, state := pullPath(repo, pull.Number)+"/reviews", stateOf(verdict)
	if err := forge.CheckReview(path, pull, state != ""); err != nil {
		return forge.Change{}, err
	}
	if err := c.checkNoDrafts(ctx, path); err != nil {
		return forge.Change{}, err
	}
	var posted postedReview
	if _, err := c.client.Write(ctx, path, forge.WireReply{Body: body, Event: state, CommitID: pull.HeadSHA}, &posted); err != nil {
		return forge.Change{}, err
	}
	if posted.State != state {
		return forge.Change{}, rest.Unconfirmed(path)
	}
	return forge.Change{
		Action: forge.Reviewed, Repo: repo, Thread: pull, Actor: posted.User.person(), At: posted.UpdatedAt.Time, Verdict: verdict, Note: posted.Note(),
	}, nil
}

func stateOf(verdict model.Verdict) string {
	for state, listed := range listedVerdicts {
		if listed == verdict {
			return state
		}
	}
	return ""
}

// checkNoDrafts refuses a review while the person has drafted comments on lines. Gitea would publish them with it, unseen.
func (c correspondent) checkNoDrafts(ctx context.Context, reviewsPath string) error {
	reviews, err := rest.List[listedReview](ctx, c.client, reviewsPath)
	if slices.ContainsFunc(reviews, func(r listedReview) bool { return r.State == "PENDING" && r.Lines > 0 && r.User.ID == c.me.ID }) {
		return forge.RefuseForDrafts("POST " + reviewsPath)
	}
	return err
}

// ReviewTakesText implements forge.Correspondent.
func (correspondent) ReviewTakesText() bool { return true }
