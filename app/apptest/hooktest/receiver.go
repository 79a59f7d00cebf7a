// Package hooktest is the other end of a webhook: a receiver on loopback that
// records what arrives and answers as a test tells it to.
package hooktest

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"belfry/app/model"
)

// Receiver is a webhook endpoint. It answers 200 until told otherwise.
type Receiver struct {
	URL  string // http://127.0.0.1:port; any path may follow
	Host string // the entry for WEBHOOK_ALLOWED_HOSTS

	t       testing.TB
	mu      sync.Mutex
	arrived chan struct{} // closed, and replaced, at each request
	got     []Request
	answers map[string]http.HandlerFunc

	connections, inFlight, mostInFlight int
}

// New starts a receiver that stops with the test.
func New(t testing.TB) *Receiver { return start(t, (*httptest.Server).Start) }

// NewTLS is New over HTTPS, with a certificate that nobody trusts.
func NewTLS(t testing.TB) *Receiver { return start(t, (*httptest.Server).StartTLS) }

func start(t testing.TB, listen func(*httptest.Server)) *Receiver {
	r := &Receiver{t: t, arrived: make(chan struct{}), answers: map[string]http.HandlerFunc{"": Status(http.StatusOK)}}
	server := httptest.NewUnstartedServer(http.HandlerFunc(r.serve))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			r.locked(func() { r.connections++ })
		}
	}
	listen(server)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Config.Close()
	})
	r.URL, r.Host = server.URL, server.Listener.Addr().String()
	return r
}

func (r *Receiver) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	var answer http.HandlerFunc
	r.locked(func() {
		if answer = r.answers[request.URL.Path]; answer == nil {
			answer = r.answers[""]
		}
		r.got = append(r.got, Request{
			Method: request.Method, Path: request.URL.Path, Header: request.Header, Body: body, At: time.Now(),
			ID: request.Header.Get("X-Belfry-Delivery"), Event: model.EventKind(request.Header.Get("X-Belfry-Event")),
		})
		r.inFlight++
		r.mostInFlight = max(r.mostInFlight, r.inFlight)
		close(r.arrived)
		r.arrived = make(chan struct{})
	})
	defer r.locked(func() { r.inFlight-- })
	answer(w, request)
}

// Answer sets how requests are answered from now on.
func (r *Receiver) Answer(answer http.HandlerFunc) { r.AnswerAt("", answer) }

// AnswerAt is Answer for one path, which it overrides.
func (r *Receiver) AnswerAt(path string, answer http.HandlerFunc) {
	r.locked(func() { r.answers[path] = answer })
}

// Requests is every request so far, oldest first, whatever it was answered.
func (r *Receiver) Requests() (got []Request) {
	r.locked(func() { got = slices.Clone(r.got) })
	return got
}

// Of is the requests so far for one event.
func (r *Receiver) Of(event model.EventKind) []Request {
	return slices.DeleteFunc(r.Requests(), func(got Request) bool { return got.Event != event })
}

// Wait waits until there have been n requests for the event, and returns them all.
func (r *Receiver) Wait(event model.EventKind, n int) []Request {
	r.t.Helper()
	patience := time.After(time.Minute)
	for {
		var arrived chan struct{}
		r.locked(func() { arrived = r.arrived })
		got := r.Of(event)
		if len(got) >= n {
			return got
		}
		select {
		case <-arrived:
		case <-patience:
			r.t.Fatalf("the receiver has %d of %s, want %d", len(got), event, n)
		}
	}
}

// Connections is how many connections have been made to the receiver.
func (r *Receiver) Connections() (n int) {
	r.locked(func() { n = r.connections })
	return n
}

// MostInFlight is the most requests that have been open at one moment.
func (r *Receiver) MostInFlight() (n int) {
	r.locked(func() { n = r.mostInFlight })
	return n
}
