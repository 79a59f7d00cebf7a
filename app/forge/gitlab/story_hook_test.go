package gitlab_test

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

const createHook = connectiontest.API + "/organizations/acme/hook"

func wantHooks(t *testing.T, w connectiontest.World, want int) {
	t.Helper()
	if got := w.Acme.HookCount(); got != want {
		t.Errorf("the group and its projects have %d hooks, want %d", got, want)
	}
}

func TestAPaidGroupGetsOneHookAndAFreeOneAHookOnEachProject(t *testing.T) {
	t.Parallel()
	for isFree, hooks := range map[bool]int{false: 1, true: 2} {
		w := connectiontest.NewWorld(t, model.GitLab)
		w.Acme.SetFreePlan(isFree)
		w.Acme.Repo("web", true)
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("bob")
		wantHooks(t, w, hooks)
		w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
		w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
	}
}

func TestAGroupHookThatThePlanDoesNotRunIsReportedAndReplaced(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitLab)
	w.Repo.Grant(forgetest.Member, "bob")
	w.Connect("bob")
	w.Acme.SetFreePlan(true)
	w.Sync()
	w.Notices().Want(http.StatusOK, "free plan never runs it")
	w.SignIn("root").Get(connectiontest.Page).Want(http.StatusOK, "free plan never runs it").WantNot("its webhook is set up")

	w.Admin().Post(createHook, nil)
	wantHooks(t, w, 1)
	w.Sync()
	w.Notices().WantNot("webhook")
	w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)

	w.Acme.SetFreePlan(false)
	w.Sync()
	w.Notices().WantNot("webhook")
}

// connectWithoutHook connects a group on the free plan that has so many projects.
func connectWithoutHook(t *testing.T, projects int) (connectiontest.World, []*forgetest.Repo) {
	w := connectiontest.NewWorld(t, model.GitLab)
	w.Forge.UseRealPages()
	w.Acme.SetFreePlan(true)
	repos := []*forgetest.Repo{w.Repo}
	for i := 1; i < projects; i++ {
		repos = append(repos, w.Acme.Repo(fmt.Sprint("project-", i), true))
	}
	w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": w.Forge.Kind, "url": w.Forge.URL, "token": forgetest.Token})
	w.Settle()
	return w, repos
}

func TestASyncChecksOnlyTheHooksOfTheMostActiveProjects(t *testing.T) {
	t.Parallel()
	w, _ := connectWithoutHook(t, 120)
	w.Admin().Post(createHook, nil)
	wantHooks(t, w, 120)
	w.Advance(time.Minute)
	w.Acme.Repo("fresh", true)
	before := w.Forge.Calls("/hooks")
	w.Sync()
	w.Notices().Want(http.StatusOK, "is missing from 1 of its 100 most recently active projects")
	if n := w.Forge.Calls("/hooks") - before; n > 101 {
		t.Errorf("the sync listed hooks %d times", n)
	}
}

func TestHooksThatWereCutShortGoOnWithTheProjectsThatHaveNone(t *testing.T) {
	t.Parallel()
	w, repos := connectWithoutHook(t, 20)
	w.Admin().Post(createHook, nil)
	w.Advance(time.Minute)
	fresh := w.Acme.Repo("fresh", true)
	w.Forge.Fail(fmt.Sprintf("/projects/%d/hooks/", repos[9].ID), forgetest.ServerError)
	w.Admin().Try(http.MethodPost, createHook, nil).Want(http.StatusUnprocessableEntity, "of 21 projects, and then the forge's server failed", "Create it again to go on")
	if n := w.Forge.Calls(fmt.Sprintf("POST /api/v4/projects/%d/hooks", fresh.ID)); n != 1 {
		t.Errorf("the newest project, which had no hook, was given %d", n)
	}
	w.Forge.Mend()
	w.Admin().Post(createHook, nil)
	wantHooks(t, w, 21)
}

func TestAProjectThatRefusesItsHookDoesNotStopTheOthers(t *testing.T) {
	t.Parallel()
	w, repos := connectWithoutHook(t, 6)
	w.Forge.Fail(fmt.Sprintf("/projects/%d/hooks", repos[0].ID), forgetest.Forbidden)
	w.Admin().Try(http.MethodPost, createHook, nil).Want(http.StatusUnprocessableEntity, "made on 5 of 6 projects", "lacks a permission")
	wantHooks(t, w, 5)
}

func TestAnAddressThatGitLabRefusesSaysWhatToSwitchOn(t *testing.T) {
	t.Parallel()
	for _, isFree := range []bool{false, true} {
		w, _ := connectWithoutHook(t, 20)
		w.Acme.SetFreePlan(isFree)
		w.Forge.RefuseLocalHooks()
		w.Admin().Try(http.MethodPost, createHook, nil).
			Want(http.StatusUnprocessableEntity, w.URL+"/hooks/corp", "Allow requests to the local network", "Outbound requests")
		if n := w.Forge.Calls("POST /api/v4/projects/"); n > 5 {
			t.Errorf("%d projects were tried", n)
		}
	}
}
