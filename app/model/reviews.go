package model

// Reviews is the failing branches and open pull requests that concern someone. Each list has the longest wait first.
type Reviews struct {
	RedBranches []BuildDetails
	Requests    []RequestedReview // drafts come last
	Changed     []ChangedPull
	OnMe        []OwnPull
	OnOthers    []OwnPull
}

// Count is the number of entries in all lists.
func (r Reviews) Count() int {
	return len(r.RedBranches) + len(r.Requests) + len(r.Changed) + len(r.OnMe) + len(r.OnOthers)
}

// ReviewsFound is what a search shows of Reviews.
type ReviewsFound struct {
	Reviews
	Drafts []RequestedReview           // once they have been set apart
	Muted  Reviews                     // the pull requests of muted bots, likewise
	Parts  map[ReviewsList]ReviewsPart // once it has been cut down to a page
	Hidden int                         // entries that it leaves out
	ByBots int                         // pull requests that a bot opened, apart from the muted
	Bots   map[PersonID]Person         // those who opened any
	Lack   LackOfPaths
}

// Opinion is the review of one person that still counts.
type Opinion struct {
	Login   string
	IsBot   bool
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

// ChangedPull is a pull request on which someone asked for changes, and whose head has moved since their last review.
type ChangedPull struct {
	PullProgress
	Author     string
	Pusher     string // of its head; empty if the forge did not say
	ReviewedAt Time
	ChangedAt  Time // the first push after the review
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
