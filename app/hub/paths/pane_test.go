package paths_test

import (
	"html"
	"net/http"
	"regexp"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

var pollOfFiles = regexp.MustCompile(`hx-get="([^"]*part=files[^"]*)"`)

func pollIn(t *testing.T, page apptest.Response) string {
	t.Helper()
	match := pollOfFiles.FindStringSubmatch(page.Body)
	if match == nil {
		t.Fatalf("nothing asks for the files in %s", page.Body)
	}
	return html.UnescapeString(match[1])
}

func TestWithoutAnOwnTokenThePaneAsksForTheFilesAndThenListsThem(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.push(s.open("Round up", "a.go"), model.ChangedFile{Path: "billing/round.go", Change: model.FileAdded, Additions: 41}, forgetest.Renamed("old.go", "moved.go"))
		s.Forge.Fail(s.anyList(), forgetest.ServerError)
		_, release := s.Forge.Hang(s.anyList())
		bob := s.SignIn("bob")
		poll := pollIn(t, bob.Get(s.paneOf("Round up")+"?part=pane").Want(http.StatusOK, "Reading the list from"))
		bob.Get(poll).Want(http.StatusNoContent)

		release()
		s.Settle()
		poll = pollIn(t, bob.Get(poll).Want(http.StatusOK, "has not come yet"))
		bob.Get(poll).Want(http.StatusNoContent)

		s.Forge.Mend()
		s.Advance(s.Config.RetryBase * 2)
		bob.Get(poll).Want(http.StatusOK, "2 changed", "round.go", ">new<", "+41", "moved.go", "From old.go", ">renamed<", "See the diff").WantNot("part=files")
	})
}

func TestAnOwnTokenReadsTheFilesOfEachHeadOnce(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		s, bob := scene{w.World}, w.Join("bob")
		pull := w.Repo.OpenPullChanging("alice", "Round up", "billing/round.go").Ask("alice", "bob")
		bob.Poll()
		pane := s.paneOf("Round up")
		bob.Get(pane+"?part=pane").Want(http.StatusOK).WantNot("round.go", "part=files")
		for _, part := range []string{"text", "pane", "text"} {
			bob.Get(pane+"?part="+part).Want(http.StatusOK, "round.go", "+10", "−2")
		}
		s.wantTitles(filtered("path:billing/**"), "Round up")
		s.Settle()
		s.wantLists(1)

		pull.PushChanging("alice", "billing/other.go")
		bob.Get(pane).Want(http.StatusOK, "other.go").WantNot("round.go", "out of date")
	})
}
