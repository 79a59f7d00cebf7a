package model

import (
	"cmp"
	"math/bits"
)

// Reason is why someone hears of a thread. The values are stored. They are
// bits, the strongest lowest, so that a set of them is one number.
type Reason int

// The reasons, strongest first.
const (
	ReasonReviewRequested Reason = 1 << iota
	ReasonAssigned
	ReasonAuthor
	ReasonMentioned
	ReasonTeamMention
	ReasonParticipating
	ReasonWatching
)

// AllReasons lists the reasons, strongest first.
var AllReasons = []Reason{
	ReasonReviewRequested, ReasonAssigned, ReasonAuthor, ReasonMentioned,
	ReasonTeamMention, ReasonParticipating, ReasonWatching,
}

var reasonWords = [...]struct{ name, label, because string }{
	{"review_requested", "Review requested", "your review was requested"},
	{"assigned", "Assigned", "you were assigned"},
	{"author", "Author", "you opened this thread"},
	{"mentioned", "Mentioned", "you were mentioned"},
	{"team_mention", "Team mentioned", "your team was mentioned"},
	{"participating", "Participating", "you took part in this thread"},
	{"watching", "Watching", "you watch this repository or thread"},
}

func (r Reason) index() int { return bits.TrailingZeros(uint(r | ReasonWatching)) }

// String is the reason's name in the API and in mail headers.
func (r Reason) String() string { return reasonWords[r.index()].name }

// Label is the reason as a heading or a tag.
func (r Reason) Label() string { return reasonWords[r.index()].label }

// On these kinds of thread a reason has words of its own.
var reasonWordsOn = map[ThreadKind]map[Reason]struct{ label, because string }{
	Build: {
		ReasonAuthor:   {"Your change", "you pushed, merged or wrote a change on which the branch failed"},
		ReasonAssigned: {"Your team", "your team is told when nobody takes a failing branch"},
	},
	Commit:     {ReasonAuthor: {"Your commit", "you pushed this commit"}},
	Alert:      {ReasonAssigned: {"Administrator", "you administer this repository"}},
	Deployment: {ReasonReviewRequested: {"Approval requested", "your approval was requested"}},
}

// LabelOn is Label for a reason on one thread.
func (r Reason) LabelOn(kind ThreadKind) string {
	return cmp.Or(reasonWordsOn[kind][r].label, r.Label())
}

// Because completes "You hear of this because …".
func (r Reason) Because(kind ThreadKind) string {
	return cmp.Or(reasonWordsOn[kind][r].because, reasonWords[r.index()].because)
}

// Rank orders the threads of a message, lowest first: those with something addressed to the reader, and then by reason.
func (r Reason) Rank(isAddressed bool) Reason {
	if isAddressed {
		return r
	}
	return r + ReasonWatching
}

// Reasons is a set of reasons.
type Reasons int

// Has tells whether reason is in the set.
func (s Reasons) Has(reason Reason) bool { return s&Reasons(reason) != 0 }

// Strongest is the set's strongest reason, or zero for an empty set.
func (s Reasons) Strongest() Reason { return Reason(s & -s) }

// Under tells whether the filter for a reason shows a line that has had these.
// For participating and watching, it must also be the line's strongest reason.
// That way, clearing the threads that one only follows never clears a review request.
func (s Reasons) Under(reason Reason) bool {
	return s.Has(reason) && (reason < ReasonParticipating || s.Strongest() == reason)
}

// Subscription is how one person stands to a thread.
type Subscription struct {
	Reasons        Reasons
	IsUnsubscribed bool
	// IsByForge is set if the only reason is that their own token brings them the thread.
	IsByForge bool
	// FollowedBy is the filter of a follow rule, if that is the only reason.
	FollowedBy string
	// UnreadPathsFor is the filter of a follow rule that may match, if the thread's paths have not been read.
	UnreadPathsFor string
}

// AsRecipient is how the person would hear of news on the thread.
func (s Subscription) AsRecipient() Recipient {
	return Recipient{Reason: s.Reasons.Strongest(), FollowedBy: s.FollowedBy}
}

// Active tells whether the person hears of what happens on the thread.
func (s Subscription) Active() bool { return s.Reasons != 0 && !s.IsUnsubscribed }
