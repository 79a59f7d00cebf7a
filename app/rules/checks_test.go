package rules

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"belfry/app/model"
)

func job(suite int64, name string, state model.CheckState, at model.Time) model.CheckResult {
	return model.CheckResult{Suite: suite, Name: name, State: state, At: at}
}

func run(suite int64, workflow string, state model.CheckState, at model.Time) model.CheckResult {
	return model.CheckResult{Suite: suite, Name: workflow, Workflow: workflow, IsSuite: true, State: state, At: at}
}

func TestWhichChecksCount(t *testing.T) {
	t.Parallel()
	const failed, passed, running = model.CheckFailure, model.CheckSuccess, model.CheckPending
	random := rand.New(rand.NewPCG(3, 4))
	for name, c := range map[string]struct {
		results []model.CheckResult
		want    []string
	}{
		"one name in two workflows": {
			[]model.CheckResult{job(1, "build", failed, 1), run(1, "Linux", failed, 2), job(2, "build", passed, 3), run(2, "Windows", passed, 4)},
			[]string{"Linux/build failure", "Windows/build success"},
		},
		"a workflow that could not start": {
			[]model.CheckResult{job(1, "lint", passed, 1), run(2, "Tests", failed, 2)},
			[]string{"/lint success", "Tests/Tests failure"},
		},
		"a new attempt of a run that failed": {
			[]model.CheckResult{run(1, "Tests", failed, 2), job(1, "unit", running, 3)},
			[]string{"Tests/unit pending"},
		},
		"a run with jobs still to come": {
			[]model.CheckResult{run(1, "Tests", running, 1), job(1, "unit", passed, 2)},
			[]string{"Tests/Tests pending", "Tests/unit success"},
		},
		"a later run of a workflow": {
			[]model.CheckResult{job(1, "title", failed, 1), run(1, "Lint", failed, 2), run(5, "Lint", running, 3)},
			[]string{"Lint/Lint pending"},
		},
		"a check from before suites were kept, and its suite": {
			[]model.CheckResult{job(model.SuiteNotKept, "unit", failed, 1), run(1, "Tests", failed, 2)},
			[]string{"/unit failure"},
		},
	} {
		for range 10 {
			random.Shuffle(len(c.results), func(i, j int) { c.results[i], c.results[j] = c.results[j], c.results[i] })
			got := model.Map(CurrentChecks(c.results), func(r model.CheckResult) string { return fmt.Sprint(r.Workflow, "/", r.Name, " ", r.State) })
			if !slices.Equal(got, c.want) {
				t.Fatalf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}

func TestACancelledOrSkippedCheckIsNeitherFailedNorRunning(t *testing.T) {
	t.Parallel()
	sum := SumChecks([]model.CheckResult{job(0, "a", model.CheckCancelled, 1), job(0, "b", model.CheckSkipped, 1), job(0, "c", model.CheckWaiting, 1)})
	if sum.State() != "" || sum.Cancelled != 1 || sum.Waiting != 1 {
		t.Errorf("got %+v", sum)
	}
}
