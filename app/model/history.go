package model

// HistoryEntry is one event, and what became of it for one person.
type HistoryEntry struct {
	Notification
	IsReminder bool
	At         Time
	Deliveries []Delivery // at most one for each lane
	Missed     string     // why they were not told; empty if they were
}

// Finding is the short answer to "why did I, or did I not, hear of this?".
type Finding string

// A thread that the person may not read gets one of the last three, the same as one that does not exist.
const (
	FindingHeard         Finding = "heard"
	FindingNothingYet    Finding = "nothing_yet"
	FindingUnsubscribed  Finding = "unsubscribed"
	FindingNotSubscribed Finding = "not_subscribed"
	FindingNoEvent       Finding = "no_event"
	FindingNotLinked     Finding = "not_tied"
	FindingNotConnected  Finding = "not_connected"
)

// Explanation says why someone did or did not hear of a thread.
type Explanation struct {
	Finding      Finding
	Sentence     string
	Thread       Thread // without an id if none was found
	Subscription Subscription
	IsUnlinked   bool           // the person has no linked account on the thread's forge
	Muted        string         // a sentence, if a mute covers the thread now
	Entries      []HistoryEntry // the latest, newest first
	HasOlder     bool
}

// Setting is the path at which the person can change what decided a delivery, if they can.
func (d Delivery) Setting() string {
	switch d.Cause {
	case CauseUnsubscribed:
		return d.Event.Thread.Path()
	case CauseRollUp:
		return CauseSchedule.Setting()
	default:
		return d.Cause.Setting()
	}
}
