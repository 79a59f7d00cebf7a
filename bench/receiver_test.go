//go:build bench

package bench

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

const secret = "a sample secret"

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
