package gitlab_test

import (
	"cmp"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/gitlab"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// scene is a stand-in GitLab on which bob is a member of alice's private project, and has a token.
type scene struct {
	*forgetest.Forge
	t      *testing.T
	clock  *atomic.Int64
	org    *forgetest.Org
	repo   *forgetest.Repo
	bob    *forgetest.Account
	token  *forgetest.OwnToken
	cursor forge.Cursor
}

func newScene(t *testing.T) *scene {
	t.Parallel()
	s := &scene{t: t, clock: new(atomic.Int64)}
	s.clock.Store(int64(hour(9)))
	s.Forge = forgetest.New(t, model.GitLab, func() time.Time { return s.now().UTC() })
	s.org = s.Org("acme", "alice", "bob")
	s.repo = s.project("api")
	s.bob = s.Account("bob")
	s.token = s.bob.Token()
	return s
}

func (s *scene) project(name string) *forgetest.Repo {
	repo := s.org.Repo(name, true)
	repo.Grant(forgetest.Member, "bob", "carol")
	return repo
}

func (s *scene) now() model.Time { return model.Time(s.clock.Load()) }

func (s *scene) wait(d time.Duration) { s.clock.Add(d.Milliseconds()) }

func (s *scene) inbox() forge.Inbox {
	return gitlab.NewInbox(s.URL, s.token.Secret, forge.Person{ID: s.ID("bob"), Login: "bob"})
}

// keep moves the cursor, as the caller of an Inbox does.
func (s *scene) keep(listing forge.Listing, err error) forge.Listing {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	s.cursor = cmp.Or(listing.Cursor, s.cursor)
	return listing
}

func (s *scene) poll() forge.Listing {
	s.t.Helper()
	return s.keep(s.inbox().Poll(s.t.Context(), s.cursor))
}

// pollAll polls until there is no more.
func (s *scene) pollAll() (all []forge.Notification, polls int) {
	s.t.Helper()
	for polls < 300 {
		listing := s.poll()
		if all, polls = append(all, listing.Notifications...), polls+1; !listing.HasMore {
			return all, polls
		}
	}
	s.t.Fatal("the listing does not end")
	return nil, 0
}

// only polls, and expects one notification.
func (s *scene) only() forge.Notification {
	s.t.Helper()
	listed := s.poll().Notifications
	if len(listed) != 1 {
		s.t.Fatalf("got %+v, want one notification", listed)
	}
	return listed[0]
}

// longestRound is the most calls of Explore that pass before it reads a list again.
const longestRound = 9

// explore joins the listings of some rounds, and checks that each call is one request.
func (s *scene) explore(rounds int) (all forge.Listing) {
	s.t.Helper()
	for range rounds * longestRound {
		var listing forge.Listing
		s.wantRequests(1, func() { listing = s.keep(s.inbox().Explore(s.t.Context(), s.cursor)) })
		all.Notifications, all.Spans = append(all.Notifications, listing.Notifications...), append(all.Spans, listing.Spans...)
	}
	return all
}

func (s *scene) wantRequests(want int, do func()) {
	s.t.Helper()
	before := len(s.bob.Requests())
	do()
	if got := s.bob.Requests()[before:]; len(got) != want {
		s.t.Errorf("got the requests %q, want %d", got, want)
	}
}

// titles are sorted, and name each thread once.
func titles(listed []forge.Notification) []string {
	return slices.Compact(slices.Sorted(slices.Values(forge.Map(listed, func(n forge.Notification) string { return n.Thread.Title }))))
}

func wantTitles(t *testing.T, listed []forge.Notification, want ...string) {
	t.Helper()
	wantStrings(t, titles(listed), want...)
}

func wantStrings(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func wantEqual[T any](t *testing.T, got T, err error, want T) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v\n got %+v\nwant %+v", err, got, want)
	}
}

func wantFault(t *testing.T, err error, want rest.Fault) {
	t.Helper()
	if !rest.Is(err, want) {
		t.Errorf("got %v, want the fault %d", err, want)
	}
}

func covers(spans []forge.Span, at model.Time) bool {
	return slices.ContainsFunc(spans, func(s forge.Span) bool { return at > s.After && (s.Before == 0 || at < s.Before) })
}
