//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"belfry/e2e/binary"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

// The token is bob's, who is no owner and so may not list the teams that he is not in.
func TestMembersOfAPrivateGiteaOrganizationReadWhatGiteaLetsThem(t *testing.T) {
	const api = "/api/admin/connections/corp"
	g, b := gitea.Start(t, "[service]\nAUTO_WATCH_NEW_REPOS = false"), binary.Start(t, nil)
	ids := map[string]int64{}
	for _, login := range []string{"alice", "bob", "carol", "rita", "mallory"} {
		ids[login] = g.CreateUser(login)
	}
	g.API.Patch("/admin/users/rita", rig.JSON{"login_name": "rita", "restricted": true})
	g.API.As("alice").Post("/orgs", rig.JSON{"username": "acme", "visibility": "private"})
	g.CreateTeam("acme", "reviewers", "bob")
	staff := g.API.Post("/orgs/acme/teams", rig.JSON{"name": "staff", "permission": "read", "units_map": rig.JSON{"repo.issues": "read"}}).Created().ID
	g.AddTeamMember(staff, "carol")
	g.AddTeamMember(staff, "rita")
	open, closed := g.CreateRepo("acme", "handbook", false).As("alice"), g.CreateRepo("acme", "api", true).As("alice")

	token := g.CreateToken("bob", "belfry", "read:repository", "read:organization", "read:issue")
	b.API.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": "gitea", "url": g.URL, "token": token})
	b.API.Put(api+"/organizations", rig.JSON{"organizations": []string{"acme"}})
	readers := []string{"bob", "carol", "rita", "mallory"}
	for _, login := range readers {
		b.API.Post("/api/admin/users", rig.JSON{"login": login, "email": login + "@example.com"})
		b.API.Put(fmt.Sprint(api, "/identities/", ids[login]), rig.JSON{"login": login, "forge_login": login})
	}
	b.API.Post(api+"/sync", nil)
	nextSecond()
	open.OpenIssue("Holidays", "@bob @carol @rita @mallory")
	closed.OpenIssue("Rate limits", "@bob @carol @rita @mallory")

	wantLikeGitea := func(want map[string]int) {
		t.Helper()
		nextSecond()
		b.API.Post(api+"/sync", nil)
		for _, login := range readers {
			onGitea := 0
			for _, repo := range []string{"handbook", "api"} {
				reply, err := g.API.As(login).Try(http.MethodGet, "/repos/acme/"+repo+"/issues/1", nil)
				if rig.Must(t, err); reply.Status == http.StatusOK {
					onGitea++
				}
			}
			var inbox struct{ Items []struct{ Message string } }
			b.API.As(login).Get("/api/user/notifications").Into(&inbox)
			if len(inbox.Items) != onGitea || onGitea != want[login] {
				t.Errorf("%s reads %d issues on Gitea, should read %d, and has %+v", login, onGitea, want[login], inbox.Items)
			}
		}
	}
	wantLikeGitea(map[string]int{"bob": 2, "carol": 1})

	open.API.Patch("", rig.JSON{"private": true})
	wantLikeGitea(map[string]int{"bob": 2})
}
