//go:build e2e

package openapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/github"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

func newWorld(t *testing.T) connectiontest.World {
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Acme.Join("bob", "carol")
	w.Acme.Team("core", "bob")
	w.Repo.Grant(forgetest.Member, "carol")
	w.Repo.Grant(forgetest.Maintainer, "bob")
	w.Repo.Watch("bob")
	return w
}

// everythingHappens gives bob news of every kind. It returns an open issue, and a deployment that waits.
func everythingHappens(w connectiontest.World) (*forgetest.Thread, *forgetest.Deployment) {
	w.Forge.BeforeEach = func() { w.Jump(time.Second) }
	defer func() { w.Forge.BeforeEach = nil }()
	r := w.Repo
	r.OpenDraft("alice", "Add rate limits", "").Ready("alice").Ask("alice", "bob").AskTeam("alice", "core").Ask("alice", "carol").
		Withdraw("alice", "carol").ReviewLine("carol", "Is this right, @bob?").RequestChanges("carol").Push("alice", "Fix it").
		Head().Status("lint", model.CheckFailure).Run("CI", "test", "build").Fail("test")
	r.OpenPull("bob", "Cache the index", "").Approve("carol").Dismiss("alice", "carol").BackToDraft("bob").Ready("bob").Enqueue("bob").Dequeue()
	r.OpenPull("renovate[bot]", "Update the driver", "").Approve("alice").Enqueue("alice").Merge("alice")
	r.OpenIssue("carol", "A typo", "").Label("alice", "bug").Unlabel("alice", "bug").Close("alice").Reopen("carol").Close("alice")
	r.Discuss("carol", "Plans", "What next, @bob?").Comment("alice", "Speed.")
	commit := r.Push("bob", "Tidy up")
	commit.Comment("carol", "Thanks")
	commit.Run("CI", "test").Fail("test")
	r.Release("alice", "v1.0", "The first")
	deployment := r.Deploy("alice", "production", "bob")
	for _, kind := range []forgetest.Feature{forgetest.DependencyAlerts, forgetest.CodeAlerts, forgetest.SecretAlerts} {
		r.Alert(kind, "An open alert")
		r.Alert(kind, "An alert for a second page")
		r.Alert(kind, "A dismissed alert").Dismiss("alice")
	}
	return r.OpenIssue("carol", "Logins fail", "").Label("alice", "bug").Assign("alice", "carol").Unassign("alice", "carol").
		Assign("alice", "bob").Comment("carol", "Any news, @bob?"), deployment
}

// teamStory connects a team, misses its webhooks, and catches up.
func teamStory(t *testing.T) {
	w := newWorld(t)
	web := w.Acme.Repo("web", false)
	w.Connect("alice", "bob", "carol")
	var issue *forgetest.Thread
	var deployment *forgetest.Deployment
	w.WhileStopped(func() { issue, deployment = everythingHappens(w) })
	w.Sync().Want(http.StatusOK)

	w.WhileStopped(func() {
		issue.MoveTo("alice", web)
		deployment.Approve("bob")
		w.Repo.Rename("gateway")
		w.Acme.AgeHooks()
	})
	w.Sync().Want(http.StatusOK)
	w.Admin().Post(connectiontest.API+"/organizations/acme/hook", nil)
	w.Settle()

	// The events that a relay lacks are added to the hook.
	var relay apptest.Webhook
	w.Admin().Post(connectiontest.RepoAPI+"/hooks", apptest.JSON{
		"url": "https://ci.example.com/hook", "content_type": "forge", "events": []string{"create"}, "active": false,
	}).Into(&relay)
	w.Admin().Get(relay.API()+"/gap").Want(http.StatusOK, `"missing":["create"]`)
	w.Admin().Post(relay.API()+"/gap", nil).Want(http.StatusOK, `"hooks":[]`)

	// Only in a repository with many readers does Belfry ask about one person.
	w.Forge.UseRealPages()
	crowd := make([]string, 101)
	for i := range crowd {
		crowd[i] = fmt.Sprint("sample", i)
	}
	w.Acme.Team("crowd", crowd...)
	w.Acme.Nest("core", "crowd")
	w.Acme.SetAuditors("zoe")
	w.Repo.OpenPull("alice", "Audit this", "").Ask("alice", "zoe")
	w.Settle()

	// A hook that lacks only the newest event makes Belfry ask for the server's version.
	type hook struct {
		Events []string `json:"events"`
		Config struct {
			URL string `json:"url"`
		} `json:"config"`
	}
	owner := rest.Client{Base: w.Forge.URL + "/api/v3", Token: forgetest.Token}
	hooks, err := rest.Get[[]struct {
		hook
		ID int64
	}](t.Context(), owner, "/orgs/acme/hooks")
	rig.Must(t, err)
	older := hooks[0].hook
	older.Events = slices.DeleteFunc(older.Events, func(event string) bool { return event == "dependabot_alert" })
	_, err = owner.Do(t.Context(), http.MethodPatch, rest.Path("/orgs/acme/hooks/%d", hooks[0].ID), older, nil)
	rig.Must(t, err)
	w.Sync().Want(http.StatusOK)
}

func signInStory(t *testing.T) {
	w := newWorld(t)
	app := forge.OAuthApp{ClientID: forgetest.ClientID, ClientSecret: forgetest.ClientSecret, RedirectURL: "https://belfry.example/back"}
	flow, verifier := github.SignIn(w.Forge.URL, app, w.Now), oauth2.GenerateVerifier()
	back, err := url.Parse(w.Forge.Authorize("bob", flow.URL("state", verifier)))
	rig.Must(t, err)
	_, err = flow.Finish(t.Context(), back.Query().Get("code"), verifier)
	rig.Must(t, err)
}

// ownTokenStory calls each method of forge.Inbox, and those about a thread for each kind of thread.
func ownTokenStory(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	bob := w.Forge.Account("bob")
	inbox := github.NewInbox(w.Forge.URL, bob.Token().Secret, forge.Person{})
	must := func(_ any, err error) {
		t.Helper()
		rig.Must(t, err)
	}
	var cursor forge.Cursor
	list := func(read func(context.Context, forge.Cursor) (forge.Listing, error)) (listed []forge.Notification) {
		for hasMore := true; hasMore; {
			listing, err := read(ctx, cursor)
			rig.Must(t, err)
			listed, cursor, hasMore = append(listed, listing.Notifications...), cmp.Or(listing.Cursor, cursor), listing.HasMore
		}
		return listed
	}

	start := model.At(w.Now())
	everythingHappens(w)
	w.Acme.Repo("web", true).Invite("alice", "bob")
	must(inbox.Account(ctx))
	must(inbox.Teams(ctx))
	must(inbox.Repo(ctx, w.Repo.ID))
	must(inbox.RepoNamed(ctx, "acme/api"))
	must(inbox.OpenPulls(ctx, forge.AsReviewer, 1))
	must(inbox.OpenPulls(ctx, forge.AsAuthor, 1))
	for _, n := range list(inbox.Poll) {
		if n.Thread.Kind != model.Other {
			must(inbox.Describe(ctx, n))
			must(inbox.History(ctx, n, start))
		}
		for _, mark := range []model.Mark{model.MarkedRead, model.MarkedDone, model.MarkedUnsubscribed, model.MarkedSubscribed} {
			must(inbox.Mark(ctx, n, mark))
		}
	}

	// These fill a page with one date, so that the next is asked for by its number.
	w.Jump(time.Minute)
	w.Repo.OpenMany("alice", "bob", 101, 0)
	list(inbox.Poll)
	list(inbox.Poll)
	list(inbox.Explore)
}

// refusalStory has the tokens that GitHub turns away.
func refusalStory(t *testing.T) {
	w := newWorld(t)
	bob := w.Forge.Account("bob")
	revoked := bob.Token()
	revoked.Revoke()
	for token, want := range map[*forgetest.OwnToken]rest.Fault{revoked: rest.BadToken, bob.Token("gist"): rest.Forbidden, bob.FineGrainedToken(): rest.Forbidden} {
		inbox := github.NewInbox(w.Forge.URL, token.Secret, forge.Person{})
		if _, err := inbox.Account(t.Context()); err != nil && token != revoked {
			t.Error(err)
		}
		if _, err := inbox.Poll(t.Context(), ""); !rest.Is(err, want) {
			t.Errorf("got %v, want the fault %d", err, want)
		}
	}
}

// replyStory calls what forge.Correspondent adds to forge.Inbox, and meets each of its refusals.
func replyStory(t *testing.T) {
	c := forgetest.NewCorrespondence(t, model.GitHub, github.NewCorrespondent)
	c.Pull.CommentOnLine("carol", model.LinePlace{Path: "limits.go", Line: 3}, "Why?").SetFiles(
		model.ChangedFile{Path: "a", Change: model.FileAdded}, model.ChangedFile{Path: "b", Change: model.FileModified},
		forgetest.Renamed("e", "c"), model.ChangedFile{Path: "d", Change: model.FileDeleted},
	)
	bob := c.As("bob")
	_, err := bob.Files(t.Context(), bob.Repo, bob.Thread)
	rig.Must(t, err)
	_, err = github.NewAPI(c.Forge.URL, forgetest.Token).Diff(t.Context(), bob.Repo, bob.Thread)
	rig.Must(t, err)
	for _, verdict := range []model.Verdict{"", model.Commented, model.ChangesRequested} {
		bob.WantSent(verdict, "A word")
		bob.WantRefused(verdict, " ", rest.Rejected, "")
	}
	bob.WantSent(model.Approved, "")
	c.As("bob", "notifications").WantRefused("", "A word", rest.Forbidden, "scope")
	c.Pull.Lock()
	c.As("carol").WantRefused("", "A word", rest.Forbidden, "locked")
}
