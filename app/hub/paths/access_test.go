package paths_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
)

func TestOnlyAReaderSeesThePathsOrHasThemRead(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.open("Round up", "billing/round.go")
		carol, row := s.SignIn("carol"), s.paneOf("Round up")+"?part=files"
		carol.Try(http.MethodGet, row, nil).Want(http.StatusNotFound)
		s.Settle()
		s.wantLists(0)

		s.look("Round up").Want(http.StatusOK, "round.go")
		carol.Try(http.MethodGet, row, nil).Want(http.StatusNotFound).WantNot("round.go")
		s.Repo.Revoke("bob")
		s.Sync()
		s.SignIn("bob").Try(http.MethodGet, row, nil).Want(http.StatusNotFound)
	})
}

func TestThePathsGoWithTheirPullRequest(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		pull := s.open("Round up", "billing/round.go")
		s.look("Round up").Want(http.StatusOK, "round.go")
		pull.Merge("alice")
		for range 2 {
			s.Advance(s.Config.HistoryRetention + 24*time.Hour)
		}
		if tables := s.TablesHolding("round.go"); len(tables) > 0 {
			t.Errorf("the path is still in %v", tables)
		}
	})
}

func TestWhatOnlyAnOwnTokenBroughtIsReadWithItAndGoesWithIt(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		s := scene{w.World}
		w.Connect("alice")
		vault := w.Forge.Org("partner", "dave").Repo("vault", true)
		vault.Grant(forgetest.Member, "bob")
		w.Forge.Fail("/partner/members", forgetest.NotFound)
		bob, carol := w.Join("bob"), w.Join("carol")
		bob.AddRule("path:keys/**", "done", apptest.JSON{"even_addressed": true})
		vault.OpenPullChanging("dave", "Rotate", "keys/master.pem").Ask("dave", "bob")
		bob.Poll()

		s.wantTitles("?box=done", "Rotate")
		s.wantLists(1)
		if byBob, byCarol := bob.Account.Calls(s.anyList()), carol.Account.Calls(s.anyList()); byBob != 1 || byCarol != 0 {
			t.Errorf("bob's token read %d lists, and carol's %d", byBob, byCarol)
		}
		bob.Get(s.paneOf("Rotate")).Want(http.StatusOK, "master.pem")
		s.wantLists(1)

		bob.Delete(personaltest.TokenAPI)
		s.Settle()
		if tables := s.TablesHolding("master.pem"); len(tables) > 0 {
			t.Errorf("the path is still in %v", tables)
		}
	})
}

func TestWithoutTheConnectionsTokenThatOfAReaderIsUsed(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		s := scene{w.World}
		w.Connect("alice", "bob", "carol")
		s.open("Round up", "billing/round.go").Ask("alice", "bob")
		w.Admin().Delete(connectiontest.API + "/token")
		carol := w.Join("carol") // Without the token's lists, only those who take part may read it.
		s.look("Round up").Want(http.StatusOK, "Belfry has no token for it").WantNot("part=files")

		alice := w.Join("alice")
		s.look("Round up").Want(http.StatusOK, "round.go")
		if byAlice, byCarol := alice.Account.Calls(s.anyList()), carol.Account.Calls(s.anyList()); byAlice != 1 || byCarol != 0 {
			t.Errorf("alice's token read %d lists, and carol's %d", byAlice, byCarol)
		}
	})
}

func TestAnOwnTokenIsNotSentToAForgeThatHasMoved(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		s, bob := scene{w.World}, w.Join("bob")
		w.Ask("Round up", "bob")
		bob.Poll()
		bob.Account.Fail(s.anyList(), forgetest.ServerError)
		bob.Get(apptest.Notifications + filtered("path:billing/**"))
		s.Settle()
		s.wantLists(1)

		moved := forgetest.New(t, w.Forge.Kind, w.Now)
		w.Admin().Patch(connectiontest.API, apptest.JSON{"url": moved.URL})
		s.Advance(time.Hour)
		if calls := moved.Calls(""); calls > 0 {
			t.Errorf("the new address got %d requests", calls)
		}
		s.WantRows("path_reads", 0)
	})
}
