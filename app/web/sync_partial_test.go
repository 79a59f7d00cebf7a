package web_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestTheListOfReadersIsAllThatASyncNeeds(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		readers := map[bool]string{true: "/members/all", false: "/collaborators"}[w.forge.Kind == model.GitLab]
		w.connect("bob", "carol")
		w.forge.KnowOnly(readers)
		fresh := w.acme.Repo("fresh", true)
		fresh.Grant(forgetest.Member, "adam", "ann", "bob")
		fresh.OpenPull("alice", "Add rate limits", "@carol").Ask("alice", "bob")
		w.wantPull("bob", askedForLimits, "review_requested", 1)
		w.sync().Want(http.StatusOK, `"gaps":[]`)
		w.WantInbox("carol")

		fresh.Revoke("bob")
		w.sync().Want(http.StatusOK)
		w.WantInbox("bob")
	})
}

func TestAnAddressThatKnowsNothingTakesNobodysAccess(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob")
		w.connect("bob")
		w.forge.Fail("/", forgetest.NotFound)
		w.sync().Want(http.StatusUnprocessableEntity, "no such thing")
		w.As("bob").Get(syncRepo)
	})
}

func TestFailingExtrasHoldUpNoChangeOfAccess(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob", "carol")
		w.repo.Watch("carol")
		w.connect("bob", "carol")
		w.forge.Fail("/subscribers", forgetest.ServerError)
		w.forge.Fail("/hooks", forgetest.ServerError)
		w.repo.Revoke("bob")
		w.sync().Want(http.StatusOK)
		w.As("bob").Try(http.MethodGet, syncRepo, nil).Want(http.StatusNotFound)
		if w.forge.Kind != model.GitLab {
			w.repo.OpenPull("alice", "Add rate limits", "")
			w.wantPull("carol", "alice opened pull request #1: Add rate limits", "watching", 1)
		}

		w.forge.Fail("/issues", forgetest.ServerError)
		w.repo.Revoke("carol")
		w.sync().Want(http.StatusUnprocessableEntity, "server failed")
		w.As("carol").Try(http.MethodGet, syncRepo, nil).Want(http.StatusNotFound)
	})
}

func TestTeamsAreReadWhereTheirOrganizationIsNot(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.GitHub)
	w.repo.Grant(forgetest.Member, "bob")
	w.connect("bob")
	w.forge.Fail("/orgs/acme$", forgetest.NotFound)
	w.forge.Fail("/acme/members", forgetest.NotFound)
	w.acme.Team("api", "bob")
	w.repo.OpenPull("alice", "Add rate limits", "").AskTeam("alice", "api")
	w.wantPull("bob", "alice asked your team api to review #1: Add rate limits", "review_requested", 1)
}

func TestAPublicRepositoryNeedsNoListOfReadersUntilItIsPrivate(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.GitHub)
	docs := w.acme.Repo("docs", false)
	w.forge.Fail("/docs/collaborators", forgetest.Forbidden)
	w.connect("bob")
	docs.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	w.wantPull("bob", askedForLimits, "review_requested", 1)

	docs.MakePrivate()
	w.sync().Want(http.StatusOK, "acme/docs: the token lacks a permission")
	w.WantInbox("bob")
}

func TestARepositoryDoesNotTakeTheReadersOfOneThatTookItsName(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob")
		w.connect("bob", "carol")
		w.repo.OpenIssue("alice", "A secret", "@bob")
		w.Settle()
		w.repo.Delete()
		w.acme.Repo("api", true).Grant(forgetest.Member, "bob", "carol")
		w.sync().Want(http.StatusOK, "it is deleted or hidden")
		w.WantInbox("bob")
		w.As("carol").Get(syncRepo)
	})
}

func TestAGitLabProjectWithoutTheWebhookOfItsNeighboursIsNoticed(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.GitLab)
	w.forge.Fail("/groups/acme/hooks", forgetest.NotFound)
	w.connect()
	w.acme.Repo("fresh", true)
	w.sync()
	w.notices().Want(http.StatusOK, "is missing from 1 of its 2 projects")
	w.Admin().Post(syncAPI+"/organizations/acme/hook", nil)
	w.notices().WantNot("missing")
}

func TestNoStoredSecretFollowsAConnectionToAnotherAddress(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.Gitea)
	w.connect()
	w.openSignIn("corp")
	other := forgetest.New(t, model.Gitea, w.Now)
	w.Admin().Patch(syncAPI, JSON{"url": w.forge.URL + "/", "secret": "another"})
	w.Admin().Try(http.MethodPatch, syncAPI, JSON{"url": other.URL}).Want(http.StatusUnprocessableEntity, "needs the API token again")
	w.Stranger().Get("/login").Want(http.StatusOK, "Sign in with Gitea")
	w.Advance(time.Hour)
	if n := other.Calls(""); n != 0 {
		t.Errorf("the other address had %d calls", n)
	}

	w.SignIn("root").Post(syncPage, url.Values{"url": {other.URL}, "moved_token": {"not the stored one"}})
	w.sync().Want(http.StatusUnprocessableEntity, "refused the token")
	w.Stranger().Get("/login").WantNot("Sign in with")
}

func TestARequestInARepositoryJustMadePrivateReachesItsNewReader(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		docs := w.acme.Repo("docs", false)
		w.connect("bob")
		docs.MakePrivate()
		var pull *forgetest.Thread
		w.forge.Unheard(func() {
			docs.Grant(forgetest.Member, "bob")
			pull = docs.OpenPull("alice", "Add rate limits", "")
		})
		pull.Ask("alice", "bob")
		w.wantPull("bob", askedForLimits, "review_requested", 1)
	})
}
