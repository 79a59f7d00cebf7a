package views

import (
	"fmt"
	"slices"
	"strings"

	"belfry/app/model"
)

// InboxPage is one page of one view of someone's inbox.
type InboxPage struct {
	model.InboxOverview
	Filter  model.InboxFilter
	Cursor  int64          // zero on the first page
	At      model.ThreadID // see InboxView
	Notices []model.Notice
	// Checklist stands in for the empty inbox of someone new.
	Checklist *FirstSteps
	Imports   []model.ForgeToken // the reader's own tokens whose import is under way
	Mutes     []model.Mute
	Search    Search
	Views     []model.CountedView
}

// with is the address of the first page of the filter after a change.
func (p InboxPage) with(change func(*model.InboxFilter)) string {
	change(&p.Filter)
	return InboxURL(p.Filter, 0)
}

func (p InboxPage) view() InboxView {
	return InboxView{Filter: p.Filter, Cursor: p.Cursor, List: p.List, At: p.At}
}

func (p InboxPage) viewAt(thread model.ThreadID) InboxView {
	p.At = thread
	return p.view()
}

// action is where a triage button posts. The query names the view, both to
// scope "all" and to come back to; more is pairs of further names and values.
func (p InboxPage) action(action model.TriageAction, more ...string) string {
	query := inboxQuery(p.Filter, p.Cursor)
	for pair := range slices.Chunk(more, 2) {
		query.Set(pair[0], pair[1])
	}
	return withQuery("/notifications/"+string(action), query)
}

// pager carries the list on to its older pages, so that "Mark all read" there spares what is new on the first.
func (p InboxPage) pager() (newest, older string) {
	if p.Cursor != 0 {
		newest = InboxURL(p.Filter, 0)
	}
	if p.Lines.Next != 0 {
		older = InboxView{Filter: p.Filter, Cursor: p.Lines.Next, List: p.List}.withoutPlaces().URL()
	}
	return newest, older
}

// narrowing names what the filter asks beyond its box and unread.
func (p InboxPage) narrowing() []Link {
	var parts []Link
	add := func(when bool, label string, remove func(*model.InboxFilter)) {
		if when {
			parts = append(parts, Link{Label: label, Href: p.with(remove)})
		}
	}
	add(p.Filter.Reason != 0, p.Filter.Reason.Label(), func(f *model.InboxFilter) { f.Reason = 0 })
	add(p.Filter.Repo != "", p.repoName(), func(f *model.InboxFilter) { f.Repo = "" })
	add(p.Filter.Muted, "Muted", func(f *model.InboxFilter) { f.Muted = false })
	add(p.Filter.Unmuted, "Not muted", func(f *model.InboxFilter) { f.Unmuted = false })
	add(p.Filter.Finished, "Merged or closed", func(f *model.InboxFilter) { f.Finished = false })
	add(p.Filter.Search != "", "“"+p.Filter.Search+"”", func(f *model.InboxFilter) { f.Search = "" })
	add(p.Filter.Query != "", p.searchLabel(), func(f *model.InboxFilter) { f.Query = "" })
	return parts
}

func (p InboxPage) repoName() string {
	for _, tally := range p.InBox {
		if strings.EqualFold(tally.RepoSlug, p.Filter.Repo) {
			return tally.RepoName
		}
	}
	return p.Filter.Repo
}

// unread is how many lines "mark all read" would touch. It spares those that are newer than the list.
func (p InboxPage) unread() int { return countUnread(p.Matches) - countUnread(p.Arrivals) }

func countUnread(tallies []model.InboxTally) (count int) {
	for _, tally := range tallies {
		if tally.IsUnread {
			count += tally.Lines
		}
	}
	return count
}

// markAllLabel says how many lines "mark all read" would touch, and which.
func (p InboxPage) markAllLabel() string {
	unread := p.unread()
	var which []string
	if p.Filter.Box != model.BoxInbox {
		which = append(which, inboxBoxes[p.Filter.Box].label)
	}
	for _, part := range p.narrowing() {
		which = append(which, part.Label)
	}
	switch {
	case p.Filter.Query != "":
		return markMatchesLabel(unread, "read")
	case len(which) > 0:
		return fmt.Sprintf("Mark %d read: %s", unread, strings.Join(which, ", "))
	case unread == 1:
		return "Mark 1 read"
	default:
		return fmt.Sprintf("Mark all %d read", unread)
	}
}

func isFinished(t model.Thread) bool { return t.State == model.Merged || t.State == model.Closed }
