package model

import "strconv"

// ThreadKind is what a thread is. The values are stored, and are bits so that
// a set of them is one number.
type ThreadKind int

// The kinds of thread.
const (
	Issue   ThreadKind = 1
	Pull    ThreadKind = 2
	Release ThreadKind = 4
)

func (k ThreadKind) String() string {
	switch k {
	case Pull:
		return "pull_request"
	case Release:
		return "release"
	default:
		return "issue"
	}
}

// ThreadKinds is a set of kinds.
type ThreadKinds int

// AllKinds holds every kind of thread.
const AllKinds = ThreadKinds(Issue | Pull | Release)

// Has tells whether kind is in the set.
func (s ThreadKinds) Has(kind ThreadKind) bool { return s&ThreadKinds(kind) != 0 }

// State is where a thread stands.
type State string

// A release is Open while it is a draft, and then Published.
const (
	Open      State = "open"
	Closed    State = "closed"
	Merged    State = "merged"
	Published State = "published"
)

// Thread is an issue, a pull request or a release.
type Thread struct {
	ID             ThreadID
	Repo           Repo
	Kind           ThreadKind
	Number         int64  // a release's is its id on the forge, or a local count
	Ref            string // how people write it: #12, !12, or a release's tag
	Title          string
	State          State
	IsDraft        bool
	IsConfidential bool
	HeadSHA        string
	AuthorID       PersonID
	ForgeURL       string
	CreatedAt      Time
	UpdatedAt      Time
}

// Path is the thread's page in Belfry.
func (t Thread) Path() string {
	var segment string
	switch t.Kind {
	case Issue:
		segment = "/issues/"
	case Pull:
		segment = "/pull/"
	case Release:
		segment = "/releases/"
	}
	return t.Repo.Path() + segment + strconv.FormatInt(t.Number, 10)
}

// Link is where a click on the thread lands: on its forge, if it has one.
func (t Thread) Link() string {
	if t.ForgeURL != "" {
		return t.ForgeURL
	}
	return t.Path()
}

// Verdict is the outcome of a review.
type Verdict string

// The verdicts.
const (
	Approved         Verdict = "approved"
	ChangesRequested Verdict = "changes_requested"
	Commented        Verdict = "commented"
)

// CheckState is the result of a check on one commit.
type CheckState string

// The results of a check.
const (
	CheckPending CheckState = "pending"
	CheckSuccess CheckState = "success"
	CheckFailure CheckState = "failure"
	CheckError   CheckState = "error"
)

// RequestState is where a review request stands.
type RequestState string

// The states of a review request.
const (
	RequestOpen      RequestState = "open"
	RequestAnswered  RequestState = "answered"
	RequestWithdrawn RequestState = "withdrawn"
)

// Mentions are the names that a text mentions, in lower case and without the
// @: "bob" for a person, "acme/api" for a team.
type Mentions []string

// TextKind is a kind of text on a thread. The values are stored.
type TextKind string

// The kinds of text.
const (
	DescriptionText TextKind = "description"
	CommentText     TextKind = "comment"
	ReviewText      TextKind = "review"
)

// TextID tells one of a thread's texts from the others, across its edits. A description has no number.
type TextID struct {
	Kind   TextKind
	Number int64
}
