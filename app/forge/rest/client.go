// Package rest calls the JSON API of one forge. Whatever the forge answers,
// requests go only to the address that the client was made for.
package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

const (
	timeout      = 30 * time.Second
	maxAnswer    = 32 << 20
	maxRedirects = 5
)

// HTTP follows a redirect only within the scheme, host and port of the first
// request. Go's own rule would hand a token to other ports and to subdomains.
var HTTP = &http.Client{
	Timeout: timeout,
	CheckRedirect: func(next *http.Request, via []*http.Request) error {
		first := via[0].URL
		switch {
		case next.URL.Scheme != first.Scheme || !strings.EqualFold(next.URL.Host, first.Host):
			return redirectError("it redirects to " + next.URL.Scheme + "://" + next.URL.Host + ", which is not the connection's address")
		case next.Method != via[0].Method:
			return redirectError("it redirects in a way that drops the request")
		case len(via) > maxRedirects:
			return redirectError("it redirects in a circle")
		}
		return nil
	},
}

// redirectError says in plain words why a redirect was not followed.
type redirectError string

func (e redirectError) Error() string { return string(e) }

// Client is a forge's API with a token for it.
type Client struct {
	Base  string // without a final slash: https://git.example/api/v1
	Token string
	// Renew, if set, gives the token for each request in place of Token. It is for tokens that soon expire.
	Renew func(context.Context) (string, error)
	// unless makes its requests conditional; see Client.Unless.
	unless Version
	// sendsOnce keeps a request from being repeated; see Client.Write.
	sendsOnce bool
	// remembers lets its answers be kept; see Client.Remembering.
	remembers bool
}

// Version identifies one answer of a forge, by whichever of the two headers that had.
type Version struct {
	ETag         string `json:"etag,omitzero"`
	LastModified string `json:"last_modified,omitzero"`
}

// VersionOf is the version of an answer.
func VersionOf(header http.Header) Version {
	return Version{ETag: header.Get("ETag"), LastModified: header.Get("Last-Modified")}
}

// Unless gives a client whose requests are conditional. If the answer is still
// that version, Do gives its headers and an error with the fault Unchanged.
func (c Client) Unless(version Version) Client {
	c.unless = version
	return c
}

// Path fills the verbs of format, escaping each string as one segment.
func Path(format string, args ...any) string {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = url.PathEscape(text)
		}
	}
	return fmt.Sprintf(format, args...)
}

// Get reads one object.
func Get[T any](ctx context.Context, c Client, path string) (T, error) {
	var answer T
	_, err := c.Do(ctx, http.MethodGet, path, nil, &answer)
	return answer, err
}

// Write is Do for a POST that must not happen twice. It is sent at most once, and IsInDoubt tells what a failure means.
func (c Client) Write(ctx context.Context, path string, body, answer any) (http.Header, error) {
	var hasConnected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { hasConnected.Store(true) }})
	c.sendsOnce = true
	header, err := c.Do(ctx, http.MethodPost, path, body, answer)
	if e, ok := errors.AsType[*Error](err); ok {
		e.IsInDoubt = hasConnected.Load() && (e.Status == 0 || e.Fault == Broken)
	}
	return header, err
}

// Do makes one request, within the context's Budget. Body and answer may be nil. Any failure of the forge is an *Error.
func (c Client) Do(ctx context.Context, method, path string, body, answer any) (http.Header, error) {
	if budget := budgetOf(ctx); budget.Answers != nil && method == http.MethodGet && answer != nil && c.unless == (Version{}) {
		return c.getUnlessKept(ctx, budget, path, answer)
	}
	return c.request(ctx, method, path, body, answer)
}

func (c Client) request(ctx context.Context, method, path string, body, answer any) (http.Header, error) {
	call, _, _ := strings.Cut(method+" "+path, "?")
	budget := budgetOf(ctx)
	if err := budget.allow(call); err != nil {
		return nil, err
	}
	if budget.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, budget.Timeout)
		defer cancel()
	}
	if c.Renew != nil {
		token, err := c.Renew(WithBudget(ctx, nil)) // Its requests have a rate limit of their own.
		if err != nil {
			return nil, err
		}
		c.Token = token
	}
	res, err := c.send(ctx, method, path, body)
	if err != nil {
		return nil, unreachable(call, err)
	}
	defer res.Body.Close()
	budget.note(res.Header)
	if res.StatusCode == http.StatusNotModified {
		return res.Header, &Error{Fault: Unchanged, Call: call, Detail: "304"}
	}
	if res.StatusCode/100 != 2 {
		return nil, c.refusal(call, res)
	}
	if answer != nil {
		if err := decode(io.LimitReader(res.Body, maxAnswer), answer); err != nil {
			return nil, &Error{Fault: Garbled, Call: call, Detail: "it is incomplete, or not the JSON that was expected", Cause: err}
		}
	}
	return res.Header, nil
}

func (c Client) send(ctx context.Context, method, path string, body any) (*http.Response, error) {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, c.Base+path, &content)
	if err != nil {
		return nil, err
	}
	if c.sendsOnce {
		// With a way to read the body again, Go repeats even a POST: after a 307, and when an HTTP/2 server resets the stream.
		req.GetBody = nil
	}
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	req.Header.Set("Accept", "application/json")
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "Belfry")
	if c.unless.ETag != "" {
		req.Header.Set("If-None-Match", c.unless.ETag)
	}
	if c.unless.LastModified != "" {
		req.Header.Set("If-Modified-Since", c.unless.LastModified)
	}
	return HTTP.Do(req)
}

// Date is the time by the forge's own clock, or zero if the answer has none.
func Date(header http.Header) time.Time {
	date, _ := http.ParseTime(header.Get("Date"))
	return date
}
