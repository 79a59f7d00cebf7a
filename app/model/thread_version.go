package model

// ThreadCounts is how much of a thread's timeline one person may read.
type ThreadCounts struct {
	Comments    int64
	Reviews     int64
	LatestEvent int64
}

// ThreadVersion is what a page compares to find out that its thread has changed. It holds no content.
type ThreadVersion struct {
	ThreadCounts
	Checks   int64 // that have passed or failed at the head
	Failures int64 // among those
	HeadSHA  string
	State    State
	IsDraft  bool
	Digests  [len(threadPartNames)]Digest // by ThreadPart
}

// ThreadPart is a part of a thread's page that can change while no count does.
type ThreadPart int

// The parts.
const (
	PartTitle ThreadPart = iota
	PartDescription
	PartReviewers
	PartAssignees
	PartVisibility
	PartPassedChecks
	PartFailedChecks
	PartLabels
	PartTaker
)

var threadPartNames = [...]string{"title", "description", "reviewers", "assignees", "visibility", "passed", "failed", "labels", "taker"}

func (p ThreadPart) String() string { return threadPartNames[p] }

// ThreadNews is what has happened on a thread since a page of it was drawn.
type ThreadNews struct {
	Comments, Reviews, Checks int64 // how many more there are
	GoneComments              int64 // how many fewer there are
	HasNewHead                bool
	HasNewFailure             bool
	HasNewPass                bool  // that Checks does not account for
	State                     State // if it has changed
	BecameDraft, BecameReady  bool
	Changed                   []ThreadPart // other than the checks
	HasNewTaker               bool         // or has lost the one that it had
	HasNewEvent               bool
}
