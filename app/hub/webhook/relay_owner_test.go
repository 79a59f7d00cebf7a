package webhook_test

import (
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

func TestAForkGoesToTheRelaysOfTheRepositoryThatWasForked(t *testing.T) {
	t.Parallel()
	for _, kind := range []model.ForgeKind{model.GitHub, model.Gitea} {
		w := newRelayWorld(t, kind)
		w.relay(apiRepo, "/source")
		w.relay("/api/orgs/globex@corp", "/fork")
		made := apptest.JSON{"id": 7, "full_name": "globex/api", "owner": apptest.JSON{"id": 6, "login": "globex"}}
		fork := w.Request("fork", apptest.JSON{w.Pick("repository", "forkee"): w.Repo, w.Pick("forkee", "repository"): made, "sender": connectiontest.Account("bob")})
		w.Send(fork)
		w.wantAt("/source", fork)
		w.wantAt("/fork")
	}
}

func TestARelayGetsTheFirstEventOfARepositoryWhoseOrganizationWasRenamed(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	w.Send(w.push(2, "acme/web", "refs/heads/main"))
	w.relay(apiRepo, "/ci")
	first := w.push(1, "apex/api", "refs/heads/main") // push gives both names one id, since they have one length
	w.Send(first)
	w.wantAt("/ci", first)
}

func TestARelayCanAwaitARepositoryThatOnlyItsMakersOwnTokenHasBrought(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.GitHub, apptest.Env("WEBHOOK_ALLOWED_HOSTS", "127.0.0.1:9"))
	w.Mention("Crash", "bob")
	bob := w.Join("bob")
	relay := apptest.JSON{"url": "http://127.0.0.1:9", "content_type": "forge", "active": false}
	bob.Try("POST", apiRepo+"/hooks", relay).Want(404)

	_, err := w.SQL().Exec("UPDATE users SET is_admin = 1 WHERE login = 'bob'")
	w.Must(err)
	bob.Post(apiRepo+"/hooks", relay)
	bob.Get(apiRepo+"/hooks").Want(200, `"awaits":"acme@corp/api"`)
}

func TestARepositorysRelayGoesWithItAndItsOrganizationsHearsOfThat(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	w.Send(w.Pull("opened", "alice"))
	hook := w.relay(apiRepo, "/repo")
	w.relay(acmeOrg, "/org")
	deleted := w.Event("repository", "deleted", "alice", nil)
	w.Send(deleted)
	w.wantAt("/org", deleted)
	w.wantAt("/repo")
	w.Admin().Try("GET", hook.API(), nil).Want(404)
}
