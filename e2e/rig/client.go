package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"
)

// JSON is a request body written in place.
type JSON map[string]any

// Client calls a JSON API, Belfry's or Gitea's. Both take a bearer token and a Sudo header.
type Client struct {
	T      testing.TB
	URL    string
	Header http.Header
}

// Many idle connections, so that a benchmark's clients do not measure dialing.
var httpClient = &http.Client{Timeout: Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// NewClient returns a client for the API at url.
func NewClient(t testing.TB, url, token string) Client {
	return Client{T: t, URL: url, Header: http.Header{"Authorization": {"Bearer " + token}}}
}

// With returns a client that also sends this header.
func (c Client) With(name, value string) Client {
	c.Header = c.Header.Clone()
	c.Header.Set(name, value)
	return c
}

// As returns a client that acts as another person.
func (c Client) As(login string) Client { return c.With("Sudo", login) }

// Reply is an answer, read whole.
type Reply struct {
	t      testing.TB
	Status int
	Header http.Header
	Body   []byte
}

// Into decodes the body.
func (r Reply) Into(v any) {
	r.t.Helper()
	if err := json.Unmarshal(r.Body, v); err != nil {
		r.t.Fatalf("%v in %s", err, r.Body)
	}
}

// Created is what both APIs answer for a new thing. Only threads have a number.
type Created struct {
	ID     int64 `json:"id"`
	Number int   `json:"number"`
}

// Created decodes the id and number.
func (r Reply) Created() Created {
	r.t.Helper()
	var c Created
	r.Into(&c)
	return c
}

// Try makes a request and returns any answer. It never fails the test, so any goroutine may call it.
func (c Client) Try(method, path string, body any) (Reply, error) {
	var encoded []byte
	if body != nil {
		var err error
		if encoded, err = json.Marshal(body); err != nil {
			return Reply{}, err
		}
	}
	req, err := http.NewRequest(method, c.URL+path, bytes.NewReader(encoded))
	if err != nil {
		return Reply{}, err
	}
	req.Header = c.Header.Clone()
	req.Header.Set("Content-Type", "application/json")
	res, err := httpClient.Do(req)
	if err != nil {
		return Reply{}, err
	}
	defer res.Body.Close()
	answer, err := io.ReadAll(res.Body)
	return Reply{t: c.T, Status: res.StatusCode, Header: res.Header, Body: answer}, err
}

// Do makes a request and fails the test unless the answer is 2xx.
func (c Client) Do(method, path string, body any) Reply {
	c.T.Helper()
	reply, err := c.Try(method, path, body)
	if err == nil && reply.Status/100 != 2 {
		err = fmt.Errorf("%s %s: %d %s", method, path, reply.Status, reply.Body)
	}
	Must(c.T, err)
	return reply
}

// Get is Do with GET.
func (c Client) Get(path string) Reply { c.T.Helper(); return c.Do(http.MethodGet, path, nil) }

// Post is Do with POST.
func (c Client) Post(path string, body any) Reply {
	c.T.Helper()
	return c.Do(http.MethodPost, path, body)
}

// Put is Do with PUT.
func (c Client) Put(path string, body any) Reply {
	c.T.Helper()
	return c.Do(http.MethodPut, path, body)
}

// Patch is Do with PATCH.
func (c Client) Patch(path string, body any) Reply {
	c.T.Helper()
	return c.Do(http.MethodPatch, path, body)
}

// Delete is Do with DELETE.
func (c Client) Delete(path string) Reply { c.T.Helper(); return c.Do(http.MethodDelete, path, nil) }
