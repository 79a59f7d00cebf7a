package gitlab_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"belfry/app/forge"
	"belfry/app/forge/gitlab"
)

// answers holds a GitLab's JSON by the path after /api/v4, or "/api/graphql". It answers 404 to anything else.
type answers map[string]string

func (a answers) serve(t *testing.T) (client *gitlab.API, requests *atomic.Int64) {
	url, requests := a.listen(t)
	return gitlab.NewAPI(url, "sample-token"), requests
}

// inbox is bob's.
func (a answers) inbox(t *testing.T) forge.Inbox {
	url, _ := a.listen(t)
	return gitlab.NewInbox(url, "sample-token", bob)
}

func (a answers) listen(t *testing.T) (url string, requests *atomic.Int64) {
	requests = new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		answer, isKnown := a[strings.TrimPrefix(r.URL.Path, "/api/v4")]
		if !isKnown {
			w.WriteHeader(http.StatusNotFound)
		}
		if _, err := io.WriteString(w, answer); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func (a answers) client(t *testing.T) *gitlab.API {
	client, _ := a.serve(t)
	return client
}

// at is an hour of the day of the samples, as JSON.
func at(hour int) string { return fmt.Sprintf(`"2026-03-02T%02d:00:00.000Z"`, hour) }

func systemNote(id, hour int, login, body string) string {
	return fmt.Sprintf(`{"id": %d, "system": true, "created_at": %s, "author": {"username": %q}, "body": %q}`, id, at(hour), login, body)
}

func list(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

// brief says what a change is, and to which thread of which repository.
func brief(c forge.Change) string {
	words := []string{string(c.Action), c.Repo.FullName, c.Thread.Ref, cmp.Or(c.Note.SHA, c.Push.Before)}
	return strings.Join(strings.Fields(strings.Join(append(words, forge.Map(c.People, func(p forge.Person) string { return p.Login })...), " ")), " ")
}

func wantBriefs(t *testing.T, changes []forge.Change, err error, want ...string) {
	t.Helper()
	if got := forge.Map(changes, brief); err != nil || strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Fatalf("got %q, %v\nwant %q", got, err, want)
	}
}

func wantChanges(t *testing.T, got []forge.Change, err error, want ...forge.Change) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}
