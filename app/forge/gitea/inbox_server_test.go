package gitea_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/gitea"
	"belfry/app/model"
)

const inboxRepo = `{"id": 10, "owner": {"id": 4, "login": "acme", "visibility": "public"}, "full_name": "acme/api", "private": true,
	"internal": false, "html_url": "https://git.example/acme/api", "default_branch": "main"}`

func notificationJSON(id int, repo, subject string, isUnread bool, at model.Time) string {
	return fmt.Sprintf(`{"id": %d, "repository": %s, "subject": %s, "unread": %t, "pinned": false, "updated_at": %q}`, id, repo, subject, isUnread, at)
}

func subjectJSON(kind, title, page, state string) string {
	return fmt.Sprintf(`{"title": %q, "html_url": "https://git.example/%s", "latest_comment_url": "", "type": %q, "state": %q}`, title, page, kind, state)
}

type listEntry struct {
	id                 int
	at                 model.Time
	isUnread, isHidden bool
}

// inboxList serves GET /notifications as Gitea 1.25.5 does, and follows what a caller learns from it.
type inboxList struct {
	t     *testing.T
	inbox forge.Inbox

	mu       sync.Mutex
	now      model.Time
	entries  map[int]listEntry
	maxItems int
	// shuffle, if set, orders the entries of one second anew for each page of the whole list.
	shuffle *rand.Rand
	// afterRequest changes the list between two pages.
	afterRequest func()
	requests     int

	cursor forge.Cursor
	unread map[string]model.Time
	hidden map[string]bool
}

func newInboxList(t *testing.T) *inboxList {
	l := &inboxList{t: t, now: hour(9), entries: map[int]listEntry{}, maxItems: 50, unread: map[string]model.Time{}, hidden: map[string]bool{}}
	server := httptest.NewServer(l)
	t.Cleanup(server.Close)
	l.inbox = gitea.NewInbox(server.URL, "a sample token", forge.Person{})
	return l
}

func (l *inboxList) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.requests++
	before, _ := time.Parse(time.RFC3339, r.FormValue("before"))
	isAll := r.FormValue("all") == "true"
	found := slices.DeleteFunc(slices.Collect(maps.Values(l.entries)), func(e listEntry) bool {
		return !isAll && !e.isUnread || !before.IsZero() && e.at > model.At(before)
	})
	slices.SortFunc(found, func(a, b listEntry) int { return a.id - b.id })
	if isAll && l.shuffle != nil {
		l.shuffle.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
	}
	slices.SortStableFunc(found, func(a, b listEntry) int { return cmp.Compare(b.at, a.at) })
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	page, _ := strconv.Atoi(r.FormValue("page"))
	limit = min(limit, l.maxItems)
	w.Header().Set("Date", l.now.UTC().Format(http.TimeFormat))
	w.Header().Set("X-Total-Count", strconv.Itoa(len(found)))
	items := forge.Map(found[min((page-1)*limit, len(found)):min(page*limit, len(found))], func(e listEntry) string {
		repo := inboxRepo
		if e.isHidden {
			repo = "null"
		}
		return notificationJSON(e.id, repo, subjectJSON("Issue", "Crash", fmt.Sprint("acme/api/issues/", e.id), "open"), e.isUnread, e.at)
	})
	if _, err := fmt.Fprintf(w, "[%s]", strings.Join(items, ",")); err != nil {
		l.t.Error(err)
	}
	if l.afterRequest != nil {
		l.afterRequest()
	}
}

// set changes the entries from first to last, so many in each second.
func (l *inboxList) set(first, last, perSecond int, isUnread bool) {
	for id := first; id <= last; id++ {
		if (id-first)%perSecond == 0 {
			l.pass(time.Second)
		}
		l.entries[id] = listEntry{id: id, at: l.now, isUnread: isUnread}
	}
}

func (l *inboxList) pass(d time.Duration) { l.now = l.now.Add(d) }

// learn keeps what a listing says, as package forge defines it.
func (l *inboxList) learn(listing forge.Listing, err error) forge.Listing {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, span := range listing.Spans {
		maps.DeleteFunc(l.unread, func(_ string, at model.Time) bool { return at > span.After && (span.Before == 0 || at < span.Before) })
	}
	for _, n := range listing.Notifications {
		delete(l.unread, n.ID)
		if n.IsUnread {
			l.unread[n.ID] = n.UpdatedAt
		}
	}
	for _, id := range listing.HiddenIDs {
		l.hidden[id] = true
	}
	l.cursor = cmp.Or(listing.Cursor, l.cursor)
	return listing
}

// poll waits a minute and polls to the end. It gives the ids that were listed, and leaves the number of its requests in l.requests.
func (l *inboxList) poll() map[string]bool {
	l.t.Helper()
	l.pass(time.Minute)
	l.requests = 0
	listed := map[string]bool{}
	for hasMore := true; hasMore; {
		before := l.requests
		listing := l.learn(l.inbox.Poll(l.t.Context(), l.cursor))
		if l.requests-before > 4 || l.requests > 1000 {
			l.t.Fatalf("a call made %d requests, of %d so far", l.requests-before, l.requests)
		}
		for _, n := range listing.Notifications {
			listed[n.ID] = true
		}
		hasMore = listing.HasMore
	}
	return listed
}

// wantAgreement checks that the caller knows exactly which entries are unread, and their dates.
func (l *inboxList) wantAgreement() {
	l.t.Helper()
	want := map[string]model.Time{}
	for id, e := range l.entries {
		if e.isUnread && !e.isHidden {
			want[strconv.Itoa(id)] = e.at
		}
	}
	if !maps.Equal(l.unread, want) {
		l.t.Fatalf("the %d known as unread are not the %d that are", len(l.unread), len(want))
	}
}

func (l *inboxList) wantQuietPoll(requests int) {
	l.t.Helper()
	if l.poll(); l.requests != requests {
		l.t.Errorf("a quiet poll made %d requests, want %d", l.requests, requests)
	}
	l.wantAgreement()
}
