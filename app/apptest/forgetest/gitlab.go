package forgetest

import (
	"fmt"
	"net/http"
	"time"

	"belfry/app/model"
)

type gitLab struct{ *Forge }

func (g gitLab) routes() {
	const group, project = "GET /api/v4/groups/{org}", "GET /api/v4/projects/{repo}"
	f := g.Forge
	f.oidcRoutes("/oauth/token", "/oauth/discovery/keys", "/oauth/userinfo")
	handle(f, "GET /api/v4/personal_access_tokens/self", f.itself, func(*http.Request, *Forge) any {
		if f.expiresAt.IsZero() {
			return object{"expires_at": nil}
		}
		return object{"expires_at": f.expiresAt.UTC().Format(time.DateOnly)}
	})
	handle(f, "GET /api/v4/groups", f.itself, func(*http.Request, *Forge) any { return each(f.orgs, g.group) })
	handle(f, group, f.findOrg, func(_ *http.Request, o *Org) any { return g.group(o) })
	handle(f, "GET /api/v4/groups/{team}/members/all", f.itself, func(r *http.Request, _ *Forge) any { return g.groupMembers(r) })
	handle(f, group+"/descendant_groups", f.findOrg, func(_ *http.Request, o *Org) any {
		return each(o.teams, func(t *team) object { return object{"id": t.id, "full_path": o.name + "/" + t.name} })
	})
	handle(f, group+"/projects", f.findOrg, func(_ *http.Request, o *Org) any { return each(o.repos(), g.project) })
	hook := func(h *hook) object {
		return object{"id": h.id, "url": h.url, "alert_status": map[bool]string{true: "executable", false: "disabled"}[h.isActive]}
	}
	f.hookRoutes("/api/v4/groups/{org}/hooks", hook)
	f.hookRoutes("/api/v4/projects/{repo}/hooks", hook)

	handle(f, project, f.findRepo, func(_ *http.Request, r *Repo) any { return g.project(r) })
	handle(f, project+"/members/all", f.findRepo, func(_ *http.Request, r *Repo) any {
		return append(r.readers(g.member), with(g.member("blocked-sample", Member), object{"state": "blocked"}))
	})
	for segment, wantsPulls := range map[string]bool{"/issues": false, "/merge_requests": true} {
		handle(f, project+segment, f.findRepo, func(req *http.Request, r *Repo) any {
			return each(r.matching(req, func(t *Thread) bool { return t.isPull == wantsPulls }), g.listed)
		})
		handle(f, project+segment+"/{n}/notes", f.findThread, func(_ *http.Request, t *Thread) any {
			return each(t.eventsOf(asked, withdrew, assigned, commented, reviewed), g.note)
		})
	}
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

func (gitLab) project(r *Repo) object {
	project := object{"id": r.ID, "path_with_namespace": r.fullName(), "web_url": r.url(), "visibility": "public"}
	if r.isPrivate {
		project["visibility"] = "private"
	}
	return project
}

func (gitLab) issuable(t *Thread) object {
	return object{
		"iid": t.Number, "title": t.title, "description": t.events[0].body, "confidential": t.isConfidential,
		"state":      map[model.State]string{model.Open: "opened", model.Closed: "closed", model.Merged: "merged"}[t.state],
		"created_at": t.events[0].at, "updated_at": t.updatedAt(),
	}
}

func (g gitLab) listed(t *Thread) object {
	listed := with(g.issuable(t), object{
		"web_url": fmt.Sprint(t.repo.url(), "/-/issues/", t.Number), "author": g.account(t.events[0].actor),
		"assignees": each(t.assignees, g.account), "reviewers": each(t.reviewers, g.account),
	})
	for _, e := range t.eventsOf(closed) {
		if t.state == model.Merged {
			listed["merge_user"], listed["merged_at"] = g.account(e.actor), e.at
		} else {
			listed["closed_by"], listed["closed_at"] = g.account(e.actor), e.at
		}
	}
	return listed
}

func (g gitLab) note(e event) object {
	body := map[eventKind]string{
		asked: "requested review from @" + e.person, withdrew: "removed review request for @" + e.person,
		assigned: "assigned to @" + e.person, reviewed: "approved this merge request", commented: e.body,
	}[e.kind]
	return object{"id": e.id, "body": body, "author": g.account(e.actor), "system": e.kind != commented, "created_at": e.at}
}

func (g gitLab) webhooks(t *Thread, e event) []webhook {
	kind := map[bool]string{true: "merge_request", false: "issue"}[t.isPull]
	thread := with(g.issuable(t), object{"author_id": g.id(t.events[0].actor), "url": g.listed(t)["web_url"]})
	body := object{"object_kind": kind, "user": g.account(e.actor), "project": g.project(t.repo)}
	if e.kind == commented {
		return []webhook{{"Note Hook", with(body, object{
			"object_kind": "note", kind: thread, "object_attributes": object{"id": e.id, "note": e.body, "created_at": e.at},
		})}}
	}
	diff := func(before, now []string) object {
		return object{"previous": each(before, g.account), "current": each(now, g.account)}
	}
	thread["action"] = "update"
	switch e.kind {
	case asked:
		body["changes"] = object{"reviewers": diff(without(t.reviewers, e.person), t.reviewers)}
	case withdrew:
		body["changes"] = object{"reviewers": diff(append([]string{e.person}, t.reviewers...), t.reviewers)}
	case assigned:
		body["changes"] = object{"assignees": diff(without(t.assignees, e.person), t.assignees)}
	case closed:
		thread["action"] = map[model.State]string{model.Closed: "close", model.Merged: "merge"}[t.state]
	default:
		thread["action"] = map[eventKind]string{opened: "open", reviewed: "approved"}[e.kind]
	}
	return []webhook{{map[bool]string{true: "Merge Request Hook", false: "Issue Hook"}[t.isPull], with(body, object{
		"object_attributes": thread, "assignees": each(t.assignees, g.account), "reviewers": each(t.reviewers, g.account),
	})}}
}

func (gitLab) membershipWebhooks() []webhook {
	return []webhook{{"Member Hook", object{"event_name": "user_update_for_group"}}}
}

func (gitLab) eventHeader() string { return "X-Gitlab-Event" }

func (gitLab) sign(header http.Header, _ []byte, secret string) { header.Set("X-Gitlab-Token", secret) }
