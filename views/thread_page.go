package views

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
	"belfry/app/rules"
)

// ThreadPage is a thread of any kind.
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
	if p.Thread.Kind == model.Build {
		return buildHeading(p.Thread) + " · " + p.Thread.Repo.FullName
	}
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
	return p.Thread.Repo.Local() && KindsWithComments.Has(p.Thread.Kind)
}

func (p ThreadPage) isIssueOrPull() bool {
	return p.Thread.Kind == model.Issue || p.Thread.Kind == model.Pull
}

// isTitleOnly tells whether Belfry knows nothing of the thread's people or state.
func (p ThreadPage) isTitleOnly() bool {
	return p.Thread.Kind == model.Other || p.Thread.State == model.Unknown
}

func (p ThreadPage) hasDescription() bool {
	return p.Excerpt != "" || p.Thread.Repo.Local() && (p.isIssueOrPull() || p.Thread.Kind == model.Discussion)
}

func (p ThreadPage) hasExcerpts() bool {
	return p.Excerpt != "" && !p.IsPaged || slices.ContainsFunc(p.Timeline.Items, func(e model.TimelineEntry) bool { return e.Excerpt != "" })
}

func (p ThreadPage) crumbs() []Link {
	repo, words := p.Thread.Repo, wordsOfKind[p.Thread.Kind]
	crumbs := []Link{{Href: repo.Path(), Label: repo.FullName}}
	if words.many != "" {
		crumbs = append(crumbs, Link{Href: threadListPath(repo, p.Thread.Kind), Label: words.many})
	}
	return crumbs
}

func (p ThreadPage) isOpenPull() bool {
	return p.Thread.Kind == model.Pull && p.Thread.State == model.Open
}

func (p ThreadPage) takesReviewers() bool { return p.MayEdit && p.isOpenPull() }

// entries is the timeline in the order in which things happened, which is not
// always the order in which a forge tells of them. A thread's
// description stands for its opening.
func (p ThreadPage) entries() []model.TimelineEntry {
	entries := slices.DeleteFunc(slices.Clone(p.Timeline.Items), func(e model.TimelineEntry) bool {
		return p.hasDescription() && rules.RuleFor(e.Event.Kind).ActorBecomes == model.ReasonAuthor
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
		return "You unsubscribed. What is addressed to you still reaches your inbox, with no mail, push or chat."
	case p.Subscription.Reasons == 0:
		return "You are not subscribed. You will hear if someone mentions, assigns or asks you."
	case p.Subscription.IsByForge:
		return "You are subscribed because your forge notifies you of it."
	case p.Subscription.Reasons.Strongest() == model.ReasonWatching && p.Subscription.FollowedBy == "" && !p.Watch.Watched.Has(p.Thread.Kind):
		return "You are subscribed because you pressed Subscribe."
	default:
		return "You are subscribed because " + rules.Because(p.Subscription.AsRecipient(), p.Thread.Kind) + "."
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
