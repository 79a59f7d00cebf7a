package personal_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

func TestStoryAPollBringsExcerptsWithTheirEditsAndDeletions(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob := w.Join("bob")
		pull := w.Repo.OpenPull("alice", "Add rate limits", "Caps each token. <!-- civet -->").Ask("alice", "bob")
		bob.Poll()
		w.WantExcerpt("bob", "alice: Caps each token.")

		pull.Comment("carol", "@bob an aardvark\n\n    civet").Comment("alice", "Same here.")
		bob.Poll()
		w.WantExcerpt("bob", "carol: @bob an aardvark")
		w.WantErased("civet")

		pull.Reword("A badger.")
		pull.Comment("alice", "@bob reworded.")
		bob.Poll()
		w.WantExcerpt("bob", "carol: A badger.")
		w.WantErased("aardvark")
		w.WantErased("Caps each")

		w.Pass(w.Config.PollInterval)
		pull.DeleteComment("alice").Comment("carol", "@bob done.")
		bob.Poll()
		w.WantErased("reworded")
	})
}

func TestStoryAPollStoresNoTextWhileExcerptsAreOff(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		w.Repo.OpenPull("alice", "Imported", "@bob an aardvark").Ask("alice", "bob")
		w.Name()
		w.Admin().Patch(connectiontest.API, apptest.JSON{"keep_excerpts": false})
		bob := w.Join("bob")
		w.Repo.OpenIssue("alice", "New", "An aardvark").Comment("alice", "@bob an aardvark")
		bob.Poll()
		bob.WantUnreadHere("Imported", "New")
		w.WantErased("aardvark")
	})
}

func TestStoryATokensExcerptIsItsOwnersAloneAndGoesWithIt(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		connectTeam(w)
		bob := w.Join("bob")
		var issue *forgetest.Thread
		w.Forge.Unheard(func() { issue = w.Repo.OpenIssue("alice", "Crash", "") })
		issue.Comment("alice", "@bob @carol a badger")
		bob.Poll()

		// The team's next sync, which would bring these for everyone, is minutes away.
		w.Forge.Unheard(func() {
			issue.Reword("@bob @carol an aardvark")
			issue.Comment("alice", "@bob another aardvark")
		})
		bob.Poll()
		w.WantExcerpt("bob", "alice: @bob @carol an aardvark")
		bob.Get("/acme@corp/api/issues/1").Want(http.StatusOK, "another aardvark").WantNot("badger")
		w.WantExcerpt("carol", "alice: @bob @carol a badger")
		w.SignIn("root").Get("/acme@corp/api/issues/1").WantNot("aardvark")

		bob.Delete(personaltest.TokenAPI)
		w.WantExcerpt("bob", "alice: @bob @carol a badger")
		w.Settle()
		wantNothingStored(w, "aardvark")
	})
}

func TestStoryTheTeamsEditReplacesWhatATokenBrought(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		connectTeam(w)
		bob := w.Join("bob")
		var issue *forgetest.Thread
		w.Forge.Unheard(func() { issue = w.Repo.OpenIssue("alice", "Crash", "").Comment("alice", "@bob an aardvark") })
		bob.Poll()
		w.WantExcerpt("bob", "alice: @bob an aardvark")

		issue.Reword("@bob a badger")
		w.Sync().Want(http.StatusOK)
		w.WantExcerpt("bob", "alice: @bob a badger")
		wantNothingStored(w, "aardvark")
		bob.Delete(personaltest.TokenAPI)
		w.WantExcerpt("bob", "alice: @bob a badger")
	})
}

func TestAConnectionThatATokenMakesKeepsExcerpts(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.Gitea)
	w.SignIn("root").Post(personaltest.TokensAPI, apptest.JSON{"connection": "corp", "kind": model.Gitea, "url": w.Forge.URL, "token": w.Forge.Account("bob").Token().Secret})
	w.Admin().Get(connectiontest.API).Want(http.StatusOK, `"keep_excerpts":true`)
}

// The stand-in has no internal notes, so the test makes the excerpt of a comment internal.
func TestATokensInternalExcerptIsHiddenWhenTheSyncLowersItsOwnersRole(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.GitLab)
	connectTeam(w)
	bob := w.Join("bob")
	w.Forge.Unheard(func() { w.Repo.OpenIssue("alice", "Crash", "").Comment("alice", "@bob between us") })
	bob.Poll()
	w.Sync().Want(http.StatusOK)
	_, err := w.SQL().Exec("UPDATE excerpts SET is_internal = 1")
	w.Must(err)
	w.WantExcerpt("bob", "alice: @bob between us")

	w.Repo.Grant(forgetest.Guest, "bob")
	w.Sync().Want(http.StatusOK)
	bob.Poll()
	w.WantExcerpt("bob", "")
}
