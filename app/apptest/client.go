package apptest

import (
	"bytes"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
)

// JSON is a request's body.
type JSON map[string]any

// Client calls Belfry over HTTP as one person. It follows no redirect.
type Client struct {
	App    *App
	header http.Header
	jar    http.CookieJar
	repo   string
}

// Stranger is a browser that is not signed in.
func (a *App) Stranger() Client {
	jar, err := cookiejar.New(nil)
	a.Must(err)
	return Client{App: a, header: http.Header{}, jar: jar, repo: "acme/api"}
}

// Admin calls the API as root.
func (a *App) Admin() Client { return a.Stranger().With("Authorization", "Bearer "+a.seed.adminToken) }

// As calls the API as someone.
func (a *App) As(login string) Client { return a.Admin().With("Sudo", login) }

// SignIn is a browser in which someone has signed in.
func (a *App) SignIn(login string) Client {
	a.T.Helper()
	browser := a.Stranger()
	browser.Try(http.MethodPost, "/login", url.Values{"login": {login}, "password": {Password}}).Want(http.StatusSeeOther)
	return browser
}

// With is the client with one more header.
func (c Client) With(name, value string) Client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

// WithHeaders is the client with several more headers.
func (c Client) WithHeaders(header http.Header) Client {
	for name := range header {
		c = c.With(name, header.Get(name))
	}
	return c
}

// Try makes a request and accepts any answer. The target is a path or one of
// Belfry's addresses. Bytes and text go as they are, url.Values as a form, and anything else as JSON.
func (c Client) Try(method, target string, body any) Response {
	c.App.T.Helper()
	var content []byte
	contentType := "application/json"
	switch body := body.(type) {
	case nil:
	case []byte:
		content = body
	case string:
		content = []byte(body)
	case url.Values:
		content, contentType = []byte(body.Encode()), "application/x-www-form-urlencoded"
	default:
		var err error
		content, err = json.Marshal(body)
		c.App.Must(err)
	}
	path := strings.TrimPrefix(strings.TrimPrefix(target, c.App.Config.BaseURL), c.App.URL)
	request, err := http.NewRequest(method, c.App.URL+path, bytes.NewReader(content))
	c.App.Must(err)
	request.Header = c.header.Clone()
	if request.Header.Get("Content-Type") == "" && body != nil {
		request.Header.Set("Content-Type", contentType)
	}
	client := http.Client{
		Transport: &c.App.transport, Jar: c.jar, Timeout: patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	answer, err := client.Do(request)
	c.App.Must(err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	c.App.Must(err)
	return Response{t: c.App.T, request: method + " " + path, Status: answer.StatusCode, Header: answer.Header, Body: string(text)}
}

// Do is Try for a request that must succeed or redirect.
func (c Client) Do(method, target string, body any) Response {
	c.App.T.Helper()
	r := c.Try(method, target, body)
	if r.Status >= http.StatusBadRequest {
		r.fail("a success")
	}
	return r
}

// Get must succeed.
func (c Client) Get(target string) Response {
	c.App.T.Helper()
	return c.Do(http.MethodGet, target, nil)
}

// Post must succeed.
func (c Client) Post(target string, body any) Response {
	c.App.T.Helper()
	return c.Do(http.MethodPost, target, body)
}

// Put must succeed.
func (c Client) Put(target string, body any) Response {
	c.App.T.Helper()
	return c.Do(http.MethodPut, target, body)
}

// Patch must succeed.
func (c Client) Patch(target string, body any) Response {
	c.App.T.Helper()
	return c.Do(http.MethodPatch, target, body)
}

// Delete must succeed.
func (c Client) Delete(target string) Response {
	c.App.T.Helper()
	return c.Do(http.MethodDelete, target, nil)
}

// Response is Belfry's answer.
type Response struct {
	t       testing.TB
	request string
	Status  int
	Header  http.Header
	Body    string
}

func (r Response) fail(want any) {
	r.t.Helper()
	r.t.Fatalf("%s: want %v, got %d %.3000s", r.request, want, r.Status, r.Body)
}

// Says tells whether the body holds a text, escaped for HTML or not.
func (r Response) Says(text string) bool {
	return strings.Contains(r.Body, text) || strings.Contains(html.UnescapeString(r.Body), text)
}

// Want checks the status, and that the body says each of the texts.
func (r Response) Want(status int, texts ...string) Response {
	r.t.Helper()
	if r.Status != status {
		r.fail(status)
	}
	for _, text := range texts {
		if !r.Says(text) {
			r.fail("the text " + text)
		}
	}
	return r
}

// WantNot checks that the body says none of the texts.
func (r Response) WantNot(texts ...string) Response {
	r.t.Helper()
	for _, text := range texts {
		if r.Says(text) {
			r.fail("no " + text)
		}
	}
	return r
}

// Into decodes a JSON body.
func (r Response) Into(value any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Body), value); err != nil {
		r.fail(err)
	}
}

// ID is the id of what was created.
func (r Response) ID() int64 {
	r.t.Helper()
	var created struct{ ID int64 }
	if r.Into(&created); created.ID == 0 {
		r.fail("an id")
	}
	return created.ID
}

// Location is where a redirect leads.
func (r Response) Location() string { return r.Header.Get("Location") }
