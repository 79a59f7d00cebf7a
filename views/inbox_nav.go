package views

import (
	"cmp"
	"slices"
	"strings"

	"belfry/app/model"
)

var inboxBoxes = map[model.Box]struct{ label, icon, whenEmpty, advice string }{
	model.BoxInbox:   {"Inbox", "inbox", "All caught up", "Review requests, mentions and news of what you watch arrive here."},
	model.BoxSaved:   {"Saved", "bookmark", "Nothing saved", "Save a thread to keep it at hand, even after it is done."},
	model.BoxSnoozed: {"Snoozed", "clock", "Nothing snoozed", "A snoozed thread waits here, and returns to the top of the inbox at the time you chose."},
	model.BoxDone:    {"Done", "check", "Nothing done yet", "A thread that you mark done rests here until something new happens on it."},
}

var inboxReasonIcons = map[model.Reason]string{
	model.ReasonReviewRequested: "code-review",
	model.ReasonAssigned:        "person",
	model.ReasonAuthor:          "pencil",
	model.ReasonMentioned:       "mention",
	model.ReasonTeamMention:     "people",
	model.ReasonParticipating:   "comment",
	model.ReasonWatching:        "eye",
}

// How many repositories the side of the inbox lists before it folds the rest.
const inboxRepoLinks = 10

func (p InboxPage) boxLinks(c Chrome) []Link {
	counts := map[model.Box]int{model.BoxInbox: c.Unread, model.BoxSaved: p.Saved, model.BoxSnoozed: p.Snoozed}
	_, isInView := p.openView()
	var links []Link
	for _, box := range []model.Box{model.BoxInbox, model.BoxSaved, model.BoxSnoozed, model.BoxDone} {
		links = append(links, Link{
			Href: InboxURL(model.InboxFilter{Box: box}, 0), Label: inboxBoxes[box].label, Icon: inboxBoxes[box].icon,
			Count: counts[box], Current: p.Filter.Box == box && !isInView,
		})
	}
	return links
}

// badgeCount is how many of a tally's lines count in the badge.
func badgeCount(tally model.InboxTally) int {
	if tally.IsUnread && !tally.IsMuted {
		return tally.Lines
	}
	return 0
}

// reasonLinks offers the reasons that the box has lines for. A link that is on turns itself off.
func (p InboxPage) reasonLinks() []Link {
	var links []Link
	for _, reason := range model.AllReasons {
		link := Link{Label: reason.Label(), Icon: inboxReasonIcons[reason], Current: p.Filter.Reason == reason}
		link.Href = p.with(func(f *model.InboxFilter) { f.Reason = toggled(f.Reason, reason) })
		used := link.Current
		for _, tally := range p.InBox {
			if tally.Reasons.Under(reason) {
				used, link.Count = true, link.Count+badgeCount(tally)
			}
		}
		if used {
			links = append(links, link)
		}
	}
	if p.Filter.Muted || slices.ContainsFunc(p.InBox, func(tally model.InboxTally) bool { return tally.IsMuted }) {
		href := p.with(func(f *model.InboxFilter) { f.Muted, f.Unmuted = !f.Muted, false })
		links = append(links, Link{Href: href, Label: "Muted", Icon: "bell-slash", Current: p.Filter.Muted})
	}
	return links
}

// repoLinks offers the box's repositories by name. Of many, those with the most unread come first.
func (p InboxPage) repoLinks() (first, rest []Link) {
	var links []Link
	index := map[string]int{}
	for _, tally := range p.InBox {
		if _, ok := index[tally.RepoSlug]; !ok {
			index[tally.RepoSlug] = len(links)
			links = append(links, Link{
				Href:  p.with(func(f *model.InboxFilter) { f.Repo = toggled(f.Repo, tally.RepoSlug) }),
				Label: tally.RepoName, Icon: "repo", Current: strings.EqualFold(p.Filter.Repo, tally.RepoSlug),
			})
		}
		links[index[tally.RepoSlug]].Count += badgeCount(tally)
	}
	byName := func(a, b Link) int { return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Href, b.Href)) }
	slices.SortFunc(links, func(a, b Link) int { return cmp.Or(b.Count-a.Count, byName(a, b)) })
	first, rest = links[:min(len(links), inboxRepoLinks)], links[min(len(links), inboxRepoLinks):]
	slices.SortFunc(first, byName)
	slices.SortFunc(rest, byName)
	return first, rest
}

func toggled[T comparable](now, chosen T) (next T) {
	if now != chosen {
		next = chosen
	}
	return next
}
