package paths_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// scene is a connected forge with a token and a webhook, on which bob may read acme/api.
type scene struct{ connectiontest.World }

func onEachForge(t *testing.T, test func(*testing.T, scene), options ...apptest.Option) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		w.Forge.UseRealPages()
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("alice", "bob")
		test(t, scene{w})
	}, options...)
}

func (s scene) followBilling() { s.As("bob").AddRule("path:billing/**", "follow") }

// open has alice open a pull request, and does the work that is due.
func (s scene) open(title string, paths ...string) *forgetest.Thread {
	s.Jump(time.Second)
	defer s.Settle()
	return s.Repo.OpenPullChanging("alice", title, paths...)
}

func (s scene) push(pull *forgetest.Thread, files ...model.ChangedFile) {
	s.Jump(time.Second)
	pull.PushFiles("alice", files...)
	s.Settle()
}

// listOf is in every request for the files of the pull request with a number.
func (s scene) listOf(number int64) string {
	return fmt.Sprint("/", number, map[bool]string{true: "/diffs?", false: "/files?"}[s.Forge.Kind == model.GitLab])
}

// anyList is in every request for the files of a pull request.
func (s scene) anyList() string { return strings.TrimPrefix(s.listOf(0), "/0") }

func (s scene) wantLists(want int) {
	s.T.Helper()
	if got := s.Forge.Calls(s.anyList()); got != want {
		s.T.Fatalf("want %d requests for a list of files, got %d", want, got)
	}
}

// wantTitles checks which threads a page of bob's inbox has, in any order.
func (s scene) wantTitles(query string, want ...string) {
	s.T.Helper()
	var inbox apptest.Inbox
	s.As("bob").Get(apptest.Notifications + query).Into(&inbox)
	got := model.Map(inbox.Items, func(l apptest.Line) string { return l.Message[strings.LastIndex(l.Message, ": ")+2:] })
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		s.T.Fatalf("bob's inbox%s: want %q, got %q", query, want, got)
	}
}

func filtered(filter string) string { return "?filter=" + url.QueryEscape(filter) }

// paneOf is the address of the pane of the thread with a title.
func (s scene) paneOf(title string) string {
	s.T.Helper()
	var id int64
	s.Must(s.SQL().QueryRowContext(s.T.Context(), "SELECT id FROM threads WHERE title = ?", title).Scan(&id))
	return fmt.Sprint("/notifications/thread/", id)
}

// look has bob open a pane, and look again when the work that this caused is done.
func (s scene) look(title string) apptest.Response {
	s.T.Helper()
	bob := s.SignIn("bob")
	bob.Get(s.paneOf(title)).Want(http.StatusOK)
	s.Settle()
	return bob.Get(s.paneOf(title))
}

// await fails a test that would otherwise wait for ever.
func await(t *testing.T, what string, happened <-chan struct{}) {
	t.Helper()
	select {
	case <-happened:
	case <-time.After(25 * time.Second): // less than Belfry waits for an answer
		t.Fatal("still waiting for ", what)
	}
}
