package forgetest

import (
	"maps"
	"net/http"
	"slices"
)

type gitea struct{ *Forge }

func (gitea) features() map[Feature]Way {
	return map[Feature]Way{
		Drafts: BothWays, Labels: BothWays, Sizes: BothWays, PullPushes: BothWays, ChangeRequests: BothWays, LineReviews: BothWays,
		Unassigning: BothWays, Reopening: BothWays, CommentDeletion: BothWays, PullDeletion: BothWays, RepoDeletion: BothWays,
		Pushes: BothWays, Pushers: BothWays, Statuses: BothWays, Runs: BothWays, Workflows: BothWays, Releases: BothWays,
		Dismissals: ByCatchUp,
	}
}

func (g gitea) routes() {
	const org, repo = "GET /api/v1/orgs/{org}", "GET /api/v1/repos/{org}/{repo}"
	f := g.Forge
	f.oidcRoutes("/login/oauth/access_token", "/login/oauth/keys", "/login/oauth/userinfo")
	handle(f, "GET /api/v1/version", f.itself, func(*http.Request, *Forge) any { return object{"version": g.version()} })
	handle(f, "GET /api/v1/user/orgs", f.itself, func(*http.Request, *Forge) any { return each(f.shownOrgs(), g.org) })
	handle(f, org, f.findOrg, func(_ *http.Request, o *Org) any { return g.org(o) })
	handle(f, org+"/members", f.findOrg, func(_ *http.Request, o *Org) any { return each(o.members, f.user) })
	handle(f, org+"/teams", f.findOrg, func(_ *http.Request, o *Org) any { return each(teamsWithOwners(o), g.team) })
	handle(f, org+"/repos", f.findOrg, func(_ *http.Request, o *Org) any { return each(o.repos(), g.repository) })
	handle(f, "GET /api/v1/teams/{team}/members", f.findTeam, func(_ *http.Request, t *team) any { return each(t.members, f.user) })
	f.hookRoutes("/api/v1/orgs/{org}/hooks", g.hook)

	handle(f, "GET /api/v1/repositories/{repo}", f.findRepo, func(_ *http.Request, r *Repo) any { return g.repository(r) })
	handle(f, repo, f.findRepo, func(_ *http.Request, r *Repo) any { return g.repository(r) })
	handle(f, repo+"/teams", f.findRepo, func(_ *http.Request, r *Repo) any {
		return unpaged(each(append(teamsWithOwners(r.org)[:1], r.teams()...), g.team))
	})
	handle(f, repo+"/collaborators", f.findRepo, func(_ *http.Request, r *Repo) any { return each(slices.Sorted(maps.Keys(r.roles)), f.user) })
	handle(f, repo+"/collaborators/{login}/permission", f.findRepo, func(req *http.Request, r *Repo) any {
		return object{"permission": map[Role]string{Guest: "read", Member: "write", Maintainer: "admin"}[r.roles[req.PathValue("login")]]}
	})
	handle(f, repo+"/subscribers", f.findRepo, func(_ *http.Request, r *Repo) any { return each(r.watchers, f.user) })
	g.threadRoutes(repo)
	g.commitRoutes(repo)
	g.inboxRoutes()
	g.replyRoutes()
}

const ownersTeam = "Owners"

func teamsWithOwners(o *Org) []*team {
	return append([]*team{{id: o.ID, name: ownersTeam, members: []string{o.owner}}}, o.teams...)
}

func (f *Forge) findTeam(r *http.Request) *team {
	var teams []*team
	for _, o := range f.orgs {
		teams = append(teams, teamsWithOwners(o)...)
	}
	return first(teams, func(t *team) bool { return isID(r, "team", t.id) })
}

func (gitea) org(o *Org) object { return object{"id": o.ID, "username": o.name} }

func (gitea) team(t *team) object {
	if t.name == ownersTeam {
		return object{"id": t.id, "name": t.name, "permission": "owner"}
	}
	return object{"id": t.id, "name": t.name, "permission": "none", "units_map": object{"repo.issues": "write", "repo.pulls": "write", "repo.releases": "read"}}
}

func (g gitea) repository(r *Repo) object {
	return with(g.Forge.repository(r), object{
		"updated_at": r.pushedAt(), "has_issues": true, "has_pull_requests": true, "release_counter": len(r.releases),
	})
}
