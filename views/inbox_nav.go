package views

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"belfry/app/model"
)

var inboxBoxes = map[model.Box]struct{ label, icon, whenEmpty, advice string }{
	model.BoxInbox:   {"Inbox", "inbox", "All caught up", "Review requests, mentions and news of what you watch arrive here."},
	model.BoxSaved:   {"Saved", "bookmark", "Nothing saved", "Save a thread to keep it at hand, even after it is done."},
	model.BoxSnoozed: {"Snoozed", "clock", "Nothing snoozed", "A snoozed thread waits here, and returns to the top of the inbox at the time you chose."},
	model.BoxDone:    {"Done", "check", "Nothing done yet", "A thread that you mark done stays here until something new happens on it."},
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

// How many repositories the side of the inbox lists, and how many more it folds.
const (
	inboxRepoLinks       = 10
	inboxFoldedRepoLinks = 20
)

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

// reasonLinks offers the reasons that the box has lines for. A link that is on turns itself off.
func (p InboxPage) reasonLinks() []Link {
	var links []Link
	for _, reason := range model.AllReasons {
		link := Link{Label: reason.Label(), Icon: inboxReasonIcons[reason], Current: p.Filter.Reason == reason}
		link.Href = p.with(func(f *model.InboxFilter) { f.Reason = toggled(f.Reason, reason) })
		used := link.Current
		for _, tally := range p.InBox {
			if tally.Reasons.Under(reason) {
				used, link.Count = true, link.Count+tally.InBadge()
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

// repoLinks offers the box's repositories by name. Of many, the chosen one and those with the most unread
// come first. The others are folded if they are few, and otherwise a last link leads to a page of all.
func (p InboxPage) repoLinks() (first, folded []Link) {
	repos := model.ReposOfTallies(p.InBox)
	urgency := func(repo model.InboxRepo) int {
		if strings.EqualFold(p.Filter.Repo, repo.Slug) {
			return math.MaxInt
		}
		return repo.Unread
	}
	slices.SortStableFunc(repos, func(a, b model.InboxRepo) int { return cmp.Compare(urgency(b), urgency(a)) })
	links := func(from, to int) []Link {
		some := repos[min(from, len(repos)):min(to, len(repos))]
		slices.SortFunc(some, model.InboxRepo.Compare)
		return model.Map(some, func(repo model.InboxRepo) Link {
			return Link{
				Href:  p.with(func(f *model.InboxFilter) { f.Repo = toggled(f.Repo, repo.Slug) }),
				Label: repo.Name, Icon: "repo", Count: repo.Unread, Current: strings.EqualFold(p.Filter.Repo, repo.Slug),
			}
		})
	}
	if len(repos) <= inboxRepoLinks+inboxFoldedRepoLinks {
		return links(0, inboxRepoLinks), links(inboxRepoLinks, len(repos))
	}
	all := Link{Href: InboxRepos{Filter: p.Filter}.url(), Label: fmt.Sprintf("All %d repositories", len(repos)), Icon: "search"}
	return append(links(0, inboxRepoLinks), all), nil
}

func toggled[T comparable](now, chosen T) (next T) {
	if now != chosen {
		next = chosen
	}
	return next
}
