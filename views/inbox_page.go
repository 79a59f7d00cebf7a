package views

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
)

// InboxPage is one page of one view of someone's inbox.
type InboxPage struct {
	model.InboxOverview
	Filter  model.InboxFilter
	Cursor  int64 // zero on the first page
	Notices []model.Notice
	// Checklist stands in for the empty inbox of someone new.
	Checklist *model.Checklist
	Mutes     []model.Mute
}

// InboxURL is the address of the page that shows a filter.
func InboxURL(filter model.InboxFilter, cursor int64) string {
	return withQuery("/notifications", inboxQuery(filter, cursor))
}

// InboxURLAfter is InboxURL for a page that offers to undo a triage.
func InboxURLAfter(filter model.InboxFilter, cursor int64, triage model.Triage) string {
	query := inboxQuery(filter, cursor)
	if triage.ID != 0 {
		query.Set("did", strconv.FormatInt(triage.ID, 10))
	}
	return withQuery("/notifications", query)
}

func inboxQuery(f model.InboxFilter, cursor int64) url.Values {
	query := url.Values{}
	set := func(when bool, name, value string) {
		if when {
			query.Set(name, value)
		}
	}
	set(f.Box != model.BoxInbox, "box", string(f.Box))
	set(f.Reason != 0, "reason", f.Reason.String())
	set(f.Repo != "", "repo", f.Repo)
	set(f.Search != "", "q", f.Search)
	set(f.Unread, "unread", "true")
	set(f.Muted || f.Unmuted, "muted", strconv.FormatBool(f.Muted))
	set(f.Finished, "finished", "true")
	set(cursor != 0, "cursor", strconv.FormatInt(cursor, 10))
	return query
}

// with is the address of the first page of the filter after a change.
func (p InboxPage) with(change func(*model.InboxFilter)) string {
	change(&p.Filter)
	return InboxURL(p.Filter, 0)
}

func (p InboxPage) here() string { return InboxURL(p.Filter, p.Cursor) }

// action is where a triage button posts. The query names the view, both to
// scope "all" and to come back to; more is pairs of further names and values.
func (p InboxPage) action(action model.TriageAction, more ...string) string {
	query := inboxQuery(p.Filter, p.Cursor)
	for pair := range slices.Chunk(more, 2) {
		query.Set(pair[0], pair[1])
	}
	return withQuery("/notifications/"+string(action), query)
}

func (p InboxPage) pager() (newest, older string) {
	if p.Cursor != 0 {
		newest = InboxURL(p.Filter, 0)
	}
	if p.Lines.Next != 0 {
		older = InboxURL(p.Filter, p.Lines.Next)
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

func (p InboxPage) matches() (all, unread int) {
	for _, tally := range p.Matches {
		all += tally.Lines
		if tally.IsUnread {
			unread += tally.Lines
		}
	}
	return all, unread
}

// markAllLabel says how many lines "mark all read" would touch, and which.
func (p InboxPage) markAllLabel() string {
	_, unread := p.matches()
	var which []string
	if p.Filter.Box != model.BoxInbox {
		which = append(which, inboxBoxes[p.Filter.Box].label)
	}
	for _, part := range p.narrowing() {
		which = append(which, part.Label)
	}
	switch {
	case len(which) > 0:
		return fmt.Sprintf("Mark %d read: %s", unread, strings.Join(which, ", "))
	case unread == 1:
		return "Mark 1 read"
	default:
		return fmt.Sprintf("Mark all %d read", unread)
	}
}

func (p InboxPage) showsFinished() bool {
	return p.Filter.Box == model.BoxInbox && slices.ContainsFunc(p.Lines.Items, func(line model.InboxLine) bool {
		return isFinished(line.Event.Thread)
	})
}

func isFinished(t model.Thread) bool { return t.State == model.Merged || t.State == model.Closed }

// WithUndo makes the page's toast say what a triage did, and offer to take it back.
func (p InboxPage) WithUndo(c Chrome, t model.Triage) Chrome {
	c.Flash, c.Undo = triageSentence(c, t), p.action("undo", "id", strconv.FormatInt(t.ID, 10))
	return c
}

func triageSentence(c Chrome, t model.Triage) string {
	return Plural(t.Lines, "thread") + " " + cmp.Or(map[model.TriageAction]string{
		model.Restore: "moved to the inbox",
		model.Snooze:  "snoozed until " + c.Clock(t.WakesAt),
		model.Save:    "saved",
		model.Unsave:  "no longer saved",
	}[t.Action], "marked "+string(t.Action))
}
