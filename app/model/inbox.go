package model

// Box is a part of someone's inbox.
type Box string

// A line is in exactly one of the first three. Saved shows lines of any of them.
const (
	BoxInbox   Box = "inbox"
	BoxSnoozed Box = "snoozed"
	BoxDone    Box = "done"
	BoxSaved   Box = "saved"
)

// InboxLine is all that one person has heard of one thread.
type InboxLine struct {
	Notification       // the one that gives the sentence
	Position     int64 // higher is newer
	Count        int64
	Box          Box
	IsUnread     bool
	IsMuted      bool
	IsSaved      bool
	WakesAt      Time // the end of its snooze
	HasNews      bool // it is unread, and shown as it was before its latest news; see InboxList
	// IsFailing is set on a failed check's line while a check fails on the pull request's
	// head, and on a build's line while the repository's default branch fails, then or anew.
	IsFailing bool
	Taker     string // the login of whoever is on a failing branch
	// Excerpt is the oldest unread one that is addressed to the reader, or else the newest.
	Excerpt Excerpt
}

// InboxFilter picks lines. Its zero value picks those of every box.
type InboxFilter struct {
	Box      Box
	Reason   Reason // see Reasons.Under
	Repo     string // a slug, or a full name
	Search   string // words of the title or the number, in any order
	Query    string // in the language of package filter
	Unread   bool
	Muted    bool // only muted lines
	Unmuted  bool
	Finished bool // only merged and closed threads
	// After and Through bound the lines' positions. An action that stops at the
	// newest position that a page showed leaves alone whatever has arrived since.
	After, Through int64
}

// InboxTally is the number of lines that have the same values in the other fields.
type InboxTally struct {
	RepoSlug string
	RepoName string
	Reasons  Reasons
	IsUnread bool
	IsMuted  bool
	Lines    int
}

// CountLines adds up tallies.
func CountLines(tallies []InboxTally) (count int) {
	for _, tally := range tallies {
		count += tally.Lines
	}
	return count
}

// TriageAction is something that a person does to lines of their inbox.
type TriageAction string

// The actions.
const (
	MarkRead   TriageAction = "read"
	MarkUnread TriageAction = "unread"
	MarkDone   TriageAction = "done"
	Restore    TriageAction = "restore" // from Done or Snoozed to the inbox
	Snooze     TriageAction = "snooze"
	Save       TriageAction = "save"
	Unsave     TriageAction = "unsave"
)

// TriageActions lists the actions.
var TriageActions = []TriageAction{MarkRead, MarkUnread, MarkDone, Restore, Snooze, Save, Unsave}

// HidesNews tells whether the action could make a person miss what is new on a line.
func (a TriageAction) HidesNews() bool { return a == MarkRead || a == MarkDone || a == Snooze }

// Triage is an action that was carried out. A person's latest can be undone, and then the one before it.
type Triage struct {
	ID      int64 // zero if it changed nothing
	Action  TriageAction
	Lines   int64
	Spared  int64 // lines that were picked by name, and left alone because they have news
	WakesAt Time  // of a snooze
}

// InboxList is what an open inbox page remembers from when it was first drawn. Every redraw starts
// from it, so that no line moves or arrives until the person asks. The zero value asks for a new list.
type InboxList struct {
	Through     int64 // the newest position then
	AfterTriage int64 // the person's latest triage then; the page can undo those that came after it
	Places      []InboxPlace
	// Kept are the threads that were opened in the reading pane. Their lines stay in a list of unread ones.
	Kept []ThreadID
}

// InboxPlace is where a list shows the line of a thread. News gives the line a new position, but not a new place.
type InboxPlace struct {
	Thread   ThreadID
	Position int64
}

// InboxOverview is what the inbox page shows.
type InboxOverview struct {
	List         InboxList
	Lines        Page[InboxLine]
	Matches      []InboxTally // of the lines that the filter picks, on all pages
	Arrivals     []InboxTally // of those among them that are newer than the list
	InBox        []InboxTally // of the whole box, whatever else the filter asks
	HasFinished  bool         // some page of the list may have a merged or closed thread
	Saved        int
	Snoozed      int
	LatestTriage Triage
}

// CountNew is how many of the lines that arrived in a view are offered as new. The inbox
// lists muted lines, but they count only if the filter asks for them.
func (f InboxFilter) CountNew(arrivals []InboxTally) (count int) {
	for _, tally := range arrivals {
		if tally.IsUnread && tally.IsMuted == f.Muted {
			count += tally.Lines
		}
	}
	return count
}
