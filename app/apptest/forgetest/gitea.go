package forgetest

import (
	"maps"
	"net/http"
	"slices"

	"belfry/app/model"
)

type gitea struct{ *Forge }

func (g gitea) routes() {
	const org, repo = "GET /api/v1/orgs/{org}", "GET /api/v1/repos/{org}/{repo}"
	f := g.Forge
	f.oidcRoutes("/login/oauth/access_token", "/login/oauth/keys", "/login/oauth/userinfo")
	handle(f, "GET /api/v1/version", f.itself, func(*http.Request, *Forge) any { return object{"version": "1.25.5"} })
	handle(f, "GET /api/v1/user/orgs", f.itself, func(*http.Request, *Forge) any { return each(f.orgs, g.org) })
	handle(f, org, f.findOrg, func(_ *http.Request, o *Org) any { return g.org(o) })
	handle(f, org+"/members", f.findOrg, func(_ *http.Request, o *Org) any { return each(o.members, f.user) })
	handle(f, org+"/teams", f.findOrg, func(_ *http.Request, o *Org) any { return each(teamsWithOwners(o), g.team) })
	handle(f, org+"/repos", f.findOrg, func(_ *http.Request, o *Org) any { return each(o.repos(), f.repository) })
	handle(f, "GET /api/v1/teams/{team}/members", f.findTeam, func(_ *http.Request, t *team) any { return each(t.members, f.user) })
	f.hookRoutes("/api/v1/orgs/{org}/hooks", plainHook)

	handle(f, "GET /api/v1/repositories/{repo}", f.findRepo, func(_ *http.Request, r *Repo) any { return f.repository(r) })
	handle(f, repo, f.findRepo, func(_ *http.Request, r *Repo) any { return f.repository(r) })
	handle(f, repo+"/teams", f.findRepo, func(_ *http.Request, r *Repo) any { return unpaged(each(teamsWithOwners(r.org), g.team)) })
	handle(f, repo+"/collaborators", f.findRepo, func(_ *http.Request, r *Repo) any { return each(slices.Sorted(maps.Keys(r.roles)), f.user) })
	handle(f, repo+"/collaborators/{login}/permission", f.findRepo, func(req *http.Request, r *Repo) any {
		return object{"permission": map[Role]string{Guest: "read", Member: "write", Maintainer: "admin"}[r.roles[req.PathValue("login")]]}
	})
	handle(f, repo+"/subscribers", f.findRepo, func(_ *http.Request, r *Repo) any { return each(r.watchers, f.user) })
	handle(f, repo+"/issues", f.findRepo, func(req *http.Request, r *Repo) any {
		return each(r.matching(req, func(t *Thread) bool { return t.isPull || req.FormValue("type") != "pulls" }), f.issue)
	})
	handle(f, repo+"/pulls/{n}", f.findThread, func(_ *http.Request, t *Thread) any { return f.pull(t) })
	handle(f, repo+"/issues/{n}/timeline", f.findThread, func(_ *http.Request, t *Thread) any { return unpaged(each(t.events[1:], g.entry)) })
	handle(f, repo+"/pulls/{n}/reviews", f.findThread, func(_ *http.Request, t *Thread) any {
		return each(t.eventsOf(asked, reviewed), func(e event) object {
			state := map[model.Verdict]string{"": "REQUEST_REVIEW", model.Approved: "APPROVED", model.Commented: "COMMENT"}[e.verdict]
			return object{"id": e.id, "state": state, "comments_count": min(len(e.line), 1)}
		})
	})
	handle(f, repo+"/pulls/{n}/reviews/{review}/comments", f.findThread, func(r *http.Request, t *Thread) any {
		return unpaged(each(filter(t.events, func(e event) bool { return isID(r, "review", e.id) }), f.lineComment))
	})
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

var giteaEntries = map[eventKind]string{
	asked: "review_request", withdrew: "review_request", assigned: "assignees", commented: "comment", reviewed: "review", closed: "close",
}

func (g gitea) entry(e event) object {
	entry := with(g.comment(e), object{"type": giteaEntries[e.kind], "removed_assignee": e.kind == withdrew, "review_id": e.id})
	if e.person != "" {
		entry["assignee"] = g.user(e.person)
	}
	if e.team != nil {
		entry["assignee_team"] = g.team(e.team)
	}
	return entry
}

func (g gitea) webhooks(t *Thread, e event) []webhook {
	base := object{"repository": g.repository(t.repo), "sender": g.user(e.actor), "action": actions[e.kind], "issue": g.issue(t)}
	kind := "issues"
	if t.isPull {
		kind, base["pull_request"] = "pull_request", g.pull(t)
	}
	switch e.kind {
	case commented:
		return []webhook{{"issue_comment", with(base, object{"action": "created", "comment": g.comment(e)})}}
	case reviewed:
		kind = map[model.Verdict]string{model.Approved: "pull_request_review_approved", model.Commented: "pull_request_review_comment"}[e.verdict]
		return []webhook{{kind, with(base, object{"review": object{"type": kind}})}}
	case asked, withdrew:
		// A team's request comes once for each member, and does not name the team.
		people := []string{e.person}
		if e.team != nil {
			people = without(e.team.members, t.events[0].actor)
			base["pull_request"] = with(g.pull(t), object{"requested_reviewers_teams": []object{g.team(e.team)}})
		}
		var sent []webhook
		for _, login := range people {
			sent = append(sent, webhook{"pull_request_review_request", with(base, object{"requested_reviewer": g.user(login)})})
		}
		return sent
	default:
		return []webhook{{kind, base}}
	}
}

func (gitea) membershipWebhooks() []webhook { return nil }

func (gitea) eventHeader() string { return "X-Gitea-Event-Type" }

func (gitea) sign(header http.Header, body []byte, secret string) {
	header.Set("X-Gitea-Signature", signature(body, secret))
}
