package github_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"testing"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/github"
	"belfry/app/model"
)

type listed struct {
	ID        string     `json:"id"`
	Unread    bool       `json:"unread"`
	UpdatedAt model.Time `json:"updated_at"`
	// notifiedAt is what the list is sorted and filtered by.
	notifiedAt model.Time
}

// list is GitHub's list of notifications, and what a caller of the Inbox has learnt from it.
type list struct {
	t       *testing.T
	now     model.Time
	entries []*listed
	// etag, if set, gives the ETag of a page.
	etag func(page []*listed) string
	// omitsUnmodified has the list take If-Modified-Since for a filter too.
	omitsUnmodified bool
	afterAnswer     func()
	statuses        []int

	inbox  forge.Inbox
	cursor forge.Cursor
	known  map[string]forge.Notification
}

func etagOfContent(page []*listed) string {
	text, _ := json.Marshal(page)
	return fmt.Sprintf(`W/"%x"`, crc32.ChecksumIEEE(text))
}

func newList(t *testing.T) *list {
	l := &list{t: t, now: noon, etag: etagOfContent, afterAnswer: func() {}, known: map[string]forge.Notification{}}
	running := httptest.NewServer(l)
	t.Cleanup(running.Close)
	l.inbox = github.NewInbox(running.URL, token, forge.Person{})
	return l
}

// add adds unread notifications, so many to a second, and then lets a minute pass.
func (l *list) add(count, perSecond int) {
	for i := range count {
		if i%perSecond == 0 {
			l.now = l.now.Add(time.Second)
		}
		l.entries = append(l.entries, &listed{ID: strconv.Itoa(len(l.entries) + 1), Unread: true, UpdatedAt: l.now, notifiedAt: l.now})
	}
	l.now = l.now.Add(time.Minute)
}

// ServeHTTP answers 304 if either of the two conditions holds, which is the worse case.
func (l *list) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	before, _ := time.Parse(time.RFC3339, r.FormValue("before"))
	wantsAll := r.FormValue("all") == "true"
	since, _ := http.ParseTime(r.Header.Get("If-Modified-Since"))
	found := slices.DeleteFunc(slices.Clone(l.entries), func(n *listed) bool {
		return !n.Unread && !wantsAll || !before.IsZero() && n.notifiedAt >= model.At(before) ||
			l.omitsUnmodified && n.notifiedAt.UTC().Before(since)
	})
	slices.Reverse(found)
	number, _ := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	page := found[min(len(found), (number-1)*50):min(len(found), number*50)]

	header := w.Header()
	header.Set("Date", l.now.UTC().Format(http.TimeFormat))
	header.Set("X-Poll-Interval", "90")
	if len(found) > number*50 {
		header.Set("Link", `<https://x.example/notifications?page=2>; rel="next"`)
	}
	if len(found) > 0 {
		header.Set("Last-Modified", found[0].notifiedAt.UTC().Format(http.TimeFormat))
	}
	if l.etag != nil {
		header.Set("ETag", l.etag(page))
	}
	status := http.StatusOK
	for asked, given := range map[string]string{"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"} {
		if version := r.Header.Get(asked); version != "" && version == header.Get(given) {
			status = http.StatusNotModified
		}
	}
	body, _ := json.Marshal(page)
	l.statuses = append(l.statuses, status)
	l.afterAnswer()
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// learn takes a listing at its word, and fails if a span claims more than is true.
func (l *list) learn(listing forge.Listing, err error) forge.Listing {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
	l.cursor = cmp.Or(listing.Cursor, l.cursor)
	isListed := map[string]bool{}
	for _, n := range listing.Notifications {
		l.known[n.ID], isListed[n.ID] = n, true
	}
	for _, entry := range l.entries {
		n, isKnown := l.known[entry.ID]
		for _, span := range listing.Spans {
			if !isKnown || isListed[n.ID] || n.UpdatedAt <= span.After || span.Before != 0 && n.UpdatedAt >= span.Before {
				continue
			}
			if entry.Unread || span.HasRead {
				l.t.Fatalf("%+v is missing from the span %+v", entry, span)
			}
			n.IsUnread = false
			l.known[n.ID] = n
		}
	}
	return listing
}

// poll polls until there is no more, and gives the statuses of the answers.
func (l *list) poll() []int {
	l.t.Helper()
	l.statuses = nil
	for hasMore := true; hasMore; {
		asked := len(l.statuses)
		listing := l.learn(l.inbox.Poll(l.t.Context(), l.cursor))
		if hasMore = listing.HasMore; len(l.statuses)-asked > 4 || listing.Interval != 90*time.Second || listing.Now != l.now {
			l.t.Fatalf("after %d requests, got the interval %v and the time %v", len(l.statuses)-asked, listing.Interval, listing.Now)
		}
	}
	l.now = l.now.Add(time.Minute)
	return l.statuses
}

// explore takes so many turns, and counts their requests.
func (l *list) explore(turns int) int {
	l.t.Helper()
	l.statuses = nil
	for range turns {
		l.learn(l.inbox.Explore(l.t.Context(), l.cursor))
	}
	return len(l.statuses)
}

func (l *list) wantKnown() {
	l.t.Helper()
	for _, entry := range l.entries {
		if n := l.known[entry.ID]; n.IsUnread != entry.Unread {
			l.t.Fatalf("GitHub has %+v, and Belfry %+v", entry, n)
		}
	}
}
