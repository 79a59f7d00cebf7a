package paths_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestNothingIsReadThatNobodyNeeds(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.As("bob").AddRule("label:security", "follow")
		s.As("bob").AddRule("repo:acme/other path:billing/**", "follow")
		pull := s.open("Round up", "billing/round.go").Ask("alice", "bob")
		s.push(pull, forgetest.Modified("billing/other.go")...)
		s.SignIn("bob").Get("/notifications").Want(http.StatusOK, "Round up")
		s.Sync().Want(http.StatusOK)
		s.Advance(time.Hour)

		s.wantLists(0)
	})
}

func TestEachHeadIsReadOnce(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.followBilling()
		pull := s.open("Round up", "docs/round.md").Comment("alice", "Any thoughts?").Label("alice", "small")
		s.look("Round up").Want(http.StatusOK, "round.md")
		s.Restart()
		s.Advance(time.Hour)
		s.wantLists(1)
		s.wantTitles("")

		s.push(pull, forgetest.Modified("docs/round.md", "billing/round.go")...)
		pull.Comment("alice", "Now with code.")
		s.look("Round up").Want(http.StatusOK, "round.go")
		s.wantLists(2)
		s.wantTitles("", "Round up")
	})
}

func TestEveryPageIsReadAndARenamedFileHasBothNames(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		pull := s.open("Move things", "a.go")
		s.followBilling()
		s.push(pull, append(forgetest.ManyFiles(640), forgetest.Renamed("billing/tax.go", "zoll/größe 1.go"))...)

		s.wantLists(map[model.ForgeKind]int{model.GitHub: 7, model.Gitea: 13, model.GitLab: 22}[s.Forge.Kind])
		s.wantTitles("", "Move things")
		s.wantTitles(filtered(`path:"zoll/größe 1.go" path:file-333.go`), "Move things")
		s.wantTitles(filtered("path:elsewhere/**"))
		s.look("Move things").Want(http.StatusOK, "file-300.go", "These are the first 300.").WantNot("file-301.go", "could not get all")
	})
}

func TestAListIsCutOnlyPastTheLimit(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		limit := map[bool]int{true: 1000, false: model.MaxPaths}[s.Forge.Kind == model.GitLab]
		pull := s.open("Vendor it all", "a.go")
		s.followBilling()
		s.push(pull, forgetest.ManyFiles(limit)...)
		s.wantTitles("")

		s.push(pull, forgetest.ManyFiles(limit+1)...)
		s.wantTitles("", "Vendor it all")
		s.look("Vendor it all").Want(http.StatusOK, "could not get all the paths")

		before := s.Forge.Calls(s.anyList())
		s.push(pull, forgetest.ManyFiles(10*model.MaxPaths)...)
		s.look("Vendor it all").Want(http.StatusOK, "could not get all the paths")
		s.wantLists(before + map[model.ForgeKind]int{model.GitHub: 30, model.Gitea: 61, model.GitLab: 34}[s.Forge.Kind])
	})
}

func TestNamesOfAbsurdLengthCutTheList(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.followBilling()
		s.open("Deep", model.Map(forgetest.ManyFiles(400), func(f model.ChangedFile) string { return strings.Repeat("deep/", 800) + f.Path })...)

		s.wantTitles("", "Deep")
		s.WantRows("changed_paths WHERE is_cut AND length(names) < 1100000", 1)
	})
}

func TestAListThatTheForgeHasNotWorkedOutIsNotTakenForTheHeads(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.followBilling()
		old := s.open("Old", "docs/old.md")
		s.Forge.HoldDiffs()
		s.push(old, forgetest.Modified("billing/old.go")...)
		s.open("New", "billing/new.go")
		s.Advance(10 * time.Second)
		s.wantTitles("")
		s.look("Old").Want(http.StatusOK, "old.md", "List out of date", "still working it out")
		s.look("New").Want(http.StatusOK, "still working it out")

		s.Forge.ReleaseDiffs()
		s.Advance(time.Minute)
		s.wantTitles("", "Old", "New")
		s.look("Old").Want(http.StatusOK, "old.go").WantNot("old.md", "out of date")
	})
}

func TestAHeadThatBelfryHasNotHeardOfIsStoredAsThatHeads(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		pull := s.open("Round up", "docs/round.md")
		s.Forge.Unheard(func() { s.push(pull, forgetest.Modified("billing/round.go")...) })
		s.look("Round up").Want(http.StatusOK, "round.go", "List out of date", "has not heard of that yet")

		s.Sync().Want(http.StatusOK)
		s.look("Round up").Want(http.StatusOK, "round.go").WantNot("out of date")
		s.wantLists(1)
	})
}

func TestAPushDuringAReadIsReadToo(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.followBilling()
		reading, release := s.Forge.Hang(s.anyList())
		pull := s.Repo.OpenPullChanging("alice", "Round up", "docs/round.md")
		await(t, "the first read", reading)
		s.Jump(time.Second)
		pull.PushChanging("alice", "billing/round.go")
		release()
		s.Settle()

		s.wantTitles("", "Round up")
		s.look("Round up").Want(http.StatusOK, "round.go").WantNot("out of date")
	})
}

func TestARepositoryThatWasRenamedUnheardIsFoundByItsID(t *testing.T) {
	onEachForge(t, func(t *testing.T, s scene) {
		s.open("Round up", "billing/round.go")
		s.Forge.Unheard(func() {
			s.Repo.Rename("renamed")
			s.Acme.Repo("api", true).OpenPullChanging("alice", "Another", "secret/plan.md")
		})
		s.look("Round up").Want(http.StatusOK, "round.go").WantNot("plan.md")
	})
}

func TestALocalPullRequestListsThePathsThatItWasGiven(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := apptest.JSON{"title": "Round up", "body": "For @bob", "head_sha": "abc", "paths": []string{"billing/round.go", "<b>.md"}}
	app.As("alice").Post("/api/repos/acme/api/pulls", pull)
	s := scene{}
	s.App = app

	s.look("Round up").Want(http.StatusOK, "2 changed", "round.go", "&lt;b&gt;.md").WantNot("See the diff", "part=files")
}
