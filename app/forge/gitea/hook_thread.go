package gitea

import (
	"cmp"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/markdown"
	"belfry/app/model"
)

func (h hook) thread() forge.Thread {
	if h.PullRequest != nil {
		return h.PullRequest.thread()
	}
	thread := h.Issue.thread()
	if h.IsPull {
		thread.Kind = model.Pull
	}
	return thread
}

var verdicts = map[string]model.Verdict{
	"pull_request_review_approved": model.Approved,
	"pull_request_review_rejected": model.ChangesRequested,
}

func (h hook) threadChange() forge.Change {
	change := forge.Change{Action: forge.Seen, Thread: h.thread()}
	switch h.Action {
	case "opened":
		change.Action = forge.Opened
	case "closed":
		change.Action = forge.Closed
		// A webhook that does not send pushes leaves the default branch's new head to the API.
		change.NeedsCatchUp = change.Thread.MergeSHA != "" && change.Thread.BaseBranch == h.Repository.DefaultBranch
	case "synchronized":
		// A push may dismiss the approvals that it makes stale, and no dismissal sends a webhook.
		// The payload cannot rule that out: those whose reviews were dismissed have left its reviewers.
		change.Action, change.NeedsCatchUp = forge.HeadMoved, true
	case "reopened":
		change.Action = forge.Reopened
	case "deleted":
		change.Action = forge.ThreadDeleted
	case "assigned":
		change.Action = forge.Assigned
	case "review_requested":
		change.Action, change.People = forge.ReviewRequested, []forge.Person{h.RequestedReviewer.person()}
		// A team's request comes once for each member, who is then not among the reviewers.
		if h.PullRequest != nil && !slices.Contains(change.Thread.Reviewers, change.People[0]) {
			change.ViaTeams = forge.Map(h.PullRequest.RequestedTeams, team.team)
		}
	case "review_request_removed":
		change.Action, change.People = forge.ReviewWithdrawn, []forge.Person{h.RequestedReviewer.person()}
	case "reviewed":
		change.Action, change.Verdict = forge.Reviewed, cmp.Or(verdicts[h.Review.Type], model.Commented)
		change.Note = forge.Note{Body: h.Review.Content, Mentions: markdown.Mentions(h.Review.Content), SHA: h.ReviewedSHA}
		change.NeedsCatchUp = true // for its line comments
	case "edited":
		change.Action, change.PriorMentions = forge.Edited, h.Changes.Body.PriorMentions(change.Thread.Mentions)
		if h.PullRequest != nil && h.Changes.Title != nil && isDraftTitle(h.Changes.Title.From) && !change.Thread.IsDraft {
			change.Action = forge.Readied
		}
	}
	return change
}

// isDraftTitle knows Gitea's default prefixes for a draft. If a server uses another prefix,
// Belfry knows that a pull request was a draft from the flag in its earlier payloads.
func isDraftTitle(title string) bool {
	title = strings.ToUpper(title)
	return strings.HasPrefix(title, "WIP:") || strings.HasPrefix(title, "[WIP]")
}

func (h hook) commentChange() forge.Change {
	change := h.Comment.Change(h.Action, h.thread(), h.Changes.Body)
	change.Note.Writing = forge.Writing{Author: h.Comment.User.person(), At: h.Comment.CreatedAt.Time}
	return change
}
