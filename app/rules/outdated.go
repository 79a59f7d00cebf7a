package rules

import (
	"cmp"

	"belfry/app/model"
)

// Aftermath is what has happened since an event, as far as its thread does not show it.
// In the zero value nothing has.
type Aftermath struct {
	IsRepoGone bool
	Request    model.RequestState // where the person's review request stands now
	Check      model.CheckState   // where the check that failed stands now
	// IsReplaced is set if the same has happened again, and has a delivery of its own.
	IsReplaced bool
	// IsUndone is set if what the event says has been reversed; undoings says what that means for each kind.
	IsUndone bool
	// IsUnmentioned is set if only a mention brought the notification, and an edit has removed it.
	IsUnmentioned bool
	// WasNeverTold is set on the news of a fix if the person neither got nor read the news of the failure.
	WasNeverTold bool
}

var undoings = map[model.EventKind]string{
	model.ThreadAssigned:  "you were unassigned in the meantime",
	model.ReviewSubmitted: "the review was dismissed in the meantime",
	model.ReviewDismissed: "the reviewer has given a new verdict since",
	model.PullUpdated:     "your request for changes no longer waits for another look",
	model.PullDequeued:    "the pull request is back in the merge queue",
	model.BranchFailed:    "someone has taken the branch in the meantime", // only for the news that nobody has
	model.BranchFixed:     "the branch is failing again",
}

// whyOutdated says, as a clause, why a notification is no longer true. It is empty while it is.
func whyOutdated(c Case) string {
	thread := c.Event.Thread
	switch {
	case c.IsRepoGone:
		return "the repository is gone from its forge"
	case c.Event.IsRetracted:
		return "the comment was deleted"
	case c.IsUnmentioned:
		return "an edit has removed the mention of you"
	case c.IsUndone:
		return undoings[c.Event.Kind]
	case c.WasNeverTold:
		return "you were never told of the failure"
	}
	switch c.Event.Kind {
	case model.ReviewRequested:
		return cmp.Or(whyRequestIsOver(c), clauseIf(c.IsReminder && thread.IsDraft, "the pull request is a draft"))
	case model.PullReady:
		return cmp.Or(whyRequestIsOver(c), clauseIf(thread.IsDraft, "the pull request is a draft again"))
	case model.PullUpdated, model.PullDequeued, model.ReviewDismissed:
		return whyPullIsOver(thread)
	case model.CheckFailed:
		return cmp.Or(whyPullIsOver(thread), whyFailureIsOver(c))
	case model.PullClosed, model.IssueClosed:
		return clauseIf(thread.State != model.Closed, "it was reopened in the meantime")
	case model.ReleasePublished:
		return clauseIf(thread.IsDraft, "the release is a draft again")
	case model.BranchFailed:
		return clauseIf(thread.State == model.Closed, "the branch passes again")
	case model.AlertOpened:
		return clauseIf(thread.State == model.Closed, "the alert was fixed or dismissed in the meantime")
	case model.DeploymentRequested:
		return clauseIf(thread.State == model.Closed, "the deployment no longer waits for approval")
	default:
		return ""
	}
}

func clauseIf(applies bool, clause string) string {
	if applies {
		return clause
	}
	return ""
}

func whyPullIsOver(pull model.Thread) string {
	return cmp.Or(
		clauseIf(pull.State == model.Merged, "the pull request was merged in the meantime"),
		clauseIf(pull.State == model.Closed, "the pull request was closed in the meantime"),
	)
}

func whyRequestIsOver(c Case) string {
	return cmp.Or(
		clauseIf(c.Request == model.RequestWithdrawn, "the review request was withdrawn"),
		clauseIf(c.Request == model.RequestAnswered, "the review request was already answered"),
		whyPullIsOver(c.Event.Thread),
		clauseIf(c.IsReplaced && !c.IsReminder, "a newer review request took its place"),
	)
}

func whyFailureIsOver(c Case) string {
	switch {
	case c.Event.Details.SHA != c.Event.Thread.HeadSHA:
		return "the pull request has newer commits than the one that failed"
	case c.IsReplaced:
		return "a newer failure of the same check took its place"
	case c.Check == "" || c.Check.Failed():
		return ""
	case c.Check.Passed():
		return "the check has passed since"
	case c.Check.Ended():
		return "the check was run again, and was " + string(c.Check)
	default:
		return "the check is running again"
	}
}
