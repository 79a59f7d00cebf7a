package connection_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestTheListOfReadersIsAllThatASyncNeeds(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		readers := map[bool]string{true: "/members/all", false: "/collaborators"}[w.Forge.Kind == model.GitLab]
		w.Connect("bob", "carol")
		w.Forge.KnowOnly(readers)
		fresh := w.Acme.Repo("fresh", true)
		fresh.Grant(forgetest.Member, "adam", "ann", "bob")
		fresh.OpenPull("alice", "Add rate limits", "@carol").Ask("alice", "bob")
		w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
		w.Sync().Want(http.StatusOK, `"gaps":[]`)
		w.WantInbox("carol")

		fresh.Revoke("bob")
		w.Sync().Want(http.StatusOK)
		w.WantInbox("bob")
	})
}

func TestAnAddressThatKnowsNothingTakesNobodysAccess(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("bob")
		w.Forge.Fail("/", forgetest.NotFound)
		w.Sync().Want(http.StatusUnprocessableEntity, "no such thing")
		w.As("bob").Get(connectiontest.RepoAPI)
	})
}

func TestFailingExtrasHoldUpNoChangeOfAccess(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob", "carol")
		w.Repo.Watch("carol")
		w.Connect("bob", "carol")
		w.Forge.Fail("/subscribers", forgetest.ServerError)
		w.Forge.Fail("/hooks", forgetest.ServerError)
		w.Repo.Revoke("bob")
		w.Sync().Want(http.StatusOK)
		w.As("bob").Try(http.MethodGet, connectiontest.RepoAPI, nil).Want(http.StatusNotFound)
		if w.Forge.Kind != model.GitLab {
			w.Repo.OpenPull("alice", "Add rate limits", "")
			w.WantPull("carol", "alice opened pull request #1: Add rate limits", "watching", 1)
		}

		w.Forge.Fail("/issues", forgetest.ServerError)
		w.Repo.Revoke("carol")
		w.Sync().Want(http.StatusUnprocessableEntity, "server failed")
		w.As("carol").Try(http.MethodGet, connectiontest.RepoAPI, nil).Want(http.StatusNotFound)
	})
}

func TestTeamsAreReadWhereTheirOrganizationIsNot(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Repo.Grant(forgetest.Member, "bob")
	w.Connect("bob")
	w.Forge.Fail("/orgs/acme$", forgetest.NotFound)
	w.Forge.Fail("/acme/members", forgetest.NotFound)
	w.Acme.Team("api", "bob")
	w.Repo.OpenPull("alice", "Add rate limits", "").AskTeam("alice", "api")
	w.WantPull("bob", "alice asked your team api to review #1: Add rate limits", "review_requested", 1)
}

func TestAPublicRepositoryNeedsNoListOfReadersUntilItIsPrivate(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	docs := w.Acme.Repo("docs", false)
	w.Forge.Fail("/docs/collaborators", forgetest.Forbidden)
	w.Connect("bob")
	docs.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)

	docs.MakePrivate()
	w.Sync().Want(http.StatusOK, "acme/docs: the token lacks a permission")
	w.WantInbox("bob")
}

func TestARepositoryDoesNotTakeTheReadersOfOneThatTookItsName(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("bob", "carol")
		w.Repo.OpenIssue("alice", "A secret", "@bob")
		w.Settle()
		w.Repo.Delete()
		w.Acme.Repo("api", true).Grant(forgetest.Member, "bob", "carol")
		w.Sync().Want(http.StatusOK, "it is deleted or hidden")
		w.WantInbox("bob")
		w.As("carol").Get(connectiontest.RepoAPI)
	})
}

func TestAGitLabProjectWithoutTheWebhookOfItsNeighboursIsNoticed(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitLab)
	w.Forge.Fail("/groups/acme/hooks", forgetest.NotFound)
	w.Connect()
	w.Acme.Repo("fresh", true)
	w.Sync()
	w.Notices().Want(http.StatusOK, "is missing from 1 of its 2 projects")
	w.Admin().Post(connectiontest.API+"/organizations/acme/hook", nil)
	w.Notices().WantNot("missing")
}

func TestNoStoredSecretFollowsAConnectionToAnotherAddress(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Connect()
	w.OpenSignIn("corp")
	other := forgetest.New(t, model.Gitea, w.Now)
	w.Admin().Patch(connectiontest.API, apptest.JSON{"url": w.Forge.URL + "/", "secret": "another"})
	w.Admin().Try(http.MethodPatch, connectiontest.API, apptest.JSON{"url": other.URL}).Want(http.StatusUnprocessableEntity, "needs the API token again")
	w.Stranger().Get("/login").Want(http.StatusOK, "Sign in with Gitea")
	w.Advance(time.Hour)
	if n := other.Calls(""); n != 0 {
		t.Errorf("the other address had %d calls", n)
	}

	w.SignIn("root").Post(connectiontest.Page, url.Values{"url": {other.URL}, "moved_token": {"not the stored one"}})
	w.Sync().Want(http.StatusUnprocessableEntity, "refused the token")
	w.Stranger().Get("/login").WantNot("Sign in with")
}

func TestARequestInARepositoryJustMadePrivateReachesItsNewReader(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		docs := w.Acme.Repo("docs", false)
		w.Connect("bob")
		docs.MakePrivate()
		var pull *forgetest.Thread
		w.Forge.Unheard(func() {
			docs.Grant(forgetest.Member, "bob")
			pull = docs.OpenPull("alice", "Add rate limits", "")
		})
		pull.Ask("alice", "bob")
		w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
	})
}
