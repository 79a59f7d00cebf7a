//go:build bench

package bench

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"belfry/e2e/rig"
)

const (
	// shortRest lets the bookkeeping that follows one delivery end before the next is measured.
	shortRest = 20 * time.Millisecond
	// longRest does the same for the checkpoint that follows a fan-out.
	longRest = 200 * time.Millisecond
	// patience bounds a wait for work that shows no progress until it ends.
	patience = 15 * time.Minute
)

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func middle(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// median measures several times, after once to warm up.
func median(times int, measure func() time.Duration) time.Duration {
	measure()
	results := make([]time.Duration, times)
	for i := range results {
		results[i] = measure()
	}
	return middle(results)
}

// alternate is median for two measures, taken in turns so that a busy moment of the machine slows both.
func alternate(times int, a, b func() time.Duration) (time.Duration, time.Duration) {
	var others []time.Duration
	first := median(times, func() time.Duration {
		others = append(others, b())
		return a()
	})
	return first, middle(others[1:])
}

// repeat does the work count times in all, from several clients. One failure fails the workload.
func repeat(t *testing.T, count, clients int, work func(i int) error) {
	t.Helper()
	var group errgroup.Group
	var next atomic.Int64
	for range clients {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				if err := work(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	rig.Must(t, group.Wait())
}

// await asks until done says yes, with a pause between two questions.
func await(t *testing.T, what string, pause time.Duration, done func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(patience); !done(); time.Sleep(pause) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up after %s waiting for %s", patience, what)
		}
	}
}

// counter counts arrivals, and wakes whoever waits for a number of them.
type counter struct {
	count, wanted atomic.Int64
	arrived       chan struct{}
}

func newCounter() *counter { return &counter{arrived: make(chan struct{}, 1)} }

func (c *counter) add() {
	if c.count.Add(1) < c.wanted.Load() {
		return
	}
	select {
	case c.arrived <- struct{}{}:
	default:
	}
}

// until is the time from the start of the work until that many more have arrived.
func (c *counter) until(t *testing.T, more int, work func()) time.Duration {
	t.Helper()
	want := c.count.Load() + int64(more)
	return timed(func() {
		work()
		c.await(t, want)
	})
}

// await fails once nothing has arrived for a long time.
func (c *counter) await(t *testing.T, want int64) {
	t.Helper()
	for before := c.count.Load(); !c.reaches(want, rig.Patience); before = c.count.Load() {
		if c.count.Load() == before {
			t.Fatalf("%d of %d arrived", before, want)
		}
	}
}

func (c *counter) reaches(want int64, within time.Duration) bool {
	c.wanted.Store(want)
	for giveUp := time.After(within); c.count.Load() < want; {
		select {
		case <-c.arrived:
		case <-giveUp:
			return false
		}
	}
	return true
}
