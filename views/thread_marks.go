package views

import "belfry/app/model"

// mark is an icon with its colour and its meaning.
type mark struct {
	icon  string
	tone  Tone
	words string
}

var (
	verdictMarks = map[model.Verdict]mark{
		model.Approved:         {"check", Good, "Approved"},
		model.ChangesRequested: {"x", Bad, "Changes requested"},
		model.Commented:        {"comment", Muted, "Commented"},
	}
	checkMarks = map[model.CheckState]mark{
		model.CheckPending:   {"dot-fill", Warn, "Running"},
		model.CheckWaiting:   {"hourglass", Warn, "Waiting"},
		model.CheckSuccess:   {"check", Good, "Passed"},
		model.CheckNeutral:   {"check", Muted, "Neutral"},
		model.CheckFailure:   {"x", Bad, "Failed"},
		model.CheckError:     {"x", Bad, "Failed"},
		model.CheckCancelled: {"stop", Muted, "Cancelled"},
		model.CheckSkipped:   {"skip", Muted, "Skipped"},
	}
	eventMarks = map[model.EventKind]mark{
		model.PullOpened:          {icon: "git-pull-request", tone: Good},
		model.PullReady:           {icon: "git-pull-request", tone: Good},
		model.PullUpdated:         {icon: "repo-push", tone: Muted},
		model.PullDequeued:        {icon: "git-merge-queue", tone: Warn},
		model.PullMerged:          {icon: "git-merge", tone: Merged},
		model.PullClosed:          {icon: "git-pull-request-closed", tone: Bad},
		model.ReviewRequested:     {icon: "eye", tone: Muted},
		model.ReviewDismissed:     {icon: "skip", tone: Muted},
		model.IssueOpened:         {icon: "issue-opened", tone: Good},
		model.IssueClosed:         {icon: "issue-closed", tone: Merged},
		model.CommentCreated:      {icon: "comment", tone: Muted},
		model.ReleasePublished:    {icon: "tag", tone: Accent},
		model.ThreadAssigned:      {icon: "person", tone: Muted},
		model.CheckFailed:         {icon: "x", tone: Bad},
		model.BranchFailed:        {icon: "x", tone: Bad},
		model.BranchFixed:         {icon: "check", tone: Good},
		model.DiscussionOpened:    {icon: "comment-discussion", tone: Good},
		model.AlertOpened:         {icon: "shield", tone: Bad},
		model.DeploymentRequested: {icon: "rocket", tone: Warn},
		model.ThreadUpdated:       {icon: "bell", tone: Muted},
	}
)

func markOfEvent(event model.Event) mark {
	if event.Kind == model.ReviewSubmitted {
		return verdictMarks[event.Details.Verdict]
	}
	return eventMarks[event.Kind]
}

func (p ThreadPage) markOfReviewer(r model.ReviewerStatus) mark {
	switch {
	case !r.IsAsked, !p.isOpenPull() && r.Verdict != "":
		return verdictMarks[r.Verdict]
	case !p.isOpenPull():
		return mark{"dot-fill", Muted, "Did not review"}
	case !r.HasAccess && r.IsTeam:
		return mark{"lock", Bad, "Cannot review"}
	case !r.HasAccess:
		return mark{"lock", Bad, "No access"}
	default:
		return mark{"dot-fill", Warn, "Asked"}
	}
}
