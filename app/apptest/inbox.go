package apptest

import (
	"cmp"
	"slices"
)

// Line is one line of an inbox, as the API gives it.
type Line struct {
	ThreadID int64 `json:"thread_id"`
	Event    string
	Message  string
	Reason   string
	URL      string
	Count    int
	Unread   bool
	Muted    bool
	Excerpt  Excerpt
}

// Excerpt is what stands under a line. It is zero if the API gives null.
type Excerpt struct{ Author, Text, URL string }

// Inbox is a page of an inbox, as the API gives it.
type Inbox struct {
	Items  []Line
	Next   *string
	Unread int
}

// Inbox reads the first page of someone's inbox.
func (a *App) Inbox(login string) (inbox Inbox) {
	a.T.Helper()
	a.As(login).Get("/api/user/notifications").Into(&inbox)
	return inbox
}

// WantInbox checks that someone's inbox has exactly these sentences, newest first.
func (a *App) WantInbox(login string, sentences ...string) []Line {
	a.T.Helper()
	lines := a.Inbox(login).Items
	if !slices.EqualFunc(lines, sentences, func(l Line, s string) bool { return l.Message == s }) {
		a.T.Fatalf("%s's inbox:\nwant %q\ngot  %+v", login, sentences, lines)
	}
	return lines
}

// WantLine checks that someone's inbox has one line, with this sentence, reason and count.
func (a *App) WantLine(login, sentence, reason string, count int) Line {
	a.T.Helper()
	line := a.WantInbox(login, sentence)[0]
	if line.Reason != reason || line.Count != count {
		a.T.Fatalf("%s's line: want reason %s and count %d, got %+v", login, reason, count, line)
	}
	return line
}

// WantExcerpt does the work that is due, and checks the excerpt of someone's newest line, as "author: text". Empty means none.
func (a *App) WantExcerpt(login, want string) Excerpt {
	a.T.Helper()
	a.Settle()
	lines := a.Inbox(login).Items
	if len(lines) == 0 {
		a.T.Fatalf("%s's inbox is empty", login)
	}
	if got := lines[0].Excerpt; got.Author+": "+got.Text != cmp.Or(want, ": ") {
		a.T.Fatalf("%s's excerpt: want %q, got %+v", login, want, lines[0])
	}
	return lines[0].Excerpt
}

// Triage does an action, such as "read" or "snooze", to the lines that the body names.
func (c Client) Triage(action string, body JSON) Response {
	c.App.T.Helper()
	return c.Post(Notifications+"/"+action, body)
}

// AddView saves a view, and returns its id.
func (c Client) AddView(name, filter string) int64 {
	c.App.T.Helper()
	return c.Post("/api/user/views", JSON{"name": name, "filter": filter}).ID()
}
