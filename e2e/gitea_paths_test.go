//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

// Gitea's pages show 100 files at most (MAX_GIT_DIFF_FILES), and a page of its API has 50.
func TestPathsAreReadFromGiteaWithTheWeakestToken(t *testing.T) {
	belfry := binary.Start(t, binary.Env{"BELFRY_RETRY_BASE": "200ms"})
	forge := gitea.Start(t, "[service]\nAUTO_WATCH_NEW_REPOS = false", "[queue]\nBATCH_LENGTH = 1")
	repo, ids := forge.CreateAcme()
	repo.AddFiles("main", "billing/tax.go")
	const secret = "a sample secret"
	belfry.API.Post("/api/admin/connections", rig.JSON{
		"name": "corp", "kind": "gitea", "url": forge.URL, "secret": secret,
		"token": forge.CreateToken("alice", "team", "read:repository", "read:issue", "read:organization"),
	})
	bob := belfry.CreateUser("bob")
	belfry.API.Put(fmt.Sprint("/api/admin/connections/corp/identities/", ids["bob"]), rig.JSON{"login": "bob"})
	forge.CreateOrgHook("acme", belfry.URL+"/hooks/corp", secret)
	belfry.API.Post("/api/admin/connections/corp/sync", nil)
	nextSecond()

	var paths []string
	for i := range 130 {
		paths = append(paths, fmt.Sprintf("many/%03d.txt", i))
	}
	number := repo.OpenPullAdding("many", "Add many files", paths...)
	repo.RequestReview(number, "bob")
	rig.Eventually(t, "bob's line", func() bool { return len(inboxSentences(bob)) == 1 })

	page := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	page.SignIn("bob", binary.Password)
	page.Press("j" + kb.Enter)
	page.Click("#files summary")
	if listed := browser.Eval[[]string](page, `[...document.querySelectorAll("#files .file-path")].map(file => file.title)`); !slices.Equal(listed, paths) {
		t.Errorf("the pane lists %q", listed)
	}
	page.WaitText("129.txt new +1 −0")
	auditPane(t, page)

	found := func(filter string) bool {
		return len(items[ownLine](bob, "/api/user/notifications?filter="+filter)) == 1
	}
	if !found("path:many/129.txt") || found("path:billing/**") {
		t.Error("a search does not go by the paths that were read")
	}
	repo.PushRenaming(number, "billing/tax.go", "zoll/größe.go")
	rig.Eventually(t, "both names of the file that was moved", func() bool { return found("path:billing/tax.go") && found("path:zoll/**") })
	if found("path:elsewhere/**") {
		t.Error("the list counts as cut")
	}
}
