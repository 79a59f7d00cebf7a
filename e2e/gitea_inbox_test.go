//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"belfry/app/forge"
	giteaapi "belfry/app/forge/gitea"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

// ownScopes are those that Belfry asks of a person's own token.
var ownScopes = []string{"write:notification", "write:issue", "write:repository", "read:user"}

// giteaInbox reads the inbox of bob, who is in the team core of acme, which alice owns.
type giteaInbox struct {
	t      *testing.T
	forge  *gitea.Gitea
	repo   gitea.Repo // acme's private repository api, as alice
	proxy  *watchedProxy
	inbox  forge.Inbox
	cursor forge.Cursor
}

// The steps share one Gitea, and each builds on those before it.
func TestGiteasInboxAnswersAsTheClientExpects(t *testing.T) {
	g := &giteaInbox{t: t, forge: gitea.Start(t, "[service]\nAUTO_WATCH_NEW_REPOS = false", "[queue]\nBATCH_LENGTH = 1")}
	g.repo, _ = g.forge.CreateAcme()
	g.proxy = newWatchedProxy(t, g.forge.URL)
	g.inbox = g.withScopes(ownScopes...)
	for _, step := range []struct {
		name string
		run  func()
	}{
		{"a token's scopes are found", g.checkScopes},
		{"open pull requests and teams are listed", g.listPullsAndTeams},
		{"5,000 unread come in slices while the list shifts", g.importMany},
		{"one request shows what was read", g.readThere},
		{"a mark hides no news", g.mark},
		{"a subscription ends and begins", g.subscribe},
		{"what bob may no longer read is hidden", g.loseAccess},
	} {
		t.Log(step.name)
		step.run()
	}
}

func (g *giteaInbox) withScopes(scopes ...string) forge.Inbox {
	return giteaapi.NewInbox(g.proxy.URL, g.forge.CreateToken("bob", strings.Join(scopes, " "), scopes...), forge.Person{})
}

func (g *giteaInbox) checkScopes() {
	want := func(inbox forge.Inbox, limits model.TokenLimits, missing ...string) {
		g.t.Helper()
		got, err := inbox.Account(g.t.Context())
		if err != nil || got.Limits != limits || !slices.Equal(got.MissingScopes, missing) || got.Unfit != "" || (got.Login == "bob") == slices.Contains(missing, "read:user") {
			g.t.Errorf("want the limits %d and %q missing, got %+v, %v", limits, missing, got, err)
		}
	}
	want(g.inbox, 0)
	for i, scope := range ownScopes {
		want(g.withScopes(slices.Delete(slices.Clone(ownScopes), i, i+1)...), 0, scope)
	}
	want(g.withScopes("write:notification", "write:issue", "read:repository", "read:user"), 0)
	want(g.withScopes("read:notification", "read:issue", "read:repository", "read:user"), model.NoMarks)
	want(g.withScopes(append([]string{"public-only"}, ownScopes...)...), model.NoPrivateThreads)
	if _, err := giteaapi.NewInbox(g.forge.URL, strings.Repeat("0", 40), forge.Person{}).Account(g.t.Context()); !rest.Is(err, rest.BadToken) {
		g.t.Errorf("a wrong token: %v", err)
	}
}

func (g *giteaInbox) listPullsAndTeams() {
	g.repo.RequestReview(g.repo.OpenPull("limits", "Add rate limits", ""), "bob")
	g.repo.RequestTeamReview(g.repo.OpenPull("cache", "Add a cache", ""), "core")
	g.repo.As("bob").OpenPull("docs", "Fix the docs", "")
	for role, want := range map[forge.Role][]string{forge.AsReviewer: {"acme/api#1", "acme/api#2"}, forge.AsAuthor: {"acme/api#3"}} {
		page, err := g.inbox.OpenPulls(g.t.Context(), role, 1)
		got := forge.Map(page.Pulls, func(n forge.Notification) string { return n.Repo.FullName + n.Thread.Ref })
		if slices.Sort(got); err != nil || !slices.Equal(got, want) || page.HasMore || page.Total != len(want) {
			g.t.Errorf("role %d: %q of %d, more: %t, %v", role, got, page.Total, page.HasMore, err)
		}
	}
	if teams, err := g.inbox.Teams(g.t.Context()); err != nil || len(teams) != 1 || teams[0].Name != "core" || teams[0].Org != "acme" {
		g.t.Errorf("teams: %+v, %v", teams, err)
	}
	g.repo.AwaitNotification("bob", 1, gitea.Notification{})
	g.repo.AwaitNotification("bob", 2, gitea.Notification{})
}

func (g *giteaInbox) poll() forge.Listing {
	g.t.Helper()
	listing, err := g.inbox.Poll(g.t.Context(), g.cursor)
	rig.Must(g.t, err)
	g.cursor = listing.Cursor
	return listing
}

func (g *giteaInbox) importMany() {
	const count = 5000
	g.forge.FillInbox("bob", g.forge.CreateRepo("acme", "old", true), count)
	isUnread, slicesRead := map[string]bool{}, 0
	note := func(listing forge.Listing) forge.Listing {
		for _, n := range listing.Notifications {
			isUnread[n.ID] = n.IsUnread
		}
		return listing
	}
	read := map[string]bool{}
	for listing := note(g.poll()); listing.HasMore; listing = note(g.poll()) {
		// Reading one that has been listed moves all that follow it up the list of the unread.
		id := listing.Notifications[len(listing.Notifications)/2].ID
		g.forge.API.As("bob").Patch("/notifications/threads/"+id, nil)
		read[id] = true
		slicesRead++
	}
	if len(isUnread) != count+2 || slicesRead < 20 {
		g.t.Errorf("%d were listed, in %d slices", len(isUnread), slicesRead)
	}
	note(g.poll())
	for id, isUnread := range isUnread {
		if isUnread == read[id] {
			g.t.Fatalf("notification %s is listed as unread: %t", id, isUnread)
		}
	}
}

// listed polls, which must take one request, and gives the notification of a thread of the repository api.
func (g *giteaInbox) listed(number int) forge.Notification {
	g.t.Helper()
	before := len(g.proxy.seen(""))
	listing := g.poll()
	i := slices.IndexFunc(listing.Notifications, func(n forge.Notification) bool { return n.Repo.ID == g.repo.ID && n.Thread.Number == int64(number) })
	if requests := g.proxy.seen("")[before:]; i < 0 || len(requests) != 1 || listing.HasMore {
		g.t.Fatalf("the requests %q gave #%d at place %d", requests, number, i)
	}
	return listing.Notifications[i]
}

func (g *giteaInbox) readThere() {
	if n := g.listed(1); !n.IsUnread || n.Thread.Kind != model.Pull || n.Thread.Title != "Add rate limits" || !n.Repo.IsPrivate {
		g.t.Errorf("before it is read: %+v", n)
	}
	g.forge.MarkRead("bob", g.repo.Notification("bob", 1))
	if n := g.listed(1); n.IsUnread {
		g.t.Errorf("after it is read: %+v", n)
	}
}

func (g *giteaInbox) mark() {
	var marked forge.Marked
	var err error
	seen := g.listed(2)
	markSeen := func() { marked, err = g.inbox.Mark(g.t.Context(), seen, model.MarkedRead) }
	wantNews := func(when string) {
		g.t.Helper()
		if seen = g.listed(2); err != nil || !marked.HasNews || !seen.IsUnread {
			g.t.Errorf("with news %s: %+v, %v, leaving %+v", when, marked, err, seen)
		}
	}

	g.repo.Mention("bob", 2)
	markSeen()
	wantNews("before the mark")
	changes, err := g.inbox.History(g.t.Context(), seen, seen.UpdatedAt.Add(-time.Minute))
	if !slices.ContainsFunc(changes, func(c forge.Change) bool { return slices.Contains(c.Note.Mentions, "bob") }) {
		g.t.Errorf("the history: %+v, %v", changes, err)
	}

	await, release := g.proxy.hold(g.t, 1, "^PATCH")
	var marking sync.WaitGroup
	marking.Go(markSeen)
	await()
	g.repo.Mention("bob", 2)
	release()
	marking.Wait()
	wantNews("on its way")

	nextSecond()
	markSeen()
	if after := g.listed(2); err != nil || marked.HasNews || after.IsUnread || after.UpdatedAt <= seen.UpdatedAt || after.UpdatedAt > marked.At {
		g.t.Errorf("without news: %+v, %v, leaving %+v", marked, err, after)
	}
}

func (g *giteaInbox) subscribe() {
	n := g.listed(2)
	for _, mark := range []model.Mark{model.MarkedSubscribed, model.MarkedSubscribed, model.MarkedUnsubscribed, model.MarkedUnsubscribed} {
		_, err := g.inbox.Mark(g.t.Context(), n, mark)
		var state struct{ Subscribed bool }
		g.repo.As("bob").API.Get("/issues/2/subscriptions/check").Into(&state)
		if err != nil || state.Subscribed != (mark == model.MarkedSubscribed) {
			g.t.Errorf("%s: %+v, %v", mark, state, err)
		}
	}
}

func (g *giteaInbox) loseAccess() {
	n := g.listed(2)
	if thread, err := g.inbox.Describe(g.t.Context(), n); err != nil || thread.Title != "Add a cache" {
		g.t.Errorf("while bob is a member: %+v, %v", thread, err)
	}
	g.forge.API.Delete("/orgs/acme/members/bob")
	listing := g.poll()
	if len(listing.Notifications) != 0 || !slices.Contains(listing.HiddenIDs, n.ID) {
		g.t.Errorf("%d are listed, and hidden are %q", len(listing.Notifications), listing.HiddenIDs)
	}
	var hidden []string
	for range 2 {
		listing, err := g.inbox.Explore(g.t.Context(), g.cursor)
		rig.Must(g.t, err)
		g.cursor = listing.Cursor
		hidden = append(hidden, listing.HiddenIDs...)
	}
	if slices.Sort(hidden); len(slices.Compact(hidden)) <= len(listing.HiddenIDs) {
		g.t.Errorf("exploring found none below the first page: %q", hidden)
	}
	if _, err := g.inbox.Describe(g.t.Context(), n); !rest.Is(err, rest.Missing) {
		g.t.Errorf("the thread gives %v", err)
	}
}
