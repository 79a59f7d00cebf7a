package inbox_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

type rulePreview struct {
	Items []struct {
		ThreadID int64 `json:"thread_id"`
		Message  string
		Count    int
	}
	Next                                   string
	Since                                  time.Time
	Partial                                bool
	Threads, Matched, Decided, Spared, New int
	TakenEarlier                           int `json:"taken_earlier"`
	PathsComing                            int `json:"paths_coming"`
	PathsMissing                           int `json:"paths_missing"`
}

func previewOf(owner apptest.Client, filter, more string) (p rulePreview) {
	owner.App.T.Helper()
	owner.Get(apptest.Rules + "/preview?filter=" + url.QueryEscape(filter) + "&" + more).Into(&p)
	return p
}

func (p rulePreview) want(t *testing.T, messages ...string) rulePreview {
	t.Helper()
	var got []string
	for _, item := range p.Items {
		got = append(got, item.Message)
	}
	if !slices.Equal(got, messages) {
		t.Errorf("the preview lists %q, want %q", got, messages)
	}
	return p
}

func TestAPreviewOfFollowingListsWhatTheRuleWouldHaveBrought(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	filters := []string{
		"is:pr", "is:issue,release", "-is:pr", "label:BUG,late", "-label:bug is:unread", "path:billing/", "-path:billing/**", "path:*.md base:release/*", "repo:api", "org:acme forge:local",
		"author:alice -actor:alice", "actor:carol", "event:comment:created", "reason:watching limits", "-reason:assigned -team:docs -is:bot", "is:draft", "-repo:acme/web #1",
	}
	for i, filter := range filters {
		app.AddCollaborator(fmt.Sprint("twin", i))
		app.As(fmt.Sprint("twin", i)).AddRule(filter, "follow")
	}
	alice := app.As("alice")
	pull := func(title string, more apptest.JSON) apptest.Thread {
		maps.Copy(more, apptest.JSON{"title": title, "head_sha": apptest.HeadSHA})
		return alice.Open("pulls", more)
	}
	pull("Add rate limits", apptest.JSON{"labels": []string{"bug"}, "paths": []string{"billing/tax.go"}}).RequestReview("carol").As("carol").Review("APPROVE").As("alice").Merge()
	pull("Describe limits", apptest.JSON{"base": "release/1", "paths": []string{"docs/limits.md"}}).As("carol").Comment("Good")
	pull("Sketch", apptest.JSON{"draft": true, "paths": []string{"billing/vat.go"}}).As("carol").Comment("Early")
	alice.OpenIssue("Crash").Assign("carol").Comment("Again").Close()
	alice.OpenIssue("Labelled later").Edit(apptest.JSON{"labels": []string{"late"}})
	alice.Post(alice.RepoAPI()+"/releases", apptest.JSON{"tag_name": "v1"})
	alice.Post("/api/orgs/acme/repos", apptest.JSON{"name": "vault", "private": true})
	alice.In("acme/vault").OpenPull("Secret limits").Comment("Hush")

	for i, filter := range filters {
		brought, previewed := map[int64]int{}, map[int64]int{}
		for _, line := range app.Inbox(fmt.Sprint("twin", i)).Items {
			brought[line.ThreadID] = line.Count
		}
		if own := previewOf(app.As(fmt.Sprint("twin", i)), filter, "action=follow"); own.New != 0 || own.Threads != len(brought) {
			t.Errorf("%s brought %v, but its owner's preview is %+v", filter, brought, own)
		}
		p := previewOf(app.As("bob"), filter, "action=follow")
		for _, item := range p.Items {
			previewed[item.ThreadID] = item.Count
		}
		if filter == "is:draft" { // Opening a draft is an event only for those who follow it then.
			previewed[p.Items[0].ThreadID]++
		}
		if len(brought) == 0 || !maps.Equal(previewed, brought) || p.New != p.Matched || p.Partial {
			t.Errorf("%s brought %v, but the preview is %+v", filter, brought, p)
		}
	}
}

func TestAPreviewOfFollowingSaysWhatIsNewAndLeavesOutWhatWouldNotHaveCome(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.As("bob")
	alice.OpenIssue("Old")
	app.AdvanceDays(31)
	bob.OpenIssue("His own")
	bob.Delete(alice.OpenIssue("Unsubscribed").As("bob").SubscriptionAPI())
	alice.OpenIssue("Crash").Assign("bob").Comment("Again")
	alice.OpenIssue("Edited").Edit(apptest.JSON{"body": "For @carol"})

	p := previewOf(bob, "is:issue", "action=follow").want(t, "alice opened issue #5: Edited", "alice commented on #4: Crash")
	if p.Matched != 3 || p.New != 2 || !p.Since.Equal(app.Now().Add(-30*24*time.Hour)) {
		t.Errorf("got %+v", p)
	}
	// Without an action, the assignment counts too.
	if p = previewOf(bob, "is:issue", "limit=1").want(t, "alice opened issue #5: Edited"); p.Matched != 4 || p.Threads != 2 {
		t.Errorf("got %+v", p)
	}
	previewOf(bob, "is:issue", "cursor="+p.Next).want(t, "alice commented on #4: Crash")
	app.WantRows("rules", 0)
}

func TestAPreviewOfDecidingAccountsForEveryMatch(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.As("bob")
	alice.OpenIssue("Not heard of")
	bob.Watch()
	alice.Open("issues", apptest.JSON{"title": "Urgent", "labels": []string{"urgent"}}).Comment("Now")
	alice.OpenIssue("Crash").Assign("bob")
	alice.Put("/api/orgs/acme/teams/docs/members/bob", nil)
	alice.OpenPull("Guide").RequestTeamReview("docs")
	urgent := bob.AddRule("label:urgent", "immediate")

	for more, want := range map[string][3]int{
		"action=done":                             {1, 1, 2},
		"action=inbox_only&even_addressed=true":   {2, 0, 2},
		"action=done&position=1":                  {3, 1, 0},
		fmt.Sprint("rule_id=", urgent):            {3, 1, 0},
		"action=IMMEDIATE&even_addressed=TRUE%20": {2, 0, 2},
	} {
		if p := previewOf(bob, "is:issue", more); p.Matched != 4 || [3]int{p.Decided, p.Spared, p.TakenEarlier} != want {
			t.Errorf("%s: got %+v, want %v decided, spared and taken", more, p, want)
		}
	}
	previewOf(bob, "is:issue", "action=done").want(t, "alice opened issue #3: Crash")
	for _, filter := range []string{"team:docs", "team:acme/docs", "reason:review_requested"} {
		if p := previewOf(bob, filter, "action=done&even_addressed=true"); p.Decided != 1 {
			t.Errorf("%s: got %+v", filter, p)
		}
	}
}

func TestAPreviewShowsNothingThatItsOwnerMayNotRead(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "issue")
	f.PublicWatchedBy("carol")
	f.Send(f.Note("bob", "Between us", apptest.JSON{"internal": true}))
	maps.Copy(f.Thread, apptest.JSON{"iid": 13, "title": "Leak", "confidential": true})
	f.Send(f.Act("open", "bob"))
	previewOf(f.As("alice"), "actor:bob", "").want(t, "bob opened issue #13: Leak", "bob commented on #12: Add rate limits")
	if p := previewOf(f.As("carol"), "actor:bob", "").want(t); p.Matched != 0 {
		t.Errorf("got %+v", p)
	}

	alice := f.As("alice")
	alice.OpenIssue("Crash").Assign("carol")
	previewOf(f.As("carol"), "crash", "action=done&even_addressed=true").want(t, "alice assigned you #1: Crash")
	alice.Delete(alice.RepoAPI() + "/collaborators/carol")
	if p := previewOf(f.As("carol"), "crash", "action=done"); p.Matched != 0 {
		t.Errorf("got %+v", p)
	}
}

func TestAPreviewFindsARareMatchAndSaysWhenItStopsShort(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Open("issues", apptest.JSON{"title": "Rare", "labels": []string{"rare"}})
	busy := app.As("alice").OpenIssue("Busy")
	app.Advance(time.Hour)
	busy.Comment("Again")
	conn := app.SQL()
	defer conn.Close()
	_, err := conn.Exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
		INSERT INTO events (thread_id, kind, actor_id, details, is_echo, is_internal, happened_at, created_at)
		SELECT thread_id, kind, actor_id, details, 0, 0, happened_at, created_at FROM n, events WHERE kind = 'comment:created'`)
	app.Must(err)

	for _, filter := range []string{"label:rare", "-busy", "event:issue:opened rare"} {
		if previewOf(app.As("bob"), filter, "").want(t, "alice opened issue #1: Rare").Partial {
			t.Errorf("the preview of %s is partial", filter)
		}
	}
	if p := previewOf(app.As("bob"), "is:issue", "").want(t, "alice commented on #2: Busy"); !p.Partial || p.Matched != 2000 || !p.Since.Equal(app.Now()) {
		t.Errorf("got %+v", p)
	}
	app.SignIn("bob").Get("/settings/rules?filter=is:issue").Want(http.StatusOK, "This covers only the time since")
}

func TestAPreviewHasPathsReadAHundredAtATime(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Repo.Grant(forgetest.Member, "bob")
	w.Connect("alice", "bob")
	w.Repo.OpenPullChanging("alice", "Add VAT", "billing/vat.go")
	for i := range 100 {
		w.Repo.OpenPullChanging("alice", fmt.Sprint("Page ", i), "docs/page.md")
	}
	for _, want := range [][2]int{{100, 1}, {1, 0}} {
		w.Settle()
		if p := previewOf(w.As("bob"), "path:billing/", "action=follow").want(t); [2]int{p.PathsComing, p.PathsMissing} != want {
			t.Fatalf("got %+v, want %v coming and missing", p, want)
		}
	}
	w.Settle()
	if p := previewOf(w.As("bob"), "path:billing/", "action=follow").want(t, "alice opened pull request #1: Add VAT"); p.PathsComing+p.PathsMissing != 0 {
		t.Errorf("got %+v", p)
	}
}

func TestAPreviewSaysThatPathsCannotBeRead(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "merge_request")
	f.PublicWatchedBy("carol")
	f.Send(f.Note("bob", "Good", nil))
	f.SignIn("carol").Get("/settings/rules?filter=-path:docs&action=done").Want(http.StatusOK, "None of your notifications match.", "cannot read the changed files of 1 pull request")
}

func TestAPreviewIsPartialIfLessHistoryIsKept(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Env("BELFRY_HISTORY_RETENTION", "240h"))
	if p := previewOf(app.As("bob"), "is:pr", ""); !p.Partial || !p.Since.Equal(app.Now().Add(-240*time.Hour)) {
		t.Errorf("got %+v", p)
	}
}

func TestABadPreviewIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for query, cause := range map[string]string{
		"": "filter: say what", "filter=lable:bug": "did you mean", "filter=a&action=mute": "action: must be", "filter=a&position=top": "position: must be",
		"filter=a&even_addressed=maybe": "even_addressed: must be", "filter=a&rule_id=x": "rule_id: must be",
	} {
		app.As("bob").Try(http.MethodGet, apptest.Rules+"/preview?"+query, nil).Want(http.StatusUnprocessableEntity, cause)
	}
	others := app.As("alice").AddRule("is:bot", "done")
	app.As("bob").Try(http.MethodGet, fmt.Sprint(apptest.Rules, "/preview?rule_id=", others), nil).Want(http.StatusNotFound)
}

func TestAPreviewWithoutAnActionTakesFiltersThatNoFollowRuleCould(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.As("bob")
	alice.Put("/api/orgs/acme/teams/docs/members/bob", nil)
	alice.OpenIssue("Slow start").Comment("@bob have a look")
	alice.OpenPull("Limits").RequestTeamReview("docs")

	const request = "alice asked your team docs to review #2: Limits"
	for filter, want := range map[string]string{
		"reason:mentioned": "alice mentioned you in #1: Slow start", "team:docs": request, "event:review:requested": request,
	} {
		if p := previewOf(bob, filter, "").want(t, want); p.Matched != 1 || p.New != 0 {
			t.Errorf("%s: %+v", filter, p)
		}
		bob.Try(http.MethodGet, apptest.Rules+"/preview?action=follow&filter="+filter, nil).Want(http.StatusUnprocessableEntity, "could never match")
	}
}
