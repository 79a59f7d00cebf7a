package views

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
	"belfry/app/rules"
)

const (
	// notesWhenAllRead is how many of the last comments and reviews are shown if nothing is unread.
	notesWhenAllRead = 3
	// A pane draws no more than this of a long conversation, from its end. The rest is a link away.
	maxPaneEntries = 200
	maxPaneText    = 2 << 20 // bytes
)

// paneEntry is a comment or a review, or else something that happened.
type paneEntry struct {
	model.Note
	Event       model.Event // without an id, for a note that was read from the forge
	Excerpt     string
	IsDismissed bool
}

func (e paneEntry) isNote() bool {
	return e.Event.Kind == model.CommentCreated || e.Event.Kind == model.ReviewSubmitted
}

// tellsOf says whether the entry is the event, or the note that the event is about.
func (e paneEntry) tellsOf(event model.Event) bool {
	return e.Event.ID == event.ID || e.isNote() && (e.URL != "" && e.URL == event.Details.URL || e.ForgeID != 0 && e.ForgeID == event.Details.NoteID)
}

func (e paneEntry) mentions(login string) bool {
	return slices.Contains(e.Mentions, strings.ToLower(login))
}

func (e paneEntry) deed() string {
	if e.Verdict == "" {
		return "commented"
	}
	return map[model.Verdict]string{model.Approved: "approved", model.ChangesRequested: "requested changes", model.Commented: "reviewed"}[e.Verdict]
}

func isOpening(event model.Event) bool {
	return rules.RuleFor(event.Kind).ActorBecomes == model.ReasonAuthor
}

func storedEntry(stored model.TimelineEntry) paneEntry {
	event := stored.Event
	return paneEntry{Event: event, Excerpt: stored.Excerpt, IsDismissed: stored.IsDismissed, Note: model.Note{
		ForgeID: event.Details.NoteID, Author: event.Actor, At: event.HappenedAt, Body: stored.Body,
		URL: event.Details.URL, Verdict: event.Details.Verdict, IsInternal: event.IsInternal, Mentions: event.Details.Mentions,
	}}
}

func readEntry(note model.Note) paneEntry {
	if note.Verdict != "" {
		return paneEntry{Note: note, Event: model.Event{Kind: model.ReviewSubmitted}}
	}
	return paneEntry{Note: note, Event: model.Event{Kind: model.CommentCreated}}
}

// allEntries is the timeline, oldest first. The description stands for the opening, and notes from the forge for the stored ones.
func (p PanePage) allEntries() []paneEntry {
	entries := slices.DeleteFunc(model.Map(p.entries(), storedEntry), func(e paneEntry) bool {
		return isOpening(e.Event) && p.showsDescription() || p.Text == TextRead && (e.isNote() || e.Event.Kind == model.ThreadUpdated)
	})
	entries = append(entries, model.Map(p.Conversation.Notes, readEntry)...)
	slices.SortStableFunc(entries, func(a, b paneEntry) int { return cmp.Compare(a.At, b.At) })
	// The first of a run of failed checks stands for the others, which the list of checks has.
	return slices.CompactFunc(entries, func(a, b paneEntry) bool {
		return a.Event.Kind == model.CheckFailed && b.Event.Kind == model.CheckFailed
	})
}

// SeenUntil is the hidden field with a reply's model.Reply.SeenUntil.
const SeenUntil = "seen_until"

// seenUntil is never zero, which would mean that the pane does not say.
func (p PanePage) seenUntil() string {
	newest := model.Time(1)
	for _, e := range p.allEntries() {
		if e.isNote() {
			newest = max(newest, e.At)
		}
	}
	return strconv.FormatInt(int64(newest), 10)
}

func (p PanePage) showsDescription() bool {
	return p.hasDescription() || p.Excerpt != "" || p.Conversation.Description != ""
}

// paneConversation is a conversation, split where its reader begins.
type paneConversation struct {
	Earlier []paneEntry // folded
	Shown   []paneEntry
	// IsNew is set if the first of Shown is the first thing unread.
	IsNew bool
	// HasMore is set if there are entries before all of these.
	HasMore bool
}

// beginsWithNote tells whether the reader came for something that was said, and not for the description or the files.
func (c paneConversation) beginsWithNote() bool { return c.IsNew && c.Shown[0].isNote() }

func (p PanePage) conversation() paneConversation {
	entries, first := p.allEntries(), p.Line.FirstUnread
	c := paneConversation{HasMore: p.Timeline.Next != 0 && p.Text != TextRead}
	if cut := surplus(entries); cut > 0 {
		entries, c.HasMore = entries[cut:], true
	}
	start := slices.IndexFunc(entries, func(e paneEntry) bool { return e.tellsOf(first) })
	if start < 0 {
		start = slices.IndexFunc(entries, func(e paneEntry) bool { return e.At >= first.HappenedAt })
	}
	switch {
	case isOpening(first):
		start = 0
	case first.ID == 0 || start < 0:
		start = startOfLastNotes(entries)
	case first.Kind == model.ThreadUpdated: // The forge has not said what it is about, and it may be the notes before it.
		start = min(start, startOfLastNotes(entries))
	default:
		c.IsNew = true
	}
	c.Earlier, c.Shown = entries[:start], entries[start:]
	return c
}

// surplus counts the first entries, which are past the limits. The last is always drawn.
func surplus(entries []paneEntry) int {
	size := 0
	for i, e := range slices.Backward(entries) {
		if size > maxPaneText || len(entries)-i > maxPaneEntries {
			return i + 1
		}
		size += len(e.Body)
	}
	return 0
}

func startOfLastNotes(entries []paneEntry) int {
	notes := 0
	for i, e := range slices.Backward(entries) {
		if !e.isNote() {
			continue
		}
		if notes++; notes > notesWhenAllRead {
			return i + 1
		}
	}
	return 0
}
