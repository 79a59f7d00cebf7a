package github_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"belfry/app/forge/rest"
)

func TestImportSkipsNothingWhileTheListShifts(t *testing.T) {
	for _, c := range []struct{ count, perSecond, requests int }{{5000, 1, 103}, {1000, 7, 24}, {1000, 170, 55}, {1000, 1000, 42}} {
		t.Run(fmt.Sprint(c.perSecond, " a second"), func(t *testing.T) {
			l := newList(t)
			l.add(c.count, c.perSecond)
			newest := c.count
			l.afterAnswer = func() {
				newest--
				l.entries[newest].Unread = false
			}
			if requests := len(l.poll()); requests > c.requests {
				t.Errorf("made %d requests", requests)
			}
			for _, entry := range l.entries[:newest] {
				if !l.known[entry.ID].IsUnread {
					t.Fatalf("skipped %+v", entry)
				}
			}
		})
	}
}

func TestQuietPollIsOneFreeRequest(t *testing.T) {
	l := newList(t)
	l.add(120, 120)
	l.poll()
	wantEqual(t, l.poll(), nil, []int{200})
	wantEqual(t, l.poll(), nil, []int{304})

	l.etag = nil
	for _, entry := range l.entries {
		entry.Unread = false
	}
	l.poll()
	for range 20 {
		wantEqual(t, l.poll(), nil, []int{304})
	}
}

func TestPollReadsBackOnlyAsFarAsTheLastOne(t *testing.T) {
	l := newList(t)
	l.add(500, 1)
	l.poll()
	l.add(1, 1)
	wantEqual(t, l.poll(), nil, []int{200})

	l.add(400, 3)
	l.entries[600].Unread = false
	if requests := len(l.poll()); requests != 9 || l.known["601"].ID == "" {
		t.Errorf("made %d requests, and got %+v for one that was read", requests, l.known["601"])
	}
	l.wantKnown()
	wantEqual(t, l.poll(), nil, []int{304})
}

func TestReadOnGitHubIsSeenAtTheNextPoll(t *testing.T) {
	l := newList(t)
	l.add(3, 1)
	l.poll()
	l.poll()
	l.entries[1].Unread = false
	l.poll()
	l.wantKnown()
	wantEqual(t, l.poll(), nil, []int{304})
}

func TestVersionThatHidesAReadIsNotTrustedAgain(t *testing.T) {
	for name, etag := range map[string]func([]*listed) string{
		"no ETag":                    nil,
		"an ETag that ignores reads": func(page []*listed) string { return fmt.Sprintf(`"%d"`, len(page)) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newList(t)
			l.etag = etag
			l.add(2, 1)
			l.poll()
			l.poll()
			l.entries[0].Unread = false
			wantEqual(t, slices.Concat(l.poll(), l.poll(), l.poll(), l.poll(), l.poll()), nil, []int{304, 304, 304, 304, 200})
			l.wantKnown()

			l.entries[1].Unread = false
			l.poll()
			l.wantKnown()
			wantEqual(t, l.poll(), nil, []int{304})
		})
	}
}

func TestEmptyETagHidesNoNews(t *testing.T) {
	for _, etag := range []string{`W/""`, `""`} {
		l := newList(t)
		l.etag = func([]*listed) string { return etag }
		l.add(2, 1)
		l.poll()
		l.poll()
		wantEqual(t, l.poll(), nil, []int{304})
		l.add(1, 1)
		l.poll()
		l.wantKnown()
	}
}

func TestListOfOnlyTheModifiedDoesNotMakeTheRestRead(t *testing.T) {
	l := newList(t)
	l.etag, l.omitsUnmodified = nil, true
	l.add(5, 1)
	l.poll()
	l.poll()
	l.add(1, 1)
	wantEqual(t, l.poll(), nil, []int{200})
	l.wantKnown()
}

func TestExploreFindsOlderReadsAndThenRests(t *testing.T) {
	for name, prepare := range map[string]func(*list){
		"in order":    func(l *list) { l.add(230, 3) },
		"of one date": func(l *list) { l.add(230, 230) },
		"out of order": func(l *list) {
			l.add(230, 1)
			l.entries[20].UpdatedAt = l.now.Add(-time.Minute)
			for _, entry := range l.entries[60:170] {
				entry.UpdatedAt = l.now.Add(-time.Minute)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newList(t)
			prepare(l)
			l.poll()
			l.poll()
			l.wantKnown()
			for _, round := range [][]int{{0, 20, 100}, {1, 101, 179}} {
				for _, i := range round {
					l.entries[i].Unread = false
				}
				wantEqual(t, l.explore(14), nil, 14)
				l.wantKnown()
			}

			for _, entry := range l.entries[:180] {
				entry.Unread = false
			}
			l.explore(14)
			l.wantKnown()
			wantEqual(t, l.explore(1), nil, 0)

			// News pushes an unread one off the newest page.
			l.add(1, 1)
			l.poll()
			l.entries[180].Unread = false
			l.explore(1)
			l.wantKnown()
		})
	}
}

func TestExploreHasNothingToDoInASmallInbox(t *testing.T) {
	l := newList(t)
	l.add(50, 1)
	l.poll()
	l.poll()
	wantEqual(t, l.explore(1), nil, 0)
}

func TestPollFailsAsGitHubDoes(t *testing.T) {
	for answer, want := range map[string]rest.Fault{
		"401 {}": rest.BadToken, "403 {}": rest.Forbidden, "Retry-After: 90\n403 {}": rest.RateLimited, "<html>": rest.Garbled,
	} {
		_, err := serve(t, answers{"/notifications": answer}).inbox().Poll(t.Context(), "")
		wantFault(t, err, want)
	}
}
