package forgetest

import (
	"cmp"
	"net/http"
	"strings"
)

type gitHub struct{ *Forge }

func (g gitHub) routes() {
	const org, repo = "GET /api/v3/orgs/{org}", "GET /api/v3/repos/{org}/{repo}"
	f := g.Forge
	g.accountRoutes()
	handle(f, org, f.findOrg, func(_ *http.Request, o *Org) any { return object{"id": o.ID, "login": o.name} })
	handle(f, org+"/members", f.findOrg, func(r *http.Request, o *Org) any {
		return each(filter(o.members, func(login string) bool { return r.FormValue("role") != "admin" || login == o.owner }), f.user)
	})
	handle(f, org+"/teams", f.findOrg, func(_ *http.Request, o *Org) any { return each(o.teams, g.team) })
	handle(f, org+"/teams/{team}/members", f.findOrg, func(r *http.Request, o *Org) any { return each(o.team(r.PathValue("team")).members, f.user) })
	handle(f, org+"/repos", f.findOrg, func(_ *http.Request, o *Org) any { return each(o.repos(), f.repository) })
	f.hookRoutes("/api/v3/orgs/{org}/hooks", plainHook)
	handle(f, org+"/hooks/{hook}/deliveries", f.findOrg, func(*http.Request, *Org) any { return unpaged{{"status": "OK", "status_code": 200}} })

	handle(f, "GET /api/v3/repositories/{repo}", f.findRepo, func(_ *http.Request, r *Repo) any { return f.repository(r) })
	handle(f, repo, f.findRepo, func(_ *http.Request, r *Repo) any { return f.repository(r) })
	handle(f, repo+"/collaborators", f.findRepo, func(_ *http.Request, r *Repo) any {
		return r.readers(func(login string, role Role) object {
			return with(f.user(login), object{"permissions": object{"pull": true, "admin": role >= Maintainer}})
		})
	})
	handle(f, repo+"/subscribers", f.findRepo, func(_ *http.Request, r *Repo) any { return each(r.watchers, f.user) })
	handle(f, repo+"/issues", f.findRepo, func(req *http.Request, r *Repo) any {
		return each(r.matching(req, func(*Thread) bool { return true }), f.issue)
	})
	handle(f, repo+"/pulls", f.findRepo, func(req *http.Request, r *Repo) any { return each(r.matching(req, isPull), f.pull) })
	handle(f, repo+"/pulls/{n}", f.findThread, func(_ *http.Request, t *Thread) any { return f.pull(t) })
	handle(f, repo+"/issues/{n}/timeline", f.findThread, func(_ *http.Request, t *Thread) any {
		return append([]object{{"event": "committed", "sha": t.repo.pushes[0].commit.SHA, "author": object{"name": "A. Sample"}}}, each(t.events[1:], g.entry)...)
	})
	handle(f, repo+"/pulls/{n}/comments", f.findThread, func(_ *http.Request, t *Thread) any {
		return each(filter(t.events, func(e event) bool { return e.line != "" }), f.lineComment)
	})
}

func (g gitHub) accountRoutes() {
	f := g.Forge
	f.tokenRoute("/login/oauth/access_token")
	f.mux.HandleFunc("GET /api/v3/user", func(w http.ResponseWriter, r *http.Request) {
		if !f.expiresAt.IsZero() {
			w.Header().Set("GitHub-Authentication-Token-Expiration", f.expiresAt.UTC().Format("2006-01-02 15:04:05 MST"))
		}
		f.write(w, f.user(cmp.Or(f.bearer(r), "token-owner")))
	})
	handle(f, "GET /api/v3/user/emails", f.itself, func(r *http.Request, _ *Forge) any {
		return []object{{"email": "unproved@forge.example"}, {"email": f.bearer(r) + "@forge.example", "primary": true, "verified": true}}
	})
	handle(f, "GET /api/v3/user/memberships/orgs", f.itself, func(r *http.Request, _ *Forge) any {
		orgs, role := f.orgs, "admin"
		if login := f.bearer(r); login != "" {
			orgs, role = f.orgsOf(login), "member"
		}
		return each(orgs, func(o *Org) object {
			return object{"state": "active", "role": role, "organization": object{"id": o.ID, "login": o.name}}
		})
	})
}

func (gitHub) team(t *team) object {
	return object{"id": t.id, "slug": t.name, "name": strings.ToUpper(t.name)}
}

// target holds whom an event is about, under the keys that timelines and webhooks share.
func (g gitHub) target(e event) object {
	switch {
	case e.team != nil:
		return object{"requested_team": g.team(e.team)}
	case e.kind == assigned:
		return object{"assignee": g.user(e.person)}
	case e.person != "":
		return object{"requested_reviewer": g.user(e.person)}
	default:
		return nil
	}
}

var actions = map[eventKind]string{
	opened: "opened", asked: "review_requested", withdrew: "review_request_removed", assigned: "assigned",
	commented: "commented", reviewed: "reviewed", closed: "closed",
}

func (g gitHub) review(e event) object {
	return object{"id": e.id, "user": g.user(e.actor), "state": e.verdict, "body": nil, "submitted_at": e.at}
}

func (g gitHub) entry(e event) object {
	if e.kind == reviewed {
		return with(g.review(e), object{"event": "reviewed"})
	}
	return with(g.comment(e), g.target(e), object{"event": actions[e.kind], "actor": g.user(e.actor)})
}

func (g gitHub) webhooks(t *Thread, e event) []webhook {
	base := object{"repository": g.repository(t.repo), "sender": g.user(e.actor), "action": actions[e.kind]}
	switch {
	case e.kind == commented:
		return []webhook{{"issue_comment", with(base, object{"action": "created", "issue": g.issue(t), "comment": g.comment(e)})}}
	case e.kind == reviewed:
		sent := []webhook{{"pull_request_review", with(base, object{"action": "submitted", "pull_request": g.pull(t), "review": g.review(e)})}}
		if e.line != "" {
			sent = append(sent, webhook{"pull_request_review_comment", with(base, object{"action": "created", "pull_request": g.pull(t), "comment": g.lineComment(e)})})
		}
		return sent
	case t.isPull:
		return []webhook{{"pull_request", with(base, g.target(e), object{"pull_request": g.pull(t)})}}
	default:
		return []webhook{{"issues", with(base, g.target(e), object{"issue": g.issue(t)})}}
	}
}

func (gitHub) membershipWebhooks() []webhook {
	return []webhook{{"membership", object{"action": "added"}}}
}

func (gitHub) eventHeader() string { return "X-GitHub-Event" }

func (gitHub) sign(header http.Header, body []byte, secret string) {
	header.Set("X-Hub-Signature-256", "sha256="+signature(body, secret))
}
