package apptest

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"testing"
)

// AccountPage is where a person's account settings are.
const AccountPage = "/settings/account"

// TryForm posts names and values in turn, and accepts any answer.
func (c Client) TryForm(path string, fields ...string) Response {
	c.App.T.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return c.Try(http.MethodPost, path, form)
}

// PollAddress opens a page and returns the address that it polls.
func (c Client) PollAddress(path string) string {
	c.App.T.Helper()
	return Attribute(c.App.T, c.Get(path).Body, "data-live")
}

// Find is the first group of pattern in the body.
func (r Response) Find(pattern string) string {
	r.t.Helper()
	return Find(r.t, r.Body, pattern)
}

// Attribute is the first value of an attribute in some HTML.
func Attribute(t testing.TB, markup, name string) string {
	t.Helper()
	return html.UnescapeString(Find(t, markup, name+`="([^"]+)"`))
}

// Find is the first group of a pattern that must match the text.
func Find(t testing.TB, text, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no %s in %s", pattern, text)
	}
	return match[1]
}
