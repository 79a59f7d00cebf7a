package model

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
)

// EventKind names a kind of event.
type EventKind string

// The events. What differs between them is the table in package rules.
const (
	PullOpened          EventKind = "pr:opened"
	PullMerged          EventKind = "pr:merged"
	PullClosed          EventKind = "pr:closed"
	ReviewRequested     EventKind = "review:requested"
	ReviewSubmitted     EventKind = "review:submitted"
	IssueOpened         EventKind = "issue:opened"
	IssueClosed         EventKind = "issue:closed"
	CommentCreated      EventKind = "comment:created"
	ReleasePublished    EventKind = "release:published"
	ThreadAssigned      EventKind = "thread:assigned"
	CheckFailed         EventKind = "check:failed"
	PullReady           EventKind = "pr:ready"
	PullUpdated         EventKind = "pr:updated"
	PullDequeued        EventKind = "pr:dequeued"
	ReviewDismissed     EventKind = "review:dismissed"
	BranchFailed        EventKind = "branch:failed"
	BranchFixed         EventKind = "branch:fixed"
	DiscussionOpened    EventKind = "discussion:opened"
	AlertOpened         EventKind = "alert:opened"
	DeploymentRequested EventKind = "deployment:requested"
	ThreadUpdated       EventKind = "thread:updated" // a notification on a forge that no other event tells of
)

// EventKinds lists every kind.
var EventKinds = []EventKind{
	PullOpened, PullMerged, PullClosed, ReviewRequested, ReviewSubmitted, IssueOpened, IssueClosed, CommentCreated, ReleasePublished, ThreadAssigned, CheckFailed,
	PullReady, PullUpdated, PullDequeued, ReviewDismissed, BranchFailed, BranchFixed, DiscussionOpened, AlertOpened, DeploymentRequested, ThreadUpdated,
}

// Event is something that happened on a thread.
type Event struct {
	ID      EventID
	Kind    EventKind
	Thread  Thread
	Actor   Person // without an id when nobody did it, as for a failed check
	Details Details
	// Text is the description, comment or review that the event tells of, if any.
	Text TextID
	// IsEcho marks an event that is told only to those whom it addresses, such as the
	// people whom an edit newly mentions. It sends no webhook, and is on no timeline but theirs.
	IsEcho bool
	// IsInternal marks a note that only the thread's author, assignees, reviewers and commenters may hear of.
	IsInternal bool
	// IsRetracted marks the event of a comment that has been deleted.
	IsRetracted bool
	// OwnerID is the person whose own token brought the event, if one did. Nobody else learns of it.
	OwnerID    UserID
	HappenedAt Time // by the forge's clock, where it says
	CreatedAt  Time // when Belfry learned of it
}

// Details is what an event knows beyond its thread and actor. Each kind fills
// its own few fields.
type Details struct {
	Reviewers []string `json:"reviewers,omitempty"`
	Teams     []string `json:"teams,omitempty"`
	Assignees []string `json:"assignees,omitempty"`
	Mentions  Mentions `json:"mentions,omitempty"`
	Verdict   Verdict  `json:"verdict,omitempty"`
	CommentID int64    `json:"comment_id,omitempty"`
	ReviewID  int64    `json:"review_id,omitempty"`
	Check     string   `json:"check,omitempty"`
	SHA       string   `json:"sha,omitempty"`
	URL       string   `json:"url,omitempty"`     // the comment, review or check on its forge
	NoteID    int64    `json:"note_id,omitempty"` // the comment's id on its forge
	// ForgeReview is Belfry's own id for a forge's review, which is the same however that arrives.
	ForgeReview int64 `json:"forge_review,omitempty"`
	// Lead, if set, words a thread:updated up to the thread's ref: "Merge conflicts block".
	Lead string `json:"lead,omitempty"`
	// IsOnDraft is set if the thread is a draft whose opening watchers have not heard of.
	IsOnDraft bool   `json:"on_draft,omitempty"`
	Cause     string `json:"cause,omitempty"` // why a merge queue dropped it, as a clause

	// With Check, these say which check failed; see CheckResult.
	Suite    int64  `json:"suite,omitempty"`
	Workflow string `json:"workflow,omitempty"`
	IsSuite  bool   `json:"is_suite,omitempty"`
	// Failing is how many checks were failing then, and FirstFailing names the first.
	Failing      int    `json:"failing,omitempty"`
	FirstFailing string `json:"first_failing,omitempty"`

	// These are a failing branch's, and are kept up to date while it fails.
	Logs []CheckLog `json:"logs,omitempty"` // of the first few checks that fail
	Pull int64      `json:"pull,omitempty"` // the number of the pull request that brought the commit
	// IsEscalation marks the event that tells a team that nobody has taken the branch.
	IsEscalation bool `json:"escalation,omitempty"`
}

// Value implements driver.Valuer.
func (d Details) Value() (driver.Value, error) { return jsonValue(d) }

// Scan implements sql.Scanner.
func (d *Details) Scan(src any) error { return scanJSON(d, src) }

func jsonValue[T any](value T) (driver.Value, error) {
	text, err := json.Marshal(value)
	return string(text), err
}

func scanJSON[T any](into *T, src any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(src); err != nil {
		return err
	}
	return json.Unmarshal(text.V, into)
}
