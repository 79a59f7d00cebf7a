package gitea

import (
	"encoding/base64"
	"fmt"

	"belfry/e2e/rig"
)

// CreateUser makes an account with Password and the address LOGIN@example.com, and returns its id.
func (g *Gitea) CreateUser(login string) int64 {
	g.t.Helper()
	return g.API.Post("/admin/users", rig.JSON{
		"username": login, "email": login + "@example.com", "password": Password, "must_change_password": false,
	}).Created().ID
}

// CreateToken returns a new API token of that account, with scopes such as "read:repository".
func (g *Gitea) CreateToken(login, name string, scopes ...string) string {
	g.t.Helper()
	var token struct {
		SHA1 string `json:"sha1"`
	}
	g.withPassword(login).Post("/users/"+login+"/tokens", rig.JSON{"name": name, "scopes": scopes}).Into(&token)
	return token.SHA1
}

// RevokeToken deletes the token of that name.
func (g *Gitea) RevokeToken(login, name string) {
	g.t.Helper()
	g.withPassword(login).Delete("/users/" + login + "/tokens/" + name)
}

// withPassword is the only way in which Gitea lets anyone manage tokens.
func (g *Gitea) withPassword(login string) rig.Client {
	return g.API.With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(login+":"+Password)))
}

// CreateOrg makes a public organization that owner owns.
func (g *Gitea) CreateOrg(owner, org string) {
	g.t.Helper()
	g.API.As(owner).Post("/orgs", rig.JSON{"username": org})
}

// CreateTeam makes a team that may write to all of the organization's repositories, and returns its id.
func (g *Gitea) CreateTeam(org, team string, members ...string) int64 {
	g.t.Helper()
	id := g.API.Post("/orgs/"+org+"/teams", rig.JSON{
		"name": team, "permission": "write", "includes_all_repositories": true,
		"units_map": map[string]string{"repo.code": "write", "repo.issues": "write", "repo.pulls": "write", "repo.releases": "write"},
	}).Created().ID
	for _, login := range members {
		g.AddTeamMember(id, login)
	}
	return id
}

// AddTeamMember puts an account in a team, and so in its organization.
func (g *Gitea) AddTeamMember(team int64, login string) {
	g.t.Helper()
	g.API.Put(fmt.Sprintf("/teams/%d/members/%s", team, login), nil)
}

// OAuthApp is the pair that a client of Gitea's sign-in is configured with.
type OAuthApp struct {
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
}

// CreateOAuthApp registers a confidential application. Each person is asked to authorize it once.
func (g *Gitea) CreateOAuthApp(name, redirectURL string) OAuthApp {
	g.t.Helper()
	var app OAuthApp
	g.API.Post("/user/applications/oauth2", rig.JSON{
		"name": name, "redirect_uris": []string{redirectURL}, "confidential_client": true,
	}).Into(&app)
	return app
}

// CreateAcme makes alice, who owns the organization acme and its private repository api, and bob, who is
// in its team core. It returns the repository as alice uses it, and the ids of both accounts.
func (g *Gitea) CreateAcme() (repo Repo, ids map[string]int64) {
	g.t.Helper()
	ids = map[string]int64{"alice": g.CreateUser("alice"), "bob": g.CreateUser("bob")}
	g.CreateOrg("alice", "acme")
	g.CreateTeam("acme", "core", "bob")
	return g.CreateRepo("acme", "api", true).As("alice"), ids
}
