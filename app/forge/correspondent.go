package forge

import (
	"context"

	"belfry/app/forge/rest"
	"belfry/app/model"
)

// Correspondent reads one thread in full and replies to it, with a person's own token and so in their
// name. Make a new one for each use. Its errors are those of package rest. Of a Notification it
// reads only Repo, which must come from its own Repo, and the Thread's Kind, Number, URL and HeadSHA.
type Correspondent interface {
	// Repo and Checks are as in API.
	Repo(ctx context.Context, id int64) (Repo, error)
	Checks(ctx context.Context, repo Repo, sha string, pull int64) ([]Change, error)
	// History is as in Inbox.
	History(ctx context.Context, n Notification, since model.Time) ([]Change, error)
	// Files lists the first model.MaxChangedFiles files that a pull request changes. Pull is as History has just given it.
	Files(ctx context.Context, repo Repo, pull Thread) (model.ChangedFiles, error)
	// Comment comments on an issue or a pull request, with one request that writes. It gives the
	// change that History will list for that, which has no Action if the forge made no comment of the text.
	// If it fails, rest.Refusal has the reason, and rest.IsInDoubt says whether it may have been posted all the same.
	Comment(ctx context.Context, repo Repo, thread Thread, body string) (Change, error)
	// Review is Comment for a review of the pull request's HeadSHA. Pull is as History has just given it,
	// and the caller has checked that head. The change's Note has no ID if the forge gives none, as GitLab does not.
	// Where ReviewTakesText is false, body must be empty, and the verdict is not model.Commented.
	Review(ctx context.Context, repo Repo, pull Thread, verdict model.Verdict, body string) (Change, error)
	// ReviewTakesText is false if the forge keeps a verdict apart from any text, which then has to be a Comment.
	ReviewTakesText() bool
}

// CheckReview refuses a review that must not be sent to path. Without a head a forge would review
// whichever it has now, and without a verdict that it knows it would begin a draft.
func CheckReview(path string, pull Thread, isOffered bool) error {
	switch {
	case pull.Kind != model.Pull || pull.HeadSHA == "":
		return rest.Refuse(rest.Rejected, "POST "+path, "a review needs a pull request whose head is known")
	case !isOffered:
		return rest.Refuse(rest.Inapplicable, "POST "+path, "this forge has no such kind of review")
	default:
		return nil
	}
}

// RefuseForDrafts is the error for a review with which the forge would publish comments that the person has only drafted.
func RefuseForDrafts(call string) error {
	return rest.Refuse(rest.Rejected, call, "you have a pending review there, and this one would publish its draft comments; finish or delete that review first")
}
