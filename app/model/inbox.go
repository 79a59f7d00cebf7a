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
}

// InboxFilter picks lines. Its zero value picks those of every box.
type InboxFilter struct {
	Box      Box
	Reason   Reason // see InboxTally.Under
	Repo     string // a slug, or a full name
	Search   string // words of the title or the number, in any order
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

// Under tells whether the filter for a reason shows these lines: those that have
// had it. For participating and watching, it must also be the line's strongest reason.
// That way, clearing the threads that one only follows never clears a review request.
func (t InboxTally) Under(reason Reason) bool {
	return t.Reasons.Has(reason) && (reason < ReasonParticipating || t.Reasons.Strongest() == reason)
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

// Triage is an action that was carried out. A person's latest can be undone.
type Triage struct {
	ID      int64 // zero if it changed nothing
	Action  TriageAction
	Lines   int64
	WakesAt Time // of a snooze
}

// InboxOverview is what the inbox page shows.
type InboxOverview struct {
	Lines   Page[InboxLine]
	Newest  int64        // the highest position when the lines were read
	Matches []InboxTally // of the lines that the filter picks, on all pages
	InBox   []InboxTally // of the whole box, whatever else the filter asks
	Saved   int
	Snoozed int
}
