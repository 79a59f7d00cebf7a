package gitlab

import (
	"cmp"
	"context"
	"net/http"
	"strconv"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// correspondent implements forge.Correspondent. It reads as an inbox does.
type correspondent struct{ *inbox }

// NewCorrespondent reads and answers threads on the GitLab whose pages are at url. Me is the token's account.
func NewCorrespondent(url, token string, me forge.Person) forge.Correspondent {
	return correspondent{&inbox{API: NewAPI(url, token), url: url, me: me}}
}

// Files implements forge.Correspondent.
func (c correspondent) Files(ctx context.Context, repo forge.Repo, pull forge.Thread) (model.ChangedFiles, error) {
	diff, err := c.diff(ctx, repo, pull, model.MaxChangedFiles)
	if err == nil && diff.HeadSHA != cmp.Or(pull.HeadSHA, diff.HeadSHA) {
		return model.ChangedFiles{}, forge.DiffUnready(threadPath(repo, model.Pull, pull.Number))
	}
	return diff.ChangedFiles, err
}

func mergeVariables(repo forge.Repo, pull forge.Thread) variables {
	return variables{Project: repo.FullName, IID: strconv.FormatInt(pull.Number, 10)}
}

type noteRequest struct {
	Body string `json:"body"`
	// HeadSHA keeps the quick action /merge from merging another head.
	HeadSHA string `json:"merge_request_diff_head_sha,omitzero"`
}

// Comment implements forge.Correspondent. GitLab carries out the quick actions in the text, such as /close, and
// leaves them out of the note. If there is nothing else, it answers 202 with what they changed, and makes no note.
func (c correspondent) Comment(ctx context.Context, repo forge.Repo, thread forge.Thread, body string) (forge.Change, error) {
	path := threadPath(repo, thread.Kind, thread.Number) + "/notes"
	var posted struct {
		listedNote
		Commands *struct{} `json:"commands_changes"`
	}
	if _, err := c.client.Write(ctx, path, noteRequest{Body: body, HeadSHA: thread.HeadSHA}, &posted); err != nil {
		return forge.Change{}, err
	}
	var change forge.Change
	switch {
	case posted.ID != 0:
		change = posted.comment(thread)
	case posted.Commands == nil:
		return forge.Change{}, rest.Unconfirmed(path)
	}
	change.Repo, change.Thread = repo, thread
	return change, nil
}

// Review implements forge.Correspondent. GitLab notes a verdict later and gives no id for it, so it is dated by the answer.
func (c correspondent) Review(ctx context.Context, repo forge.Repo, pull forge.Thread, verdict model.Verdict, body string) (forge.Change, error) {
	give := map[model.Verdict]func(context.Context, forge.Repo, forge.Thread) (http.Header, error){
		model.Approved: c.approve, model.ChangesRequested: c.requestChanges,
	}[verdict]
	if err := forge.CheckReview(threadPath(repo, model.Pull, pull.Number), pull, give != nil && body == ""); err != nil {
		return forge.Change{}, err
	}
	header, err := give(ctx, repo, pull)
	if err != nil {
		return forge.Change{}, err
	}
	return forge.Change{
		Action: forge.Reviewed, Repo: repo, Thread: pull, Actor: c.me, At: clock(header), Verdict: verdict, Note: forge.Note{SHA: pull.HeadSHA}, AwaitsID: true,
	}, nil
}

// ReviewTakesText implements forge.Correspondent.
func (correspondent) ReviewTakesText() bool { return false }
