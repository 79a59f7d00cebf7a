//go:build e2e

package openapi

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"belfry/app/forge/rest"
)

// exchange is a request to the stand-in, and its answer.
type exchange struct {
	method        string
	url           *url.URL
	body          []byte
	isConditional bool
	status        int
	answer        []byte
}

// path is as the description writes it.
func (e exchange) path() string { return strings.TrimPrefix(e.url.EscapedPath(), "/api/v3") }

type recorder struct {
	mu        sync.Mutex
	exchanges []exchange
}

// record runs a story as a subtest, and gives all that Belfry asked of a forge during it.
func record(t *testing.T, name string, story func(*testing.T)) []exchange {
	r, usual := &recorder{}, rest.HTTP.Transport
	rest.HTTP.Transport = r
	defer func() { rest.HTTP.Transport = usual }()
	t.Run(name, story)
	return r.exchanges
}

func (r *recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	e := exchange{method: req.Method, url: req.URL, isConditional: req.Header.Get("If-None-Match") != ""}
	if req.ContentLength > 0 {
		body, err := io.ReadAll(req.Body)
		if err := errors.Join(err, req.Body.Close()); err != nil {
			return nil, err
		}
		req = req.Clone(req.Context())
		e.body, req.Body = body, io.NopCloser(bytes.NewReader(body))
	}
	res, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	e.answer, err = io.ReadAll(res.Body)
	if err := errors.Join(err, res.Body.Close()); err != nil {
		return nil, err
	}
	e.status, res.Body = res.StatusCode, io.NopCloser(bytes.NewReader(e.answer))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.exchanges = append(r.exchanges, e)
	return res, nil
}
