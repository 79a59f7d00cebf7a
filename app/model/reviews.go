package model

// Reviews is the open pull requests that concern someone. Each list has the longest wait first.
type Reviews struct {
	Requests []RequestedReview
	OnMe     []OwnPull
	OnOthers []OwnPull
}

// Checks is how the checks on a pull request's head stand.
type Checks struct {
	Passed   int
	Pending  int
	Failed   []string // their names
	FailedAt Time     // the first failure
}

// State sums the checks up. It is empty when there are none.
func (c Checks) State() CheckState {
	switch {
	case len(c.Failed) > 0:
		return CheckFailure
	case c.Pending > 0:
		return CheckPending
	case c.Passed > 0:
		return CheckSuccess
	default:
		return ""
	}
}

// Opinion is the review of one person that still counts.
type Opinion struct {
	Login   string
	Verdict Verdict
	At      Time
}

// PullProgress is an open pull request with what has been said of it.
type PullProgress struct {
	Thread   Thread
	Checks   Checks
	Opinions []Opinion // oldest first
}

// By lists who has given a verdict.
func (p PullProgress) By(verdict Verdict) []string {
	logins := []string{}
	for _, opinion := range p.Opinions {
		if opinion.Verdict == verdict {
			logins = append(logins, opinion.Login)
		}
	}
	return logins
}

// RequestedReview is a pull request that waits for someone's review, in however many ways they were asked.
type RequestedReview struct {
	PullProgress
	Author   string
	AskedBy  string // empty if the forge did not say
	AskedAt  Time
	IsDirect bool
	Teams    []string
}

// Awaited is a person or a team whose review is outstanding.
type Awaited struct {
	Name      string
	IsTeam    bool
	AskedAt   Time
	AwayUntil Time
}

// Standing is what a pull request needs next.
type Standing string

// The standings. Only StandingAwaited waits on others than the author.
const (
	StandingChanges   Standing = "changes_requested"
	StandingFailing   Standing = "failing"
	StandingAwaited   Standing = "awaiting_review"
	StandingDraft     Standing = "draft"
	StandingApproved  Standing = "approved"
	StandingCommented Standing = "commented"
	StandingUnasked   Standing = "no_reviewer"
)

// OwnPull is a pull request as its author sees it.
type OwnPull struct {
	PullProgress
	Awaited       []Awaited // oldest first
	WithoutAccess []Awaited // were asked, but cannot read the pull request, so it does not wait for them
	Standing      Standing
	Since         Time
}
