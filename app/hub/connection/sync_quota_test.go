package connection_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

const forgeGrants = "grants WHERE repo_id IN (SELECT id FROM repos WHERE connection_id IS NOT NULL)"

type syncState struct {
	SyncedAt    *time.Time `json:"synced_at"`
	PausedUntil *time.Time `json:"paused_until"`
	Error       *string
	Remaining   int
	Deferred    int
}

func stateOfSync(w connectiontest.World) (state syncState) {
	w.T.Helper()
	w.Settle()
	w.Admin().Get(connectiontest.API + "/sync").Into(&state)
	return state
}

// finishSync lets rate limits end, one after another, until the first sync is done.
func finishSync(w connectiontest.World, limitLasts time.Duration) {
	w.T.Helper()
	for range 20 {
		state := stateOfSync(w)
		if state.Error != nil {
			w.T.Fatalf("the sync fails: %s", *state.Error)
		}
		if state.SyncedAt != nil {
			return
		}
		w.Advance(limitLasts)
	}
	w.T.Fatalf("the sync does not finish: %+v", stateOfSync(w))
}

// countedDuring is how many requests GitHub counts while something is done.
func countedDuring(w connectiontest.World, do func()) int {
	before := w.Forge.Counted()
	do()
	w.Settle()
	return w.Forge.Counted() - before
}

func sampleLogins(count int) (logins []string) {
	for i := range count {
		logins = append(logins, fmt.Sprint("sample", i))
	}
	return logins
}

// gitHubOrg gives acme 150 members who all read, a team, and more repositories. In the first of those, alice has asked bob for a review.
func gitHubOrg(t *testing.T, repoCount, withRequest int) (w connectiontest.World, repos []*forgetest.Repo) {
	w = connectiontest.NewWorld(t, model.GitHub)
	w.Forge.UseRealPages()
	w.Acme.LetMembersRead(true)
	w.Acme.Join(sampleLogins(147)...)
	w.Acme.Team("core", "bob", "carol")
	for i := range repoCount {
		repos = append(repos, w.Acme.Repo(fmt.Sprint("repo", i), true))
		if i < withRequest {
			repos[i].OpenPull("alice", "From before", "").Ask("alice", "bob")
		}
	}
	w.Jump(48 * time.Hour)
	return w, repos
}

func TestASyncLargerThanTheQuotaFinishesWhileEventsFlow(t *testing.T) {
	t.Parallel()
	const quota = 150
	w, repos := gitHubOrg(t, 20, 20)
	w.Forge.SetQuota(quota)
	w.Connect("bob", "carol")
	state := stateOfSync(w)
	if spent := w.Forge.Counted(); state.PausedUntil == nil || state.Remaining == 0 || state.Error != nil || spent > quota*9/10 {
		t.Fatalf("after %d requests: %+v", spent, state)
	}
	w.Sync().Want(http.StatusAccepted, `"synced_at":null`)
	w.SignIn("root").Get(connectiontest.Page).Want(http.StatusOK, "The sync has paused").WantNot("In sync")

	repos[19].OpenIssue("alice", "Slow", "@carol")
	w.WantPull("carol", "alice opened issue #2: Slow", "mentioned", 1)

	w.Restart()
	finishSync(w, time.Hour)
	w.WantRows("review_requests WHERE state = 'open'", 20)
	w.WantMails("bob", 0)
	w.WantRows(forgeGrants, 0)
	if read := w.Forge.Calls("/pulls/1/comments"); read > 23 {
		t.Errorf("20 pull requests were read %d times", read)
	}
	w.Notices().WantNot("failing")
}

func TestWhileASyncIsPausedALeaverLosesAccessThoughTheWebhookIsLost(t *testing.T) {
	t.Parallel()
	w, _ := gitHubOrg(t, 20, 20)
	w.Forge.SetQuota(150)
	w.Connect("bob")
	wantReader(w, "bob", true)
	w.Forge.Unheard(func() { w.Acme.Remove("bob") })
	w.Advance(15 * time.Minute)
	wantReader(w, "bob", false)
	if state := stateOfSync(w); state.PausedUntil == nil {
		t.Errorf("the sync is not paused: %+v", state)
	}
}

func TestWebhooksAboutMembersLeaveTheLastOfTheQuotaToEvents(t *testing.T) {
	t.Parallel()
	w, repos := gitHubOrg(t, 20, 20)
	w.Forge.SetQuota(150)
	w.Connect("carol")
	for _, login := range sampleLogins(60) {
		w.Acme.Remove(login)
		w.Settle()
	}
	repos[19].OpenIssue("alice", "Slow", "@carol")
	w.WantPull("carol", "alice opened issue #2: Slow", "mentioned", 1)
}

func TestASyncThatFindsNothingNewIsAlmostFree(t *testing.T) {
	t.Parallel()
	w, repos := gitHubOrg(t, 10, 10)
	w.Connect("bob")
	w.Advance(15 * time.Minute)
	if counted := countedDuring(w, func() { w.Advance(15 * time.Minute) }); counted > 3 {
		t.Errorf("%d requests were counted", counted)
	}
	w.Forge.Unheard(func() { repos[3].OpenIssue("alice", "Slow", "@bob") })
	w.Advance(15 * time.Minute)
	w.WantPull("bob", "alice opened issue #2: Slow", "mentioned", 1)
}

func TestAListThatGrowsPastAFullPageIsReadWhole(t *testing.T) {
	t.Parallel()
	w, _ := gitHubOrg(t, 0, 0)
	for i := range 50 {
		w.Acme.Join(fmt.Sprint("more", i))
	}
	w.AddUser("dave")
	w.Connect("dave")
	w.WantRows("org_members", 200)
	w.Acme.Join("dave")
	w.Settle()
	w.As("dave").Get(connectiontest.RepoAPI)
}

func TestARequestToATeamCostsNoQuotaAndOutlastsTheForge(t *testing.T) {
	t.Parallel()
	w, repos := gitHubOrg(t, 3, 0)
	w.Forge.SetQuota(5000)
	w.Connect("bob")
	want := func(n int) {
		t.Helper()
		w.Settle()
		if lines := w.Inbox("bob").Items; len(lines) != n || lines[0].Message != "alice asked your team core to review #1: Add rate limits" {
			t.Fatalf("want %d requests, got %+v", n, lines)
		}
	}
	pull := repos[0].OpenPull("alice", "Add rate limits", "")
	w.Settle()
	calls := w.Forge.Calls("")
	if counted := countedDuring(w, func() { pull.AskTeam("alice", "core") }); counted != 0 || w.Forge.Calls("")-calls != 1 {
		t.Errorf("%d requests, of which %d were counted", w.Forge.Calls("")-calls, counted)
	}
	want(1)

	w.Forge.Fail("/api/", forgetest.ServerError)
	repos[1].OpenPull("alice", "Add rate limits", "").AskTeam("alice", "core")
	want(2)

	w.Forge.Mend()
	w.Forge.UseUpQuota()
	w.Sync().Want(http.StatusUnprocessableEntity, "rate limit")
	calls = w.Forge.Calls("/teams")
	repos[2].OpenPull("alice", "Add rate limits", "").AskTeam("alice", "core")
	want(3)
	if w.Forge.Calls("/teams") != calls {
		t.Error("the forge was called during its rate limit")
	}
}

func TestNoEventWaitsBehindARunningSync(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		w.Acme.Team("core", "bob")
		w.Connect("bob")
		hanging, release := w.Forge.Hang(map[bool]string{true: "/projects?", false: "/acme/repos"}[w.Forge.Kind == model.GitLab])
		defer release()
		w.Jump(15 * time.Minute)
		<-hanging
		w.Acme.Repo("fresh", true).OpenIssue("alice", "Slow", "@acme/core")
		// This waits for the partial sync that the webhook began, or else runs it.
		w.Must(w.Hub.RunPartialSync(t.Context(), 1))
		w.WantLine("bob", "alice opened issue #1: Slow", "team_mention", 1)
	})
}

func TestALargeConnectionPassesOverIdleRepositoriesUntilTheyWake(t *testing.T) {
	t.Parallel()
	w, repos := gitHubOrg(t, 250, 2)
	repos[100].Watch("carol")
	repos[101].Grant(forgetest.Member, "dave")
	w.AddUser("dave")
	w.Forge.SetQuota(5000)
	if counted := countedDuring(w, func() { w.Connect("bob", "carol", "dave") }); counted > 300 || stateOfSync(w).SyncedAt == nil {
		t.Fatalf("after %d requests: %+v", counted, stateOfSync(w))
	}
	w.As("bob").Get("/api/repos/acme@corp/repo249")

	repos[100].OpenIssue("alice", "By webhook", "")
	w.WantPull("carol", "alice opened issue #1: By webhook", "watching", 1)

	w.Forge.Unheard(func() { repos[101].OpenIssue("alice", "By catch-up", "@dave") })
	w.Advance(15 * time.Minute)
	w.WantPull("dave", "alice opened issue #1: By catch-up", "mentioned", 1)

	repos[102].Grant(forgetest.Member, "dave")
	w.Settle()
	w.As("dave").Get("/api/repos/acme@corp/repo102")

	before := w.Rows("synced_repos WHERE turn_at IS NOT NULL")
	w.Advance(15 * time.Minute)
	if after := w.Rows("synced_repos WHERE turn_at IS NOT NULL"); after <= before {
		t.Errorf("no idle repository had a turn: %d, and %d before", after, before)
	}
}

func TestWithoutABasePermissionEveryRepositoryOfALargeConnectionIsRead(t *testing.T) {
	t.Parallel()
	w, _ := gitHubOrg(t, 210, 0)
	w.Acme.LetMembersRead(false)
	w.Forge.SetQuota(5000)
	w.Connect("bob")
	if n := w.Rows("repo_permissions WHERE permission > 0 AND repo_id IN (SELECT repo_id FROM synced_repos) AND user_id = (SELECT id FROM users WHERE login = 'bob')"); n != 211 {
		t.Errorf("bob reads %d repositories", n)
	}
}

func TestARepositoryThatNeedsMoreThanTheQuotaKeepsNoOtherWaiting(t *testing.T) {
	t.Parallel()
	w, repos := gitHubOrg(t, 2, 0)
	repos[1].OpenPull("alice", "Small", "").Ask("alice", "carol")
	w.Jump(time.Hour)
	for range 120 {
		repos[0].OpenPull("alice", "One of many", "").Ask("alice", "bob")
	}
	repos[0].Push("alice", "The latest")
	w.Jump(40 * 24 * time.Hour)
	w.Forge.SetQuota(120)
	w.Connect("bob", "carol")
	w.Advance(time.Hour)
	w.As("carol").Get("/api/user/reviews").Want(http.StatusOK, "Small")
	if stateOfSync(w).SyncedAt != nil {
		t.Fatal("the large repository fits in the quota")
	}
	finishSync(w, time.Hour)
	w.WantRows("review_requests WHERE state = 'open'", 121)
}

func TestGitLabsLimitOnListsOfMembersOnlyPausesASync(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitLab)
	w.Forge.UseRealPages()
	for i := range 20 {
		w.Acme.Repo(fmt.Sprint("repo", i), true).Grant(forgetest.Member, "bob")
	}
	w.Forge.LimitMemberLists(5)
	w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": model.GitLab, "url": w.Forge.URL, "token": forgetest.Token})
	finishSync(w, time.Minute)
	w.WantRows(forgeGrants, 41)
	if read := w.Forge.Calls("/api/v4/projects/" + fmt.Sprint(w.Repo.ID) + "/members/all"); read != 1 {
		t.Errorf("the first project's members were read %d times", read)
	}
}

func TestOneRepositoryThatFailsHoldsUpNoChangeOfAccess(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	web := w.Acme.Repo("web", true)
	web.Grant(forgetest.Member, "bob")
	w.Connect("bob")
	w.Forge.Fail("/acme/api/", forgetest.ServerError)
	w.Forge.Unheard(func() { web.Revoke("bob") })
	w.Sync().Want(http.StatusUnprocessableEntity, "server failed")
	w.As("bob").Get("/api/repos").WantNot("acme@corp")
}

func TestKeptAnswersHoldNoText(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Connect()
	keepExcerpts(w.App, false)
	w.Forge.Unheard(func() {
		w.Repo.OpenPull("alice", "Add rate limits", "An aardvark").Comment("alice", "An aardvark").ReviewLine("bob", "An aardvark").Head().Run("CI", "test")
		w.Repo.OpenIssue("alice", "Slow", "An aardvark")
		w.Repo.Push("alice", "Tidy up").Comment("alice", "An aardvark")
		w.Repo.Release("alice", "v1", "The first")
	})
	w.Sync().Want(http.StatusOK)
	w.Sync().Want(http.StatusOK)
	if w.Rows("forge_answers") == 0 {
		t.Error("no answer is kept")
	}
	w.WantErased("aardvark")
}
