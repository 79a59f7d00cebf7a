package rules

import (
	"cmp"
	"slices"
	"time"

	"belfry/app/model"
)

// HeadOf finds the push that left a branch where it is now, among its latest pushes, newest first.
// Their dates may be those of the commits, so they only break a tie: the head is a commit that
// the branch has moved to more often than away from.
func HeadOf(pushes []model.BranchPush) model.BranchPush {
	stays := map[string]int{}
	for _, push := range pushes {
		stays[push.SHA]++
		stays[push.Before]--
	}
	if len(pushes) == 0 {
		return model.BranchPush{}
	}
	return pushes[max(0, slices.IndexFunc(pushes, func(push model.BranchPush) bool { return stays[push.SHA] > 0 }))]
}

// RanFor leaves out the suites that ran for another branch than this one, as when a new branch starts at its head.
func RanFor(branch string, results []model.CheckResult) []model.CheckResult {
	isForeign := map[int64]bool{}
	for _, r := range results {
		isForeign[r.Suite] = isForeign[r.Suite] || r.Suite > 0 && r.Branch != "" && r.Branch != branch
	}
	return slices.DeleteFunc(results, func(r model.CheckResult) bool { return isForeign[r.Suite] })
}

// FoldFailures brings the failures of a branch up to date with the checks on its head.
func FoldFailures(known model.BuildFailures, sha string, current []model.CheckResult) model.BuildFailures {
	var folded model.BuildFailures
	index := indexChecks(current)
	for _, failure := range known {
		sum := SumChecks(index.like(failure.CheckResult))
		if len(sum.Failed) == 0 {
			failure.IsFixed = failure.IsFixed || sum.State() == model.CheckSuccess
			folded = append(folded, failure)
		}
	}
	for _, check := range SumChecks(current).Failed {
		folded = append(folded, model.BuildFailure{CheckResult: check, SHA: sha})
	}
	slices.SortStableFunc(folded, func(a, b model.BuildFailure) int { return cmp.Compare(a.At, b.At) })
	return folded
}

// RefineFailures brings in what has become known of the failures on a former head: the workflow
// of a check, and which checks made a suite fail. Without that they match nothing on later commits.
func RefineFailures(known model.BuildFailures, sha string, current []model.CheckResult) model.BuildFailures {
	var refined model.BuildFailures
	index := indexChecks(current)
	for _, failure := range known {
		same := slices.DeleteFunc(SumChecks(index.like(failure.CheckResult)).Failed, func(c model.CheckResult) bool { return c.Suite != failure.Suite })
		if failure.SHA != sha || failure.IsFixed || len(same) == 0 {
			refined = append(refined, failure)
			continue
		}
		for _, check := range same {
			refined = append(refined, model.BuildFailure{CheckResult: check, SHA: sha})
		}
	}
	return refined
}

// checkIndex spares comparing each failure of a large matrix with each of its jobs.
type checkIndex struct {
	all, suites []model.CheckResult
	jobs        map[string][]model.CheckResult
}

func indexChecks(current []model.CheckResult) checkIndex {
	index := checkIndex{all: current, jobs: make(map[string][]model.CheckResult, len(current))}
	for _, c := range current {
		if c.IsSuite {
			index.suites = append(index.suites, c)
		} else {
			index.jobs[c.Name] = append(index.jobs[c.Name], c)
		}
	}
	return index
}

// like lists the results that are of the same check as a failure.
func (index checkIndex) like(failure model.CheckResult) []model.CheckResult {
	candidates := slices.Concat(index.jobs[failure.Name], index.suites)
	if failure.IsSuite {
		candidates = slices.Clone(index.all)
	}
	return slices.DeleteFunc(candidates, func(c model.CheckResult) bool { return !isSameCheck(failure, c) })
}

const (
	// A check that failed may not run on a later commit, because it was removed or runs only for
	// some paths. It is given this long to start.
	checkStartWait = 10 * time.Minute
	// A check that has not failed is waited for this long, since some never report their end.
	checkEndWait = 6 * time.Hour
)

// PassesAt is when a failing branch counts as passing again, if no further result comes. It is
// zero if that takes a further result. Current is the checks on its head, and failures is folded with them.
func PassesAt(head model.BranchPush, failures model.BuildFailures, current []model.CheckResult, now model.Time) model.Time {
	sum, unfixed := SumChecks(current), failures.Unfixed()
	if len(sum.Failed) > 0 || sum.Passed == 0 {
		return 0
	}
	index := indexChecks(current)
	for _, failure := range unfixed {
		if slices.ContainsFunc(index.like(failure.CheckResult), func(c model.CheckResult) bool { return c.State != model.CheckSkipped }) {
			return 0
		}
	}
	switch lastNews := max(head.SeenAt, current[len(current)-1].At); {
	case sum.Pending > 0:
		return lastNews.Add(checkEndWait)
	case len(unfixed) > 0:
		return lastNews.Add(checkStartWait)
	default:
		return now
	}
}
