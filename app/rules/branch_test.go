package rules

import (
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"
	"time"

	"belfry/app/model"
)

// The walk goes back to earlier commits too, as a forced push does.
func TestTheHeadFollowsFromThePushesWhateverTheirDates(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		var pushes []model.BranchPush
		head := ""
		for range 1 + random.IntN(8) {
			pushes = append(pushes, model.BranchPush{Before: head, SHA: strconv.Itoa(random.IntN(6))})
			head = pushes[len(pushes)-1].SHA
		}
		random.Shuffle(len(pushes), func(i, j int) { pushes[i], pushes[j] = pushes[j], pushes[i] })
		if got := HeadOf(pushes).SHA; got != head {
			t.Fatalf("the head is %s, got %s from %+v", head, got, pushes)
		}
	}
}

func TestAfterALostPushTheNewestIsTheHead(t *testing.T) {
	t.Parallel()
	if got := HeadOf([]model.BranchPush{{Before: "c", SHA: "d"}, {Before: "a", SHA: "b"}}).SHA; got != "d" {
		t.Errorf("got %s", got)
	}
}

func TestWhenAFailingBranchPassesAgain(t *testing.T) {
	t.Parallel()
	const now, last, never = model.Time(5000), model.Time(4000), model.Time(0)
	in := func(workflow string, check model.CheckResult) model.CheckResult {
		check.Workflow = workflow
		return check
	}
	lint := job(7, "lint", model.CheckSuccess, last)
	build := func(state model.CheckState) model.CheckResult { return in("Linux", job(8, "build", state, last)) }
	known := FoldFailures(nil, "a", []model.CheckResult{in("Linux", job(1, "build", model.CheckFailure, 1000))})
	for name, c := range map[string]struct {
		head []model.CheckResult
		want model.Time
	}{
		"no result yet":                  {nil, never},
		"the check passes":               {[]model.CheckResult{lint, build(model.CheckSuccess)}, now},
		"it runs":                        {[]model.CheckResult{lint, build(model.CheckPending)}, never},
		"it is cancelled":                {[]model.CheckResult{lint, build(model.CheckCancelled)}, never},
		"it passes, and another fails":   {[]model.CheckResult{build(model.CheckSuccess), job(7, "lint", model.CheckFailure, last)}, never},
		"it passes, and another runs":    {[]model.CheckResult{build(model.CheckSuccess), job(7, "lint", model.CheckPending, last)}, last.Add(6 * time.Hour)},
		"it has not started":             {[]model.CheckResult{lint}, last.Add(10 * time.Minute)},
		"it is skipped":                  {[]model.CheckResult{lint, build(model.CheckSkipped)}, last.Add(10 * time.Minute)},
		"only its namesake has passed":   {[]model.CheckResult{in("Windows", build(model.CheckSuccess))}, last.Add(10 * time.Minute)},
		"its workflow passes as a whole": {[]model.CheckResult{run(8, "Linux", model.CheckSuccess, last)}, now},
	} {
		if got := PassesAt(model.BranchPush{SHA: "b", SeenAt: 3000}, FoldFailures(known, "b", c.head), c.head, now); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

// Each result of a matrix is folded while the database's one writer is held.
func TestFoldingAMatrixTakesMemoryInProportionToItsSize(t *testing.T) {
	var current []model.CheckResult
	for n := range 500 {
		current = append(current, model.CheckResult{Name: strconv.Itoa(n), Suite: 1, State: model.CheckFailure})
	}
	known := FoldFailures(nil, "aaa", current)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	FoldFailures(RefineFailures(known, "aaa", current), "bbb", current)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 10<<20 {
		t.Errorf("folding 500 failures allocated %d bytes", used)
	}
}
