package views

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
	"belfry/app/rules"
)

// withWorkflows puts its workflow before the name of each check that shares the name with another.
func withWorkflows(checks []model.CheckResult) []model.CheckResult {
	uses := map[string]int{}
	for _, check := range checks {
		uses[check.Name]++
	}
	return model.Map(checks, func(check model.CheckResult) model.CheckResult {
		if uses[check.Name] > 1 && check.Workflow != "" && check.Workflow != check.Name {
			check.Name = check.Workflow + " / " + check.Name
		}
		return check
	})
}

var checkUrgency = []model.CheckState{
	model.CheckFailure, model.CheckError, model.CheckWaiting, model.CheckCancelled,
	model.CheckPending, model.CheckNeutral, model.CheckSuccess, model.CheckSkipped,
}

// urgentFirst orders checks so that a long list never folds a failure away behind those that passed.
func urgentFirst(checks []model.CheckResult) []model.CheckResult {
	return slices.SortedStableFunc(slices.Values(checks), func(a, b model.CheckResult) int {
		return cmp.Compare(slices.Index(checkUrgency, a.State), slices.Index(checkUrgency, b.State))
	})
}

// markOfChecks sums up the checks on a commit. It has no words if there is nothing to say.
func markOfChecks(checks model.Checks) mark {
	switch {
	case len(checks.Failed) > 2:
		return mark{"x", Bad, Plural(len(checks.Failed), "check") + " failed"}
	case len(checks.Failed) > 0:
		checks.Failed = withWorkflows(checks.Failed)
		return mark{"x", Bad, rules.List(checks.FailedNames()) + " failed"}
	case checks.Waiting > 0:
		return mark{"hourglass", Warn, checkCounts(checks)}
	case checks.Cancelled > 0:
		return mark{"stop", Warn, checkCounts(checks)}
	case checks.Pending > 0:
		return mark{"dot-fill", Warn, "checks running"}
	case checks.Passed > 0:
		return mark{"check", Good, "checks passed"}
	default:
		return mark{}
	}
}

// checkCounts counts the checks in each state: "1 check waiting, 3 passed".
func checkCounts(checks model.Checks) string {
	var parts []string
	for _, part := range []struct {
		count int
		state string
	}{{len(checks.Failed), "failed"}, {checks.Waiting, "waiting"}, {checks.Cancelled, "cancelled"}, {checks.Pending, "running"}, {checks.Passed, "passed"}} {
		if part.count > 0 && len(parts) == 0 {
			parts = append(parts, Plural(part.count, "check")+" "+part.state)
		} else if part.count > 0 {
			parts = append(parts, strconv.Itoa(part.count)+" "+part.state)
		}
	}
	return strings.Join(parts, ", ")
}

// namedFailures lists a build's failures, with the names that withWorkflows gives them.
func namedFailures(build model.BuildDetails) (failing, fixed model.BuildFailures) {
	checks := withWorkflows(model.Map(build.Failures, func(f model.BuildFailure) model.CheckResult { return f.CheckResult }))
	for i, failure := range build.Failures {
		if failure.CheckResult = checks[i]; failure.IsFixed {
			fixed = append(fixed, failure)
		} else {
			failing = append(failing, failure)
		}
	}
	return failing, fixed
}
