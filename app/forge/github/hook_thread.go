package github

import (
	"cmp"

	"belfry/app/forge"
)

type threadFields struct {
	Issue             issue       `json:"issue"`
	PullRequest       *pull       `json:"pull_request"`
	Discussion        *discussion `json:"discussion"`
	Comment           comment     `json:"comment"`
	Review            review      `json:"review"`
	Assignee          user        `json:"assignee"`
	RequestedReviewer user        `json:"requested_reviewer"`
	RequestedTeam     *team       `json:"requested_team"`
	Reason            string      `json:"reason"` // for leaving a merge queue
	Changes           struct {
		Body          *forge.WireEdit `json:"body"`
		OldIssue      *issue          `json:"old_issue"`
		OldRepository identified      `json:"old_repository"`
		NewIssue      issue           `json:"new_issue"`
		NewRepository repository      `json:"new_repository"`
	} `json:"changes"`
}

func (h hook) thread() forge.Thread {
	switch {
	case h.PullRequest != nil:
		return h.PullRequest.thread()
	case h.Discussion != nil:
		return h.Discussion.thread()
	default:
		return h.Issue.thread()
	}
}

var threadActions = map[string]forge.Action{
	"opened": forge.Opened, "ready_for_review": forge.Readied, "edited": forge.Edited, "synchronize": forge.HeadMoved,
	"closed": forge.Closed, "reopened": forge.Reopened, "deleted": forge.ThreadDeleted, "transferred": forge.Moved,
	"assigned": forge.Assigned, "review_requested": forge.ReviewRequested, "review_request_removed": forge.ReviewWithdrawn,
	"enqueued": forge.Enqueued,
}

func (h hook) threadChange() forge.Change {
	change := h.change(cmp.Or(threadActions[h.Action], forge.Seen), h.thread())
	switch h.Action {
	case "opened", "ready_for_review":
		change.Actor = cmp.Or(change.Actor, change.Thread.Author)
		if old := h.Changes.OldIssue; old != nil {
			change.Action, change.From = forge.Moved, forge.Origin{RepoID: h.Changes.OldRepository.ID, Number: old.Number}
		}
	case "transferred":
		change.From = forge.Origin{RepoID: h.Repository.ID, Number: h.Issue.Number}
		change.Repo, change.Thread = h.Changes.NewRepository.repo(), h.Changes.NewIssue.thread()
	case "edited":
		change.PriorMentions = h.Changes.Body.PriorMentions(change.Thread.Mentions)
	case "synchronize":
		change.Push.Before = forge.CommitOrNone(h.Before)
	case "assigned":
		change.People = []forge.Person{h.Assignee.person()}
	case "review_requested", "review_request_removed":
		change.People, change.Teams = h.requested()
	case "dequeued":
		return leftQueue(change, h.Reason)
	}
	return change
}

// Only an issue can be Moved, so a discussion that is transferred counts as deleted.
// Its closing is not announced, since that is no event.
var discussionActions = map[string]forge.Action{
	"created": forge.Opened, "edited": forge.Edited, "reopened": forge.Reopened,
	"deleted": forge.ThreadDeleted, "transferred": forge.ThreadDeleted,
}

func (h hook) discussionChange() forge.Change {
	change := h.change(cmp.Or(discussionActions[h.Action], forge.Seen), cmp.Or(h.Discussion, &discussion{}).thread())
	switch h.Action {
	case "created":
		change.Actor = cmp.Or(change.Actor, change.Thread.Author)
	case "edited":
		change.PriorMentions = h.Changes.Body.PriorMentions(change.Thread.Mentions)
	}
	return change
}

func (h hook) requested() ([]forge.Person, []forge.Team) {
	if h.RequestedTeam != nil {
		return nil, []forge.Team{h.RequestedTeam.team()}
	}
	return []forge.Person{h.RequestedReviewer.person()}, nil
}
