//go:build bench

package bench

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const secret = "a sample secret"

// No wait is longer than this.
const patience = 10 * time.Minute

// counter counts arrivals, and wakes whoever waits for a number of them.
type counter struct {
	count   atomic.Int64
	arrived chan struct{}
}

func newCounter() *counter { return &counter{arrived: make(chan struct{}, 1)} }

func (c *counter) add() {
	c.count.Add(1)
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

func (c *counter) await(t *testing.T, want int64) {
	t.Helper()
	for giveUp := time.After(patience); c.count.Load() < want; {
		select {
		case <-c.arrived:
		case <-giveUp:
			t.Fatalf("%d of %d arrived", c.count.Load(), want)
		}
	}
}

// receiver answers 204 and counts what is not a ping. Until it is opened it hangs.
type receiver struct {
	*httptest.Server
	*counter
	open func()
}

func hangingReceiver(t *testing.T) *receiver {
	t.Helper()
	opened := make(chan struct{})
	r := &receiver{counter: newCounter(), open: sync.OnceFunc(func() { close(opened) })}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body)
		select {
		case <-opened:
		case <-request.Context().Done():
			return
		}
		if request.Header.Get("X-Belfry-Event") != "ping" {
			r.add()
		}
		w.WriteHeader(http.StatusNoContent)
	}))
	t.Cleanup(r.Close)
	t.Cleanup(r.open)
	return r
}

func healthyReceiver(t *testing.T) *receiver {
	t.Helper()
	r := hangingReceiver(t)
	r.open()
	return r
}
