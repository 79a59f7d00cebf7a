package github_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/github"
	"belfry/app/forge/rest"
)

// answers holds a body for each request, which is known by a part of its address or of its own
// body. The longest key that fits counts. A body may begin with lines of headers, and then with a status.
type answers map[string]string

// server is an Enterprise Server that answers 404 to what it has no answer for.
type server struct {
	*github.API
	url      string
	mu       sync.Mutex
	requests []string
}

const token = "sample-token"

var headerLine = regexp.MustCompile(`^([\w-]+): (.*)\n`)

func serve(t *testing.T, all answers) *server {
	s := &server{}
	running := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, best := r.Method+" "+r.URL.RequestURI()+" "+string(body), ""
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, request)
		for part := range all {
			if strings.Contains(request, part) && len(part) > len(best) {
				best = part
			}
		}
		answer, ok := all[best]
		if !ok {
			answer = "404 {}"
		}
		for line := headerLine.FindStringSubmatch(answer); line != nil; line = headerLine.FindStringSubmatch(answer) {
			w.Header().Set(line[1], line[2])
			answer = answer[len(line[0]):]
		}
		var status int
		if _, err := fmt.Sscanf(answer, "%d ", &status); err == nil {
			w.WriteHeader(status)
			answer = answer[4:]
		}
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(running.Close)
	s.API, s.url = github.NewAPI(running.URL, token), running.URL
	return s
}

func (s *server) inbox() forge.Inbox { return github.NewInbox(s.url, token, forge.Person{}) }

func (s *server) wantAsked(t *testing.T, part string, times int) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	got := 0
	for _, request := range s.requests {
		if strings.Contains(request, part) {
			got++
		}
	}
	if got != times {
		t.Errorf("want %d requests with %q, got %q", times, part, s.requests)
	}
}

// field is one member of a payload's object.
func field(t *testing.T, payload, name string) string {
	t.Helper()
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(payload), &fields); err != nil {
		t.Fatal(err)
	}
	return string(fields[name])
}

func wantChanges(t *testing.T, got []forge.Change, err error, want ...forge.Change) {
	t.Helper()
	if err != nil || len(got)+len(want) > 0 && !reflect.DeepEqual(forgetest.WithoutBodies(got...), want) {
		gotJSON, _ := json.Marshal(got)
		wantJSON, _ := json.Marshal(want)
		t.Errorf("%v\n got %s\nwant %s", err, gotJSON, wantJSON)
	}
}

// wantStory compares each change as a few words: its action, and whichever it has of actor, verdict, note, people and cause.
func wantStory(t *testing.T, got []forge.Change, err error, want ...string) {
	t.Helper()
	var told []string
	for _, c := range got {
		words := fmt.Sprint(c.Action, " ", c.Actor.Login, " ", c.Verdict, " ", c.Cause, " ", strings.Join(c.Note.Mentions, " "))
		for _, p := range c.People {
			words += " " + p.Login
		}
		told = append(told, strings.Join(strings.Fields(words), " "))
	}
	if err != nil || !reflect.DeepEqual(told, want) {
		t.Fatalf("%v\n got %q\nwant %q", err, told, want)
	}
}

func wantFault(t *testing.T, err error, want rest.Fault) {
	t.Helper()
	if !rest.Is(err, want) || strings.Contains(err.Error(), token) {
		t.Errorf("got %v, want the fault %d without the token", err, want)
	}
}
