//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"belfry/e2e/rig"
)

// gate is a proxy in front of Belfry that counts polls and WebSockets, and can cut the sockets,
// refuse posts, lose their answers, or stand in for a Belfry that is down.
type gate struct {
	URL                                string
	sockets, polls                     atomic.Int32
	refusesPosts, losesAnswers, isDown atomic.Bool
	cut                                context.CancelFunc
}

func newGate(t *testing.T, belfry string) *gate {
	target, err := url.Parse(belfry)
	rig.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	open, cut := context.WithCancel(t.Context())
	g := &gate{cut: cut}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isPost := r.Method == http.MethodPost
		if isPost && g.losesAnswers.Load() {
			proxy.ServeHTTP(httptest.NewRecorder(), r)
		}
		if g.isDown.Load() || isPost && (g.refusesPosts.Load() || g.losesAnswers.Load()) {
			http.Error(w, "Bad Gateway", http.StatusBadGateway)
			return
		}
		switch r.URL.Path {
		case "/acme/api/pull/1/live/socket":
			g.sockets.Add(1)
			r = r.WithContext(open)
		case "/acme/api/pull/1/live":
			g.polls.Add(1)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	g.URL = server.URL
	return g
}
