package github

import (
	"context"
	"net/http"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// correspondent implements forge.Correspondent. It reads as an inbox does.
type correspondent struct{ inbox }

// NewCorrespondent reads and answers threads on the GitHub whose pages are at url. The token says in whose name.
func NewCorrespondent(url, token string, _ forge.Person) forge.Correspondent {
	return correspondent{inbox{API: NewAPI(url, token), url: url}}
}

// Files implements forge.Correspondent.
func (c correspondent) Files(ctx context.Context, repo forge.Repo, pull forge.Thread) (model.ChangedFiles, error) {
	return c.files(ctx, repo, pull, model.MaxChangedFiles)
}

// Comment implements forge.Correspondent.
func (c correspondent) Comment(ctx context.Context, repo forge.Repo, thread forge.Thread, body string) (forge.Change, error) {
	path := issuePath(repo, thread.Number) + "/comments"
	var posted comment
	if err := c.write(ctx, path, forge.WireReply{Body: body}, &posted); err != nil {
		return forge.Change{}, err
	}
	if posted.ID == 0 {
		return forge.Change{}, rest.Unconfirmed(path)
	}
	return posted.Posted(repo, thread, posted.User.person()), nil
}

var reviewEvents = map[model.Verdict]string{model.Approved: "APPROVE", model.ChangesRequested: "REQUEST_CHANGES", model.Commented: "COMMENT"}

// Review implements forge.Correspondent. GitHub refuses it while the person has a pending review, whose drafts stay as they are.
func (c correspondent) Review(ctx context.Context, repo forge.Repo, pull forge.Thread, verdict model.Verdict, body string) (forge.Change, error) {
	path := pullPath(repo, pull.Number) + "/reviews"
	if err := forge.CheckReview(path, pull, reviewEvents[verdict] != ""); err != nil {
		return forge.Change{}, err
	}
	var posted review
	if err := c.write(ctx, path, forge.WireReply{Body: body, Event: reviewEvents[verdict], CommitID: pull.HeadSHA}, &posted); err != nil {
		return forge.Change{}, err
	}
	if posted.ID == 0 || verdictOf(posted.State) != verdict {
		return forge.Change{}, rest.Unconfirmed(path)
	}
	return forge.Change{
		Action: forge.Reviewed, Repo: repo, Thread: pull, Actor: posted.User.person(), At: posted.SubmittedAt.Time, Verdict: verdict, Note: posted.Note(),
	}, nil
}

// write explains the bare 404 with which GitHub refuses a token that may read a public thread, and not write to it.
func (c correspondent) write(ctx context.Context, path string, reply forge.WireReply, answer any) error {
	_, err := c.client.Write(ctx, path, reply, answer)
	if !rest.Is(err, rest.Missing) {
		return err
	}
	header, _ := c.client.Do(ctx, http.MethodGet, "/user", nil, nil) // If that fails, the 404 is all there is to say.
	if scopes, isListed := scopesOf(header); isListed && !slices.Contains(scopes, "repo") && !slices.Contains(scopes, "public_repo") {
		return rest.Refuse(rest.Forbidden, "POST "+path, "your token lacks the scope repo")
	}
	return err
}

// ReviewTakesText implements forge.Correspondent.
func (correspondent) ReviewTakesText() bool { return true }
