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
	PullOpened       EventKind = "pr:opened"
	PullMerged       EventKind = "pr:merged"
	PullClosed       EventKind = "pr:closed"
	ReviewRequested  EventKind = "review:requested"
	ReviewSubmitted  EventKind = "review:submitted"
	IssueOpened      EventKind = "issue:opened"
	IssueClosed      EventKind = "issue:closed"
	CommentCreated   EventKind = "comment:created"
	ReleasePublished EventKind = "release:published"
	ThreadAssigned   EventKind = "thread:assigned"
	CheckFailed      EventKind = "check:failed"
)

// Event is something that happened on a thread.
type Event struct {
	ID      EventID
	Kind    EventKind
	Thread  Thread
	Actor   Person // without an id when nobody did it, as for a failed check
	Details Details
	// IsEcho marks an event told only to the newly mentioned, after an edit or
	// on a draft. It sends no webhook and has no place on the timeline.
	IsEcho bool
	// IsInternal marks a note that only the thread's author, assignees, reviewers and commenters may hear of.
	IsInternal bool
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
	URL       string   `json:"url,omitempty"` // the comment, review or check on its forge
}

// Value implements driver.Valuer.
func (d Details) Value() (driver.Value, error) {
	text, err := json.Marshal(d)
	return string(text), err
}

// Scan implements sql.Scanner.
func (d *Details) Scan(src any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(src); err != nil {
		return err
	}
	return json.Unmarshal(text.V, d)
}
