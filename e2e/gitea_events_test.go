//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"belfry/e2e/binary"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

// Several steps fall within one second here, which Gitea's dates cannot tell apart.
func TestEveryEventOnGitea(t *testing.T) {
	t.Run("without a token", func(t *testing.T) { everyEventOnGitea(t, false) })
	t.Run("with a catch-up after each, which repeats nothing", func(t *testing.T) { everyEventOnGitea(t, true) })
}

func everyEventOnGitea(t *testing.T, hasToken bool) {
	belfry, forge := binary.Start(t, nil), gitea.Start(t, "[service]\nAUTO_WATCH_NEW_REPOS = false")
	connection, team := rig.JSON{"name": "corp", "kind": "gitea", "url": forge.URL, "secret": "a sample secret"}, "you"
	if hasToken {
		connection["token"], team = forge.Token, "your team reviewers"
	}
	belfry.API.Post("/api/admin/connections", connection)
	people := map[string]rig.Client{}
	for _, login := range []string{"alice", "bob", "carol"} {
		people[login] = belfry.CreateUser(login)
		belfry.API.Put(fmt.Sprint("/api/admin/connections/corp/identities/", forge.CreateUser(login)), rig.JSON{"login": login, "forge_login": login})
	}
	want := func(login string, lines ...string) {
		t.Helper()
		holds := func() bool { return slices.Equal(inboxSentences(people[login]), lines) }
		held := rig.Poll(holds)
		if held && hasToken {
			belfry.API.Post("/api/admin/connections/corp/sync", nil)
			held = holds()
		}
		if !held {
			t.Fatalf("%s's inbox:\nwant %q\ngot  %q\n%s", login, lines, inboxSentences(people[login]), belfry.API.Get("/api/admin/connections/corp/inbound?limit=6").Body)
		}
	}
	forge.CreateOrg("alice", "acme")
	forge.CreateTeam("acme", "reviewers", "bob")
	forge.CreateOrgHook("acme", belfry.URL+"/hooks/corp", "a sample secret")
	alice := forge.CreateRepo("acme", "api", false).As("alice")
	bob := alice.As("bob")
	rig.Eventually(t, "the repository is known", func() bool {
		reply, err := people["carol"].Try(http.MethodPut, "/api/repos/acme@corp/api/subscription", nil)
		return err == nil && reply.Status < 300
	})

	alice.OpenPull("limits", "WIP: Add rate limits", "")
	alice.RequestTeamReview(1, "reviewers")
	want("bob", "alice asked "+team+" to review #1: WIP: Add rate limits ×1")
	want("carol")
	alice.API.Patch("/pulls/1", rig.JSON{"title": "Add rate limits"})
	want("carol", "alice opened pull request #1: Add rate limits ×1")
	want("bob", "alice marked #1 ready for review: Add rate limits ×2")
	bob.Review(1, "REQUEST_CHANGES", "Needs a test.")
	want("alice", "bob requested changes on #1: Add rate limits ×1")
	alice.RequestReview(1, "bob")
	want("bob", "alice asked you to review #1: Add rate limits ×3")
	alice.API.Post("/statuses/"+alice.Push("limits"), rig.JSON{"state": "failure", "context": "ci/test"})
	want("alice", "ci/test failed on #1: Add rate limits ×2")
	bob.Review(1, "APPROVED", "")
	want("alice", "bob approved #1: Add rate limits ×3")
	bob.Merge(1)
	const merged = "bob merged #1: Add rate limits ×4"
	want("alice", merged)

	bob.API.Post("/issues", rig.JSON{"title": "Too slow", "assignees": []string{"alice"}})
	want("alice", "bob assigned you #2: Too slow ×1", merged)
	bob.Comment(2, "@alice, any news?")
	want("alice", "bob mentioned you in #2: Too slow ×2", merged)
	bob.API.Patch("/issues/2", rig.JSON{"state": "closed"})
	want("alice", "bob closed issue #2: Too slow ×3", merged)
	alice.API.Delete("/issues/2")
	want("alice", merged)

	for _, tag := range []string{"v1", "v2"} {
		if tag == "v2" {
			alice.API.Post("/tags", rig.JSON{"tag_name": tag, "target": "main"})
		}
		draft := alice.API.Post("/releases", rig.JSON{"tag_name": tag, "name": "Spring", "draft": true, "target_commitish": "main"}).Created()
		alice.API.Patch(fmt.Sprint("/releases/", draft.ID), rig.JSON{"draft": false})
	}
	want("carol", "alice published v2: Spring ×1", "alice published v1: Spring ×1", merged)

	alice.API.Delete("")
	want("carol")
}
