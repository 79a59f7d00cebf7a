package forgetest

import (
	"net/http"
	"slices"
	"time"
)

type gitLab struct{ *Forge }

const gitLabProject = "GET /api/v4/projects/{repo}"

func (g gitLab) routes() {
	const group, project = "GET /api/v4/groups/{org}", gitLabProject
	f := g.Forge
	f.oidcRoutes("/oauth/token", "/oauth/discovery/keys", "/oauth/userinfo")
	handle(f, "GET /api/v4/personal_access_tokens/self", f.itself, g.tokenItself)
	handle(f, "GET /api/v4/groups", f.itself, g.groups)
	handle(f, group, f.findOrg, func(_ *http.Request, o *Org) any { return g.groupDetails(o) })
	handle(f, "GET /api/v4/groups/{team}/members/all", f.itself, func(r *http.Request, _ *Forge) any { return g.groupMembers(r) })
	handle(f, group+"/descendant_groups", f.findOrg, func(_ *http.Request, o *Org) any {
		return each(o.teams, func(t *team) object { return object{"id": t.id, "full_path": o.name + "/" + t.name} })
	})
	handle(f, group+"/projects", f.findOrg, g.groupProjects)
	hook := func(h *hook) object {
		listed := object{"id": h.id, "url": h.url, "created_at": h.createdAt, "alert_status": map[bool]string{true: "executable", false: "disabled"}[h.isActive]}
		for _, name := range gitLabSwitches {
			if h.project == "" || name != "member_events" && name != "project_events" {
				listed[name] = h.isByHand || slices.Contains(h.events, name)
			}
		}
		return listed
	}
	f.hookRoutes("/api/v4/groups/{org}/hooks", hook)
	f.hookRoutes("/api/v4/projects/{repo}/hooks", hook)

	handle(f, project, f.findRepo, func(_ *http.Request, r *Repo) any { return g.project(r) })
	handle(f, project+"/members/all", f.findRepo, func(_ *http.Request, r *Repo) any {
		if !f.takeListRequest() {
			return ListLimit
		}
		return append(r.readers(g.member), with(g.member("blocked-sample", Member), object{"state": "blocked"}))
	})
	g.threadRoutes()
	g.codeRoutes()
	g.otherRoutes()
	g.inboxRoutes()
	g.replyRoutes()
	g.diffRoutes()
}

func (g gitLab) groupMembers(r *http.Request) any {
	if o := first(g.orgs, func(o *Org) bool { return isID(r, "team", o.ID) }); o != nil {
		return each(o.members, func(login string) object {
			return g.member(login, map[bool]Role{true: owner, false: Guest}[login == o.owner])
		})
	}
	if t := g.findTeam(r); t != nil {
		return each(t.members, func(login string) object { return g.member(login, Member) })
	}
	return NotFound
}

func (g gitLab) account(login string) object { return object{"id": g.id(login), "username": login} }

func (g gitLab) member(login string, role Role) object {
	return with(g.account(login), object{"state": "active", "access_level": role})
}

func (gitLab) group(o *Org) object { return object{"id": o.ID, "full_path": o.name} }

// hookProject is a project as webhooks describe it.
func (gitLab) hookProject(r *Repo) object {
	return object{
		"id": r.ID, "path_with_namespace": r.fullName(), "web_url": r.url(), "default_branch": DefaultBranch,
		"visibility_level": map[bool]int{true: 0, false: 20}[r.isPrivate],
	}
}

func (g gitLab) project(r *Repo) object {
	// GitLab renews last_activity_at at most once an hour.
	var activeAt time.Time
	for _, p := range r.pushes {
		if p.at.Sub(activeAt) >= time.Hour {
			activeAt = p.at
		}
	}
	project := with(g.hookProject(r), object{"visibility": map[bool]string{true: "private", false: "public"}[r.isPrivate], "last_activity_at": activeAt})
	project["namespace"] = with(g.group(r.org), object{"kind": "group"})
	if r.mergeAccess != "" {
		project["merge_requests_access_level"] = r.mergeAccess
	}
	delete(project, "visibility_level")
	return project
}

// GitLab has no webhook for a project's members.
func (g gitLab) membershipWebhooks(o *Org, c accessChange) []webhook {
	if c.login == "" || c.repo != nil {
		return []webhook{{"Member Hook", object{"event_name": "user_update_for_group"}}}
	}
	group := object{"group_id": o.ID, "group_path": o.name}
	if c.team != nil {
		group = object{"group_id": c.team.id, "group_path": c.team.name}
	}
	return []webhook{{"Member Hook", with(group, object{"event_name": "user_remove_from_group", "user_id": g.id(c.login), "user_username": c.login})}}
}

func (gitLab) eventHeader() string { return "X-Gitlab-Event" }

func (gitLab) sign(header http.Header, _ []byte, secret string) { header.Set("X-Gitlab-Token", secret) }
