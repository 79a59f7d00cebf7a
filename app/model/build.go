package model

import (
	"database/sql/driver"
	"slices"
	"time"
)

// BranchPush is a branch moving to a commit.
type BranchPush struct {
	Branch   string // empty for the head of a pull request
	SHA      string
	Before   string // empty if it is not known
	PusherID PersonID
	Title    string // of the commit
	URL      string
	PushedAt Time // or the commit's date, where the forge gives no other
	SeenAt   Time // when Belfry learned of it
}

// CheckLog is a check's name, with the address of its log if it has one.
type CheckLog struct {
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`
}

// BuildFailure is the latest failure of one check on a branch.
type BuildFailure struct {
	CheckResult
	SHA     string `json:"sha"`
	IsFixed bool   `json:"fixed,omitempty"` // it has passed since
}

// BuildFailures lists the checks that failed while a build's thread was open, the first to fail first.
type BuildFailures []BuildFailure

// Unfixed leaves out the checks that have passed since.
func (f BuildFailures) Unfixed() BuildFailures {
	return slices.DeleteFunc(slices.Clone(f), func(failure BuildFailure) bool { return failure.IsFixed })
}

// Value implements driver.Valuer.
func (f BuildFailures) Value() (driver.Value, error) { return jsonValue(f) }

// Scan implements sql.Scanner.
func (f *BuildFailures) Scan(src any) error { return scanJSON(f, src) }

// BuildDetails is what there is to know of a thread of the kind Build.
type BuildDetails struct {
	Thread   Thread
	Commit   BranchPush // the first that failed; it has only its SHA once the push has been pruned
	Pusher   string
	Pull     Thread // the one that brought the commit; it has no id if there is none
	Failures BuildFailures
	Taker    Taker // nobody once the branch passes
}

// Taker is who has said that they are on a failing branch. It has no id if nobody has.
type Taker struct {
	ID    UserID
	Login string
	Since Time
}

// Escalation names the team that is told of a failing default branch
// once nobody has been on it for a time. It has no team if none is.
type Escalation struct {
	Team  Team
	After time.Duration
}
