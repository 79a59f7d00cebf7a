package gitlab_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/gitlab"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// issueTitles names the issues of Repo.OpenMany, from one number to another.
func issueTitles(from, to int) (all []string) {
	for i := from; i <= to; i++ {
		all = append(all, fmt.Sprint("Issue ", i))
	}
	return all
}

func wantListed(t *testing.T, listed []forge.Notification, want []string) {
	t.Helper()
	got := titles(listed)
	if missing := slices.DeleteFunc(want, func(title string) bool { _, has := slices.BinarySearch(got, title); return has }); len(missing) > 0 {
		t.Errorf("%d are not listed, such as %q", len(missing), missing[0])
	}
}

func TestQuietPollIsOneConditionalRequest(t *testing.T) {
	s := newScene(t)
	s.repo.OpenMany("alice", "bob", 250, time.Minute)
	s.pollAll()
	s.wait(time.Minute)
	want := forge.Listing{Cursor: s.cursor, Now: s.now()}
	s.wantRequests(1, func() { wantEqual(t, s.poll(), nil, want) })

	s.repo.OpenIssue("alice", "News", "For @bob")
	s.wantRequests(1, func() { wantListed(t, s.poll().Notifications, []string{"News"}) })
}

func TestImportGoesInSlices(t *testing.T) {
	s := newScene(t)
	s.repo.OpenMany("alice", "bob", 5000, time.Minute)
	all, polls := s.pollAll()
	wantListed(t, all, issueTitles(1, 5000))
	if requests := s.bob.Calls(""); polls != 10 || requests != 50 || len(all) != 5000 || len(s.cursor) > 16<<10 {
		t.Errorf("%d polls and %d requests listed %d, and left a cursor of %d bytes", polls, requests, len(all), len(s.cursor))
	}
	s.wantRequests(1, func() { wantTitles(t, s.poll().Notifications) })
}

func TestImportSkipsNothingWhileTheListShifts(t *testing.T) {
	for name, c := range map[string]struct {
		before     string
		done, more int
	}{
		"one is done within a poll":   {before: "&page=2", done: 1},
		"one is done between polls":   {before: "&page=6", done: 1},
		"pages of them are done":      {before: "&page=4", done: 250},
		"the last page is left empty": {before: "&page=7", done: 60},
		"some arrive":                 {before: "&page=3", more: 130},
		"some arrive, more are done":  {before: "&page=3", done: 40, more: 10},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.repo.OpenMany("alice", "bob", 650, time.Minute)
			want := issueTitles(1, 650-c.done)
			for i := range c.more {
				want = append(want, fmt.Sprint("New ", i))
			}
			s.bob.Before(c.before, func() {
				s.bob.Read(issueTitles(651-c.done, 650)...)
				for _, title := range want[650-c.done:] {
					s.repo.OpenIssue("alice", title, "For @bob")
				}
			})
			imported, _ := s.pollAll()
			next, _ := s.pollAll()
			wantListed(t, imported, issueTitles(1, 650-c.done))
			wantListed(t, append(imported, next...), want)
		})
	}
}

func TestPollAfterAGapStopsAtWhatItKnows(t *testing.T) {
	s := newScene(t)
	s.project("old").OpenMany("alice", "bob", 400, time.Minute)
	s.pollAll()
	s.wait(7 * 24 * time.Hour)
	s.repo.OpenMany("alice", "bob", 150, time.Minute)
	s.wantRequests(2, func() {
		news := slices.DeleteFunc(s.poll().Notifications, func(n forge.Notification) bool { return n.Repo.ID != s.repo.ID })
		wantListed(t, news, issueTitles(1, 150))
	})
}

func TestFailedPollCanBeMadeAgain(t *testing.T) {
	s := newScene(t)
	s.repo.OpenMany("alice", "bob", 650, time.Minute)
	first := s.poll()
	s.bob.Fail("&page=7", forgetest.RateLimit)
	if _, err := s.inbox().Poll(t.Context(), s.cursor); rest.Wait(err) != forgetest.RateLimitLasts {
		t.Errorf("got %v, want a rate limit", err)
	}
	s.Mend()
	others, _ := s.pollAll()
	wantListed(t, append(first.Notifications, others...), issueTitles(1, 650))
}

func TestPollGoesPastPagesThatGitLabHasEmptied(t *testing.T) {
	s := newScene(t)
	s.repo.OpenIssue("alice", "Kept", "For @bob")
	s.wait(time.Hour)
	lost := s.project("lost")
	lost.OpenMany("alice", "bob", 200, time.Second)
	lost.Revoke("bob")
	wantTitles(t, s.poll().Notifications, "Kept")
}

func TestSpansShowWhatWasDoneOnGitLab(t *testing.T) {
	s := newScene(t)
	s.repo.OpenMany("alice", "bob", 350, time.Minute)
	imported, _ := s.pollAll()
	done := []string{"Issue 1", "Issue 148", "Issue 249", "Issue 350"} // The middle two then lie between full pages.
	s.bob.Read(done...)

	var found []forge.Notification
	note := func(listing forge.Listing) {
		listed := titles(listing.Notifications)
		for _, n := range imported {
			if covers(listing.Spans, n.UpdatedAt) && !slices.Contains(listed, n.Thread.Title) {
				found = append(found, n)
			}
		}
	}
	note(s.poll())
	wantTitles(t, found, "Issue 350")
	for range 6 * longestRound {
		note(s.keep(s.inbox().Explore(t.Context(), s.cursor)))
	}
	wantTitles(t, found, done...)
}

func TestEmptyListCoversAllTime(t *testing.T) {
	s := newScene(t)
	s.repo.OpenIssue("alice", "Slow", "For @bob")
	s.only()
	s.bob.Read("Slow")
	listing := s.poll()
	wantTitles(t, listing.Notifications)
	wantEqual(t, listing.Spans, nil, []forge.Span{{}})
}

func TestUnreadableCursorStartsOver(t *testing.T) {
	s := newScene(t)
	s.repo.OpenIssue("alice", "Slow", "For @bob")
	s.cursor = `{"listed_id": "`
	wantTitles(t, s.poll().Notifications, "Slow")
}

func TestListThatNeverEnds(t *testing.T) {
	s := newScene(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Next-Page", "2")
		if _, err := io.WriteString(w, "[]"); err != nil {
			t.Error(err)
		}
	}))
	defer server.Close()
	s.URL = server.URL
	if _, polls := s.pollAll(); polls != 200 {
		t.Errorf("it ended after %d polls", polls)
	}
	_, err := gitlab.NewInbox(server.URL, "sample-token", bob).Mark(t.Context(), forge.Notification{ID: "1", Repo: forge.Repo{ID: 1}, Thread: forge.Thread{Kind: model.Issue, Number: 1}}, model.MarkedRead)
	wantFault(t, err, rest.Garbled)
}
