package model

// ThreadOverview is a thread as one person sees it.
type ThreadOverview struct {
	ThreadDetails
	Author       Person
	Pusher       string              // of a pull request's head; empty if it is not known
	Excerpt      string              // of a forge's description, if one is kept
	Timeline     Page[TimelineEntry] // newest first
	Version      ThreadVersion
	Permission   Permission
	Subscription Subscription

	// MayEdit is set for the author and the writers of a local thread. Only
	// they are given the names that might be assigned or asked.
	MayEdit         bool
	SuggestedLogins []string
	SuggestedTeams  []string
}

// ThreadDetails is what a thread's page shows to every reader, apart from the timeline.
type ThreadDetails struct {
	Thread      Thread
	Description string // Markdown; only a local thread has one
	Assignees   []string
	Reviewers   []ReviewerStatus
	Checks      []CheckResult // at the head
	Build       BuildDetails  // only of a build
}

// TimelineEntry is an event, with the text of a local comment or review.
type TimelineEntry struct {
	Event       Event
	Body        string
	Excerpt     string // of a forge's comment or review, if one is kept
	IsDismissed bool   // of a review
	IsStanding  bool   // of a verdict that is neither dismissed nor replaced by a later one
	// MayRemove is set for its actor and the writers of a local repository, who may delete a comment or dismiss a verdict.
	MayRemove bool
}

// ReviewerStatus is a person or team that has been asked for a review, has given one, or both.
type ReviewerStatus struct {
	Name      string
	IsTeam    bool
	IsAsked   bool
	HasAccess bool // unless they are known not to; a team needs a reader other than the author
	Verdict   Verdict
}

// Presence is who else has a thread's page open.
type Presence struct {
	Names [3]string // the first few; the rest are empty
	Count int
}

// ThreadPulse is what an open page asks about its thread.
type ThreadPulse struct {
	Version  ThreadVersion
	Presence Presence
	Taker    Taker // of a build
}
