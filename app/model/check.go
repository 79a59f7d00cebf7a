package model

// CheckState is the result of a check on one commit.
type CheckState string

// The states of a check.
const (
	CheckPending   CheckState = "pending" // queued or running
	CheckWaiting   CheckState = "waiting" // it does not go on until a person starts or approves it
	CheckSuccess   CheckState = "success"
	CheckNeutral   CheckState = "neutral" // it ended with at most a warning, which counts as passing
	CheckFailure   CheckState = "failure"
	CheckError     CheckState = "error"
	CheckCancelled CheckState = "cancelled"
	CheckSkipped   CheckState = "skipped"
)

// CheckStates lists the states.
var CheckStates = []CheckState{CheckPending, CheckWaiting, CheckSuccess, CheckNeutral, CheckFailure, CheckError, CheckCancelled, CheckSkipped}

// Failed tells whether the check ended badly.
func (s CheckState) Failed() bool { return s == CheckFailure || s == CheckError }

// Passed tells whether the check ended well.
func (s CheckState) Passed() bool { return s == CheckSuccess || s == CheckNeutral }

// Ended tells whether the check has its result.
func (s CheckState) Ended() bool { return s != CheckPending && s != CheckWaiting }

// SuiteNotKept is the suite of the checks that were stored before Belfry kept suites.
const SuiteNotKept = -1

// CheckResult is where one check on a commit stands. Two workflows may each
// have a check of the same name, so a check is known by its suite and its name.
type CheckResult struct {
	Name string `json:"name"`
	// Suite is the forge's id for the run of a workflow or pipeline that the check belongs to, if any.
	Suite int64 `json:"suite,omitempty"`
	// Workflow names what the suite is a run of. A later run on the same commit replaces an earlier one.
	Workflow string `json:"workflow,omitempty"`
	// Branch is the branch that the suite ran for, where the forge says. Several may be at one commit.
	Branch string `json:"-"`
	// IsSuite marks the result of a whole suite, which usually repeats what its checks say.
	IsSuite  bool       `json:"is_suite,omitempty"`
	State    CheckState `json:"state"`
	URL      string     `json:"url,omitempty"`
	At       Time       `json:"at"`
	Sequence int64      `json:"-"` // orders the results of one moment, where they are numbered
}

// Checks sums up the checks on a commit.
type Checks struct {
	Passed    int
	Pending   int
	Waiting   int
	Cancelled int
	Failed    []CheckResult // the first to fail comes first
}

// State is one of failure, pending and success. It is empty when no check has failed, runs or has passed.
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

// FailedNames names the failed checks. It is never nil.
func (c Checks) FailedNames() []string {
	return append([]string{}, Map(c.Failed, func(check CheckResult) string { return check.Name })...)
}
