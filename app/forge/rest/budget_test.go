package rest_test

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"belfry/app/forge/rest"
)

// watchedAnswers keeps nothing, and notices when a call begins before another has ended.
type watchedAnswers struct{ running, overlaps, saved atomic.Int64 }

func (a *watchedAnswers) call() {
	if a.running.Add(1) > 1 {
		a.overlaps.Add(1)
	}
	for range 100 {
		runtime.Gosched()
	}
	a.running.Add(-1)
}

func (a *watchedAnswers) Load(context.Context, string) ([]byte, error) {
	a.call()
	return nil, nil
}

func (a *watchedAnswers) Save(context.Context, string, []byte) error {
	a.call()
	a.saved.Add(1)
	return nil
}

// A sync reads the webhooks of several GitLab projects at once.
func TestRequestsThatRunAtOnceCanShareABudget(t *testing.T) {
	t.Parallel()
	const requests = 20
	client := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("ETag", `"empty"`)
		_, _ = fmt.Fprint(w, "[]")
	})
	answers := &watchedAnswers{}
	budget := &rest.Budget{Answers: answers}
	var all sync.WaitGroup
	for project := range requests {
		all.Go(func() {
			if _, err := rest.Get[[]int](rest.WithBudget(t.Context(), budget), client, rest.Path("/projects/%d/hooks", project)); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if answers.overlaps.Load() != 0 || answers.saved.Load() != requests || budget.Answered != requests {
		t.Errorf("of %d requests, %d were counted and %d kept, with %d overlapping calls", requests, budget.Answered, answers.saved.Load(), answers.overlaps.Load())
	}
}
