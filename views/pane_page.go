package views

import (
	"net/url"

	"belfry/app/model"
)

// PanePage is a thread as its reader reads it: in the pane beside the inbox, or on a page of its own.
type PanePage struct {
	// ThreadPage is what Belfry has stored, with the newest part of the timeline. Its form is a reply that was refused.
	ThreadPage
	Line model.OpenLine
	List InboxView        // that the reader came from
	Own  model.ForgeToken // the reader's token for the thread's forge, if they have one
	Text TextState
	// Files is what Belfry has stored of a pull request's.
	Files model.StoredFiles
	// Conversation is set if Text is TextRead, and TextErr if it is TextFailed.
	Conversation model.Conversation
	TextErr      error
}

// TextState says whether a pane has its thread's whole text from the forge.
type TextState int

// The states.
const (
	TextStored TextState = iota // the thread is local, or the reader has no token that can read it
	TextLater                   // the page asks for it next
	TextRead
	TextFailed
)

// The parts of a pane that its script asks for, as the value of PanePart.
const (
	PanePart    = "part"
	PartPane    = "pane"    // all of it, with only what is stored
	PartText    = "text"    // what lies between its buttons and its reply box, with the whole text
	PartFiles   = "files"   // the row of files, while they are being read
	PartOutcome = "outcome" // what became of a reply
)

// shown is the thread as the pane shows it, and so has the head that a review is pinned to.
func (p PanePage) shown() model.Thread {
	if p.Text == TextRead {
		return p.Conversation.Thread
	}
	return p.Thread
}

func (p PanePage) author() string {
	if p.Text == TextRead {
		return p.Conversation.Author
	}
	return p.Author.Login
}

func (p PanePage) checks() []model.CheckResult {
	if p.Text == TextRead && p.Conversation.ChecksError == "" {
		return p.Conversation.Checks
	}
	return p.Checks
}

// inbox gives the pane's buttons the addresses that the list's own have.
func (p PanePage) inbox() InboxPage {
	return InboxPage{InboxOverview: model.InboxOverview{List: p.List.List}, Filter: p.List.Filter, Cursor: p.List.Cursor}
}

func (p PanePage) backURL() string { return p.inbox().viewAt(p.Thread.ID).URL() }

// query keeps the list, and where the reader had left off.
func (p PanePage) query() url.Values {
	query := p.List.query()
	if p.Line.FirstUnread.ID != 0 {
		query.Set("from", p.Line.FirstUnread.ID.String())
	}
	return query
}

// URL draws the pane's own page again.
func (p PanePage) URL() string { return withQuery(PanePath(p.Thread.ID), p.query()) }

func (p PanePage) replyURL() string { return withQuery(PanePath(p.Thread.ID)+"/reply", p.query()) }

// liveQuery is the pane's model.PaneVersion, which the page adds to its poll.
func (p PanePage) liveQuery() string {
	return url.Values{"thread": {p.Thread.ID.String()}, "event": {p.Line.LastEvent.String()}, "head": {p.Thread.HeadSHA, p.shown().HeadSHA}}.Encode()
}

// readerLogin is the name by which the thread's texts mention the reader, if Belfry knows that from their token.
func (p PanePage) readerLogin(reader model.User) string {
	if p.Thread.Repo.Local() {
		return reader.Login
	}
	return p.Own.ForgeLogin
}

func (p PanePage) hasWorkingToken() bool { return p.Own.ID != 0 && !p.Own.IsRefused }

func (p PanePage) takesReply() bool {
	return p.takesComments() || p.isIssueOrPull() && p.hasWorkingToken()
}

// takesVerdict is also true of a pull request whose state Belfry does not know.
func (p PanePage) takesVerdict(reader model.User) bool {
	return p.Thread.Kind == model.Pull && !isFinished(p.shown()) && p.Author.UserID != reader.ID
}
