package rules

import (
	"slices"

	"belfry/app/model"
)

// Reach is who may hear of an event besides those whom it addresses.
type Reach int

// The reaches, narrowest first.
const (
	AddressedOnly Reach = iota
	Watchers
	AllSubscribers
)

// EventRule gives one kind of event its words and its recipients.
type EventRule struct {
	Kind  model.EventKind
	Label string // the event in words, for settings
	// Lead is the sentence up to the thread's title; see fillBlank for its blanks.
	Lead  string
	Reach Reach
	// ToAuthor is set when the event is addressed to the thread's author.
	ToAuthor bool
	// ActorBecomes is the reason for which the actor is subscribed to the thread, if they are.
	ActorBecomes model.Reason
}

// Events is the table of events, in the order in which settings list them.
var Events = []EventRule{
	{model.ReviewRequested, "Review requests", "{actor} asked {whom} to review {ref}", AddressedOnly, false, 0},
	{model.ReviewSubmitted, "Reviews", "{actor} {verdict} {ref}", AllSubscribers, true, model.ReasonParticipating},
	{model.ThreadAssigned, "Assignments", "{actor} assigned {whom} {ref}", AddressedOnly, false, 0},
	{model.CommentCreated, "Comments", "{actor} {commented} {ref}", AllSubscribers, false, model.ReasonParticipating},
	{model.CheckFailed, "Failed checks", "{check} failed on {ref}", AddressedOnly, true, 0},
	{model.PullOpened, "New pull requests", "{actor} opened pull request {ref}", Watchers, false, model.ReasonAuthor},
	{model.PullMerged, "Merged pull requests", "{actor} merged {ref}", AllSubscribers, false, 0},
	{model.PullClosed, "Closed pull requests", "{actor} closed {ref} without merging", AllSubscribers, false, 0},
	{model.IssueOpened, "New issues", "{actor} opened issue {ref}", Watchers, false, model.ReasonAuthor},
	{model.IssueClosed, "Closed issues", "{actor} closed issue {ref}", AllSubscribers, false, 0},
	{model.ReleasePublished, "Releases", "{actor} published {ref}", Watchers, false, 0},
}

// RuleFor is the row of a kind, and the zero row for a kind that is unknown.
func RuleFor(kind model.EventKind) EventRule {
	if i := slices.IndexFunc(Events, func(r EventRule) bool { return r.Kind == kind }); i >= 0 {
		return Events[i]
	}
	return EventRule{}
}
