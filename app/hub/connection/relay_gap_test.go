package connection_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

const (
	noGap       = `"hooks":[],"unchecked":null`
	orgHookAPI  = connectiontest.API + "/organizations/acme/hook"
	relayOfRepo = connectiontest.RepoAPI + "/hooks"
	relayOfOrg  = "/api/orgs/acme@corp/hooks"
	relayOfAll  = connectiontest.API + "/hooks"
)

// gapOf makes a relay that is switched off, so that it needs no receiver. It gives the paths of its gap in the API and of its page.
func gapOf(w connectiontest.World, hooks string, events ...string) (api, page string) {
	w.T.Helper()
	var hook apptest.Webhook
	w.Admin().Post(hooks, apptest.JSON{"url": "https://ci.example.com/hook", "content_type": "forge", "events": events, "active": false}).Into(&hook)
	return hook.API() + "/gap", hook.Page()
}

// unusedEvents has two events that Belfry's own webhook lacks: one by a relay's name and by the API's, and another by the API's.
var unusedEvents = map[model.ForgeKind]struct{ name, field, other string }{
	model.GitHub: {"create", "create", "gollum"},
	model.Gitea:  {"create", "create", "wiki"},
	model.GitLab: {"tag_push", "tag_push_events", "wiki_page_events"},
}

func wantOneHookWith(w connectiontest.World, events ...string) {
	w.T.Helper()
	hooks := w.Acme.HookEvents()
	if len(hooks) != 1 || slices.ContainsFunc(events, func(event string) bool { return !slices.Contains(hooks[0], event) }) {
		w.T.Fatalf("want one hook with %v, got %v", events, hooks)
	}
}

func TestAMissingEventIsShownAddedAndKept(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		unused := unusedEvents[w.Forge.Kind]
		w.Acme.Join("bob")
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("alice", "bob")
		gap, page := gapOf(w, relayOfRepo, "push", unused.name)
		w.Admin().Get(gap).Want(http.StatusOK, `"missing":["`+unused.name+`"]`, `"may_mend":true`)

		w.Acme.TickOnHooks(unused.other)
		alice := w.SignIn("alice")
		form := alice.Get(page).Want(http.StatusOK, "webhook for acme does not send 1 event that this relay wants").Form(page + "/gap")
		alice.Post(page+"/gap", form).Want(http.StatusSeeOther)
		alice.Get(page).WantNot("does not send")
		wantOneHookWith(w, unused.field, unused.other)

		// The secret and the other events have survived.
		w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
		w.WantLine("bob", w.Say(connectiontest.WorldRequest), "review_requested", 1)
		w.Sync().Want(http.StatusOK)
		w.Admin().Get(connectiontest.API+"/organizations").Want(http.StatusOK, `"hook_outdated":false`)
		w.Admin().Post(gap, nil).Want(http.StatusOK, noGap)

		w.Admin().Post(orgHookAPI, nil)
		wantOneHookWith(w, unused.field, unused.other)

		w.Acme.DeleteHooks()
		w.Sync().Want(http.StatusOK)
		alice.Get(page).Want(http.StatusOK, "webhook for acme has been deleted")
		w.Admin().Try(http.MethodPost, gap, nil).Want(http.StatusUnprocessableEntity, "has been deleted")
		w.Admin().Post(orgHookAPI, nil)
		wantOneHookWith(w, unused.field)
		w.Advance(time.Minute)
		w.Admin().Get(gap).Want(http.StatusOK, noGap)
	})
}

func TestARepositorysAdministratorIsToldWhomToAsk(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Acme.Join("bob", "carol")
	w.Repo.Grant(forgetest.Maintainer, "bob")
	w.Connect("alice", "bob", "carol")
	gap, page := gapOf(w, relayOfRepo, "create")

	w.SignIn("bob").Get(page).Want(http.StatusOK, "Ask an owner of acme, or an administrator of Belfry").WantNot("Add it on GitHub")
	w.As("bob").Try(http.MethodPost, gap, nil).Want(http.StatusUnprocessableEntity, "only by an owner of acme")
	w.As("bob").Get(gap).Want(http.StatusOK, `"missing":["create"]`, `"may_mend":false`)
	w.As("carol").Try(http.MethodGet, gap, nil).Want(http.StatusNotFound)
	w.As("alice").Post(gap, nil).Want(http.StatusOK, noGap)
}

func TestAllEventsMeansThoseThatTheForgeHas(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Forge.LackEvents("package", "emoji_events")
		w.Connect()
		gap, _ := gapOf(w, relayOfOrg, "*")
		w.Admin().Get(gap).Want(http.StatusOK, `"`+unusedEvents[w.Forge.Kind].name+`"`, `"needed":[]`).WantNot("merge_group", "action_run", "_alert", `"ping"`)
		w.Admin().Post(gap, nil).Want(http.StatusOK, noGap)
		w.Sync().Want(http.StatusOK)
		w.Admin().Get(gap).Want(http.StatusOK, noGap)
	})
}

func TestAnEventThatTheForgeRefusesDoesNotHoldUpTheOthers(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		unused := unusedEvents[w.Forge.Kind]
		other := map[model.ForgeKind]string{model.GitHub: "gollum", model.Gitea: "wiki", model.GitLab: "wiki_page"}[w.Forge.Kind]
		w.Forge.LackEvents(unused.field)
		w.Connect("alice")
		gap, page := gapOf(w, relayOfOrg, unused.name, other)
		w.Admin().Post(gap, nil).Want(http.StatusOK, `"missing":["`+unused.name+`"],"refused":["`+unused.name+`"]`)
		w.SignIn("alice").Get(page).Want(http.StatusOK, "did not take the following")
		wantOneHookWith(w, unused.other)

		w.Forge.LackEvents()
		w.Admin().Post(gap, nil).Want(http.StatusOK, noGap)
	})
}

func TestARelayOfAConnectionCoversEachOrganization(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Forge.Org("beta", "alice").Repo("web", false)
	w.Forge.Org("gamma", "alice").Repo("docs", false)
	w.Connect()
	w.Admin().Post(connectiontest.API+"/organizations/beta/hook", nil)
	w.Admin().Put(connectiontest.API+"/organizations", apptest.JSON{"organizations": []string{"gamma"}})
	w.Sync().Want(http.StatusOK)
	awaited, _ := gapOf(w, "/api/repos/beta@corp/soon/hooks", "create")
	w.Admin().Get(awaited).Want(http.StatusOK, `"organization":"beta"`, `"unchecked":null`).WantNot("acme")

	gap, _ := gapOf(w, relayOfAll, "create")
	w.Admin().Get(gap).Want(http.StatusOK, `"organization":"acme"`, `"organization":"beta"`)
	w.Admin().Post(gap, nil).Want(http.StatusOK, `"hooks":[],"unchecked":"not_seen","unchecked_organizations":["gamma"]`)
	w.Admin().Get(awaited).Want(http.StatusOK, noGap)
}

func TestAFailedMendSaysWhyAndClaimsNothing(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Connect()
	gap, _ := gapOf(w, relayOfRepo, "create")
	w.Forge.Fail("/hooks/", forgetest.Forbidden)
	w.Admin().Try(http.MethodPost, gap, nil).Want(http.StatusUnprocessableEntity, "could not be added to the webhook of acme: the token lacks a permission")
	w.Admin().Get(gap).Want(http.StatusOK, `"missing":["create"],"refused":[]`)

	w.Forge.Mend()
	w.Acme.DeleteHooks()
	w.Admin().Try(http.MethodPost, gap, nil).Want(http.StatusUnprocessableEntity, "deleted or switched off")
	w.Admin().Get(gap).Want(http.StatusOK, `"fault":"has been deleted"`, `"missing":[]`)
	if count := w.Acme.HookCount(); count != 0 {
		t.Errorf("the mend made %d hooks", count)
	}
}

func TestWithoutATokenThePageSaysWhatToTick(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Connect()
	gap, page := gapOf(w, relayOfOrg, "issue_comment", "pull_request_review_approved")
	w.Admin().Delete(connectiontest.API + "/token")
	w.Admin().Get(gap).Want(http.StatusOK, `"needed":["issue_comment","pull_request_comment","pull_request_review"],"hooks":[],"unchecked":"no_token"`)
	w.Admin().Try(http.MethodPost, gap, nil).Want(http.StatusUnprocessableEntity, "have to be ticked on Gitea")
	w.SignIn("root").Get(page).Want(http.StatusOK, "Without an API token Belfry cannot see which events Gitea sends it", "pull_request_comment")
}

func TestEventsThatCannotComeAreNamed(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Connect("alice")
	reasons := map[string]string{"merge_group": "only_to_apps", "sponsorship": "other_hook", "org_block": "no_repository", "agent_session": "unknown"}
	gap, page := gapOf(w, relayOfRepo, "merge_group", "sponsorship", "org_block", "agent_session")
	for event, reason := range reasons {
		w.Admin().Get(gap).Want(http.StatusOK, noGap, `{"event":"`+event+`","reason":"`+reason+`"}`)
	}
	w.SignIn("alice").Get(page).Want(http.StatusOK, "is sent only to GitHub Apps", "is not an event that GitHub is known to send", "is about no repository")

	w.Acme.TickOnHooks("agent_session")
	w.Sync().Want(http.StatusOK)
	w.Admin().Get(gap).WantNot("agent_session")
}

func TestOnGitLabsFreePlanEachProjectsHookIsMended(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitLab)
	w.Acme.SetFreePlan(true)
	w.Acme.Repo("web", false)
	w.Connect("alice")
	gap, page := gapOf(w, relayOfOrg, "job", "project")
	w.SignIn("alice").Get(page).Want(http.StatusOK, "Not every project of acme sends Belfry 1 event", "webhook on this GitLab does not offer")
	w.Admin().Post(gap, nil).Want(http.StatusOK, `"missing":[],"refused":[],"unavailable":["project"]`)
	hooks := w.Acme.HookEvents()
	if len(hooks) != 2 || !slices.Contains(hooks[0], "job_events") || !slices.Contains(hooks[1], "job_events") {
		t.Errorf("got %v", hooks)
	}
}

func TestAnAppsEventsAreChangedOnGitHub(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewAppWorld(t)
	app := w.ConnectApp("alice")
	gap, page := gapOf(w.World, relayOfRepo, "push", "merge_group", "repository_import")
	w.Admin().Get(gap).Want(http.StatusOK, `"missing":["merge_group"]`, `"may_mend":false`, `"reason":"not_to_apps"`)
	w.SignIn("alice").Get(page).Want(http.StatusOK, w.Forge.URL+"/organizations/acme/settings/apps/").WantNot("Add it on GitHub")
	w.Admin().Try(http.MethodPost, gap, nil).Want(http.StatusUnprocessableEntity, "only on GitHub")

	app.Subscribe("merge_group")
	w.Advance(5 * time.Minute)
	w.Admin().Get(gap).Want(http.StatusOK, noGap)
}
