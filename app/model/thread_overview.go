package model

// ThreadOverview is a thread as one person sees it.
type ThreadOverview struct {
	Thread       Thread
	Author       Person
	Description  string              // Markdown; only a local thread has one
	Timeline     Page[TimelineEntry] // newest first
	Assignees    []string
	Reviewers    []ReviewerStatus
	Checks       []CheckResult // at the head
	Counts       ThreadCounts
	Permission   Permission
	Subscription Subscription

	// MayEdit is set for the author and the writers of a local thread. Only
	// they are given the names that might be assigned or asked.
	MayEdit         bool
	SuggestedLogins []string
	SuggestedTeams  []string
}

// TimelineEntry is an event, with the text of a local comment or review.
type TimelineEntry struct {
	Event Event
	Body  string
}

// ReviewerStatus is a person or team that has been asked for a review, has given one, or both.
type ReviewerStatus struct {
	Name    string
	IsTeam  bool
	IsAsked bool
	Verdict Verdict
}

// CheckResult is where one check stands.
type CheckResult struct {
	Name  string
	State CheckState
	URL   string
}

// ThreadCounts is what a page compares to find out that its thread has changed.
type ThreadCounts struct {
	Comments int64
	Reviews  int64
	Checks   int64 // that have finished at the head
	HeadSHA  string
	State    State
}

// Presence is who else has a thread's page open.
type Presence struct {
	Names [3]string // the first few; the rest are empty
	Count int
}

// ThreadPulse is what an open page asks about its thread.
type ThreadPulse struct {
	Counts   ThreadCounts
	Presence Presence
}
