package views

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
	"belfry/app/rules"
)

// ThreadPage is an issue, a pull request or a release.
type ThreadPage struct {
	model.ThreadOverview
	RefusedForm
	Presence model.Presence
	Watch    model.WatchedRepo
	Mutes    []model.Mute
	IsPaged  bool // shows an earlier part of the timeline
}

// Title names the page's tab.
func (p ThreadPage) Title() string {
	return strings.TrimSpace(p.Thread.Title+" "+p.Thread.Ref) + " · " + p.Thread.Repo.FullName
}

func (p ThreadPage) action(form string) string { return p.Thread.Path() + "/" + form }

// strayErr is a refusal that no form on the page is there to show.
func (p ThreadPage) strayErr() error {
	shown := map[string]bool{"comments": p.takesComments(), "edit": p.MayEdit, "assignees": p.MayEdit, "reviewers": p.takesReviewers()}
	if shown[p.Refused] {
		return nil
	}
	return p.Err
}

func (p ThreadPage) takesComments() bool {
	return p.Thread.Repo.Local() && p.Thread.Kind != model.Release
}

func (p ThreadPage) isOpenPull() bool {
	return p.Thread.Kind == model.Pull && p.Thread.State == model.Open
}

func (p ThreadPage) takesReviewers() bool { return p.MayEdit && p.isOpenPull() }

// entries is the timeline in the order in which things happened, which is not
// always the order in which a forge tells of them. A local thread's
// description stands for its opening.
func (p ThreadPage) entries() []model.TimelineEntry {
	entries := slices.DeleteFunc(slices.Clone(p.Timeline.Items), func(e model.TimelineEntry) bool {
		return p.takesComments() && rules.RuleFor(e.Event.Kind).ActorBecomes == model.ReasonAuthor
	})
	slices.SortFunc(entries, func(a, b model.TimelineEntry) int {
		return cmp.Or(cmp.Compare(a.Event.HappenedAt, b.Event.HappenedAt), cmp.Compare(a.Event.ID, b.Event.ID))
	})
	return entries
}

func (p ThreadPage) earlierURL() string {
	return p.Thread.Path() + "?cursor=" + strconv.FormatInt(p.Timeline.Next, 10)
}

func (p ThreadPage) whySubscribed() string {
	switch {
	case p.Subscription.IsUnsubscribed:
		return "You unsubscribed. What is addressed to you still reaches your inbox, with no mail or push."
	case p.Subscription.Reasons == 0:
		return "You are not subscribed. You will hear if someone mentions, assigns or asks you."
	case p.Subscription.Reasons.Strongest() == model.ReasonWatching && !p.Watch.Watched.Has(p.Thread.Kind):
		return "You are subscribed because you chose to follow this thread."
	default:
		return "You are subscribed because " + p.Subscription.Reasons.Strongest().Because(p.Thread.Kind) + "."
	}
}

// reviewerName is how a reviewer is shown and typed.
func (p ThreadPage) reviewerName(r model.ReviewerStatus) string {
	if r.IsTeam && p.Thread.Repo.Local() {
		return p.Thread.Repo.OrgSlug() + "/" + r.Name
	}
	return r.Name
}

func (p ThreadPage) suggestedReviewers() []string {
	names := slices.DeleteFunc(slices.Clone(p.SuggestedLogins), func(login string) bool { return login == p.Author.Login })
	for _, team := range p.SuggestedTeams {
		names = append(names, p.Thread.Repo.OrgSlug()+"/"+team)
	}
	return names
}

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
		model.CheckPending: {"dot-fill", Warn, "Running"},
		model.CheckSuccess: {"check", Good, "Passed"},
		model.CheckFailure: {"x", Bad, "Failed"},
		model.CheckError:   {"x", Bad, "Failed"},
	}
	eventMarks = map[model.EventKind]mark{
		model.PullOpened:       {icon: "git-pull-request", tone: Good},
		model.PullMerged:       {icon: "git-merge", tone: Merged},
		model.PullClosed:       {icon: "git-pull-request-closed", tone: Bad},
		model.ReviewRequested:  {icon: "eye", tone: Muted},
		model.IssueOpened:      {icon: "issue-opened", tone: Good},
		model.IssueClosed:      {icon: "issue-closed", tone: Merged},
		model.CommentCreated:   {icon: "comment", tone: Muted},
		model.ReleasePublished: {icon: "tag", tone: Accent},
		model.ThreadAssigned:   {icon: "person", tone: Muted},
		model.CheckFailed:      {icon: "x", tone: Bad},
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

func shortSHA(sha string) string { return sha[:min(len(sha), 7)] }
