//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"belfry/e2e/rig"
)

// watchedProxy stands in front of a server. It keeps the requests that pass, and can hold one up.
type watchedProxy struct {
	URL string

	mu       sync.Mutex
	requests []string
	hook     func(request string)
}

func newWatchedProxy(t *testing.T, serverURL string) *watchedProxy {
	target, err := url.Parse(serverURL)
	rig.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	p := &watchedProxy{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := r.Method + " " + strings.TrimPrefix(r.URL.Path, "/api/v1")
		p.mu.Lock()
		p.requests = append(p.requests, request)
		hook := p.hook
		p.mu.Unlock()
		if hook != nil {
			hook(request)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// seen lists the requests so far that match a pattern. Each reads like "GET /notifications".
func (p *watchedProxy) seen(pattern string) []string {
	matches := regexp.MustCompile(pattern).MatchString
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.requests), func(request string) bool { return !matches(request) })
}

// hold keeps the nth next request that matches a pattern from the server, until release is called. await waits for it to come.
func (p *watchedProxy) hold(t *testing.T, nth int32, pattern string) (await, release func()) {
	matches := regexp.MustCompile(pattern).MatchString
	held, release := context.WithCancel(t.Context())
	var count atomic.Int32
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hook = func(request string) {
		if matches(request) && count.Add(1) == nth {
			<-held.Done()
		}
	}
	return func() {
		t.Helper()
		rig.Eventually(t, "a request like "+pattern, func() bool { return count.Load() >= nth })
	}, release
}
