package forgetest

import (
	"maps"
	"net/http"
	"slices"
)

func (g gitHub) accessRoutes() {
	const org, repo = "GET /api/v3/orgs/{org}", gitHubRepo
	f := g.Forge
	handle(f, org, f.findOrg, func(_ *http.Request, o *Org) any { return g.org(o) })
	handle(f, org+"/members", f.findOrg, func(r *http.Request, o *Org) any {
		return each(filter(o.members, func(login string) bool { return r.FormValue("role") != "admin" || login == o.owner }), g.user)
	})
	handle(f, org+"/teams", f.findOrg, func(_ *http.Request, o *Org) any { return each(o.teams, g.team) })
	handle(f, org+"/teams/{team}/members", f.findOrg, func(r *http.Request, o *Org) any {
		if t := o.team(r.PathValue("team")); t != nil {
			return each(o.membersOf(t), g.user)
		}
		return NotFound
	})
	handle(f, repo+"/teams", f.findRepo, func(_ *http.Request, r *Repo) any {
		return each(r.teams(), func(t *team) object {
			return with(g.team(t), object{"permission": "push", "permissions": gitHubPermissions(Member)})
		})
	})
	handle(f, repo+"/collaborators", f.findRepo, func(req *http.Request, r *Repo) any {
		if req.FormValue("affiliation") == "direct" {
			return each(slices.Sorted(maps.Keys(r.roles)), func(login string) object { return g.collaborator(login, r.roleOf(login)) })
		}
		return r.readers(g.collaborator)
	})
	handle(f, repo+"/collaborators/{login}/permission", f.findRepo, func(req *http.Request, r *Repo) any {
		login := req.PathValue("login")
		if f.people[login] == 0 {
			return NotFound
		}
		role := r.roleOf(login)
		return object{"permission": gitHubRole(role, r.isPrivate), "role_name": gitHubRole(role, r.isPrivate), "user": g.collaborator(login, role)}
	})
}

func gitHubRole(role Role, isPrivate bool) string {
	switch {
	case role >= Maintainer:
		return "admin"
	case role > 0:
		return "write"
	case isPrivate:
		return "none"
	default:
		return "read"
	}
}

func gitHubPermissions(role Role) object {
	return object{"pull": role > 0, "triage": role > 0, "push": role > 0, "maintain": role >= Maintainer, "admin": role >= Maintainer}
}

func (g gitHub) collaborator(login string, role Role) object {
	return with(g.user(login), object{"permissions": gitHubPermissions(role)})
}

func (g gitHub) membershipWebhooks(o *Org, c accessChange) []webhook {
	event, body := "membership", object{"action": "added"}
	switch {
	case c.login != "" && c.team != nil:
		body = object{"action": "removed", "scope": "team", "member": g.user(c.login), "team": g.team(c.team)}
	case c.login != "" && c.repo != nil:
		event, body = "member", object{"action": "removed", "member": g.user(c.login), "repository": g.repository(c.repo)}
	case c.login != "":
		event, body = "organization", object{"action": "member_removed", "membership": object{"role": "member", "user": g.user(c.login)}}
	case c.repo != nil && c.team == nil:
		event, body = "member", object{"action": "added", "repository": g.repository(c.repo)}
	case c.repo != nil:
		event, body = "team", object{"action": "removed_from_repository", "team": g.team(c.team), "repository": g.repository(c.repo)}
	case c.team != nil:
		event, body = "team", object{"action": "deleted", "team": g.team(c.team)}
	}
	return []webhook{{event, with(body, object{"organization": g.briefOrg(o), "sender": g.user(o.owner)})}}
}
