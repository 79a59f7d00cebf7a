package model

// PreviewDays is how far a rule's preview looks back.
const PreviewDays = 30

// RulePreview is what a rule would have done, going by the threads as they are now.
type RulePreview struct {
	Rule Rule // has no action if only a filter was given
	// Since is how far back it has looked. IsPartial is set if that is less than PreviewDays.
	Since     Time
	IsPartial bool

	// Threads are those on which it would have acted, the one with the newest event first.
	Threads []PreviewedThread
	Matched int // events
	// What an action that decides makes of the matched events. These add up to Matched.
	Decided, Spared, TakenEarlier int
	New                           int // the matched events that the person was not notified of

	Paths LackOfPaths
}

// PreviewedThread is a thread with the events on it that a rule would have acted on.
type PreviewedThread struct {
	Notification // of the newest
	Count, New   int
}

// RuleTerms is what a rule can say of one thread.
type RuleTerms struct {
	Thread      Thread
	Terms       []string // as they are typed
	Filter      string   // some of them, to start from
	AwaitsPaths bool     // its paths are being read, and may give more
}
