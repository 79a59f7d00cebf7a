package rules

import (
	"cmp"
	"slices"

	"belfry/app/model"
)

// CurrentChecks picks, from all the results on one commit, those that count, oldest first.
//
// A later run of a workflow replaces an earlier one. A suite's own result counts only where it
// says more than its checks do, as when a workflow could not start or has jobs still to come.
func CurrentChecks(results []model.CheckResult) []model.CheckResult {
	latestRun, suites := map[string]int64{}, map[int64][]model.CheckResult{}
	for _, r := range results {
		suites[r.Suite] = append(suites[r.Suite], r)
		if r.Workflow != "" {
			latestRun[r.Workflow] = max(latestRun[r.Workflow], r.Suite)
		}
	}
	var current []model.CheckResult
	for id, suite := range suites {
		if slices.ContainsFunc(suite, func(r model.CheckResult) bool { return r.Workflow != "" && latestRun[r.Workflow] > id }) {
			continue
		}
		var workflow string
		if i := slices.IndexFunc(suite, func(r model.CheckResult) bool { return r.Workflow != "" }); i >= 0 && id > 0 {
			workflow = suite[i].Workflow
		}
		for _, r := range suite {
			if !r.IsSuite || saysMore(r, slices.Concat(suite, suites[model.SuiteNotKept])) {
				r.Workflow = cmp.Or(r.Workflow, workflow)
				current = append(current, r)
			}
		}
	}
	slices.SortFunc(current, func(a, b model.CheckResult) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Sequence, b.Sequence), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Suite, b.Suite))
	})
	return current
}

// saysMore tells whether a suite's own result adds to those of its checks.
func saysMore(whole model.CheckResult, suite []model.CheckResult) bool {
	return !slices.ContainsFunc(suite, func(r model.CheckResult) bool {
		switch {
		case r.IsSuite:
			return false
		case whole.State.Failed(): // A newer check belongs to a new attempt.
			return r.State.Failed() || r.At > whole.At
		case !whole.State.Ended():
			return !r.State.Ended()
		default:
			return true
		}
	})
}

// SumChecks sums up the checks that count.
func SumChecks(current []model.CheckResult) (sum model.Checks) {
	for _, check := range current {
		switch check.State {
		case model.CheckSuccess, model.CheckNeutral:
			sum.Passed++
		case model.CheckPending:
			sum.Pending++
		case model.CheckWaiting:
			sum.Waiting++
		case model.CheckCancelled:
			sum.Cancelled++
		case model.CheckFailure, model.CheckError:
			sum.Failed = append(sum.Failed, check)
		case model.CheckSkipped:
		}
	}
	return sum
}

// isSameCheck tells whether two results, perhaps of different runs or commits, are of one check.
// A forge may name a check's workflow only later, so an unknown workflow matches any.
func isSameCheck(a, b model.CheckResult) bool {
	isSameRun := a.Suite > 0 && a.Suite == b.Suite
	isSameWorkflow := a.Workflow != "" && a.Workflow == b.Workflow
	if (a.IsSuite || b.IsSuite) && (isSameRun || isSameWorkflow) {
		return true
	}
	return a.Name == b.Name && (isSameRun || isSameWorkflow || a.Workflow == "" || b.Workflow == "")
}

// StateOfFailure is where the check that an event reported as failed stands among the current ones.
func StateOfFailure(failure model.Details, current []model.CheckResult) model.CheckState {
	failed := model.CheckResult{Name: failure.Check, Suite: failure.Suite, Workflow: failure.Workflow, IsSuite: failure.IsSuite}
	matches := slices.DeleteFunc(slices.Clone(current), func(c model.CheckResult) bool { return !isSameCheck(failed, c) })
	if own := slices.DeleteFunc(slices.Clone(matches), func(c model.CheckResult) bool { return c.Suite != failed.Suite }); len(own) > 0 {
		matches = own
	}
	if len(matches) == 0 && failed.Suite == 0 { // An event from before suites were kept may name a suite's app, which is no check.
		return SumChecks(current).State()
	}
	if len(matches) == 0 { // A new run has replaced its suite, and has not come to this check yet.
		return model.CheckPending
	}
	return cmp.Or(SumChecks(matches).State(), matches[0].State)
}
