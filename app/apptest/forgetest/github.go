package forgetest

import (
	"net/http"
	"slices"
)

type gitHub struct{ *Forge }

func (g gitHub) routes() {
	const org, repo = "GET /api/v3/orgs/{org}", gitHubRepo
	f := g.Forge
	g.accountRoutes()
	g.accessRoutes()
	handle(f, org+"/repos", f.findOrg, func(_ *http.Request, o *Org) any { return each(o.repos(), g.repository) })
	f.hookRoutes("/api/v3/orgs/{org}/hooks", g.hook)
	handle(f, org+"/hooks/{hook}/deliveries", f.findOrg, func(*http.Request, *Org) any {
		return unpaged{{"id": 1, "guid": "sample-guid", "redelivery": false, "event": "ping", "action": nil, "delivered_at": f.second(), "status": "OK", "status_code": 200}}
	})

	handle(f, "GET /api/v3/repositories/{repo}", f.findRepo, func(_ *http.Request, r *Repo) any { return g.repository(r) })
	handle(f, repo, f.findRepo, func(_ *http.Request, r *Repo) any { return g.repository(r) })
	handle(f, repo+"/subscribers", f.findRepo, func(_ *http.Request, r *Repo) any { return each(r.watchers, g.user) })
	handle(f, "GET /api/v3/meta", f.itself, func(*http.Request, *Forge) any { return object{"installed_version": "3.17.0"} })
	g.threadRoutes()
	g.buildRoutes()
	g.otherRoutes()
	g.inboxRoutes()
	g.replyRoutes()
	handle(f, "POST /api/graphql", f.itself, g.graphQL)
}

// gitHubRepo begins the pattern of a route that reads a repository.
const gitHubRepo = "GET /api/v3/repos/{org}/{repo}"

func backwards[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func (g gitHub) accountRoutes() {
	f := g.Forge
	f.tokenRoute("/login/oauth/access_token")
	f.mux.HandleFunc("GET /api/v3/user", func(w http.ResponseWriter, r *http.Request) {
		if expiry := f.tokenExpiry(); !expiry.IsZero() {
			w.Header().Set("GitHub-Authentication-Token-Expiration", expiry.UTC().Format("2006-01-02 15:04:05 MST"))
		}
		f.write(w, with(g.user(f.callerLogin(r)), longAgo(), object{"name": nil, "email": nil}))
	})
	handle(f, "GET /api/v3/user/emails", f.itself, func(r *http.Request, _ *Forge) any {
		return []object{
			{"email": "unproved@forge.example", "primary": false, "verified": false, "visibility": nil},
			{"email": f.bearer(r) + "@forge.example", "primary": true, "verified": true, "visibility": "private"},
		}
	})
	handle(f, "GET /api/v3/user/memberships/orgs", f.itself, func(r *http.Request, _ *Forge) any {
		orgs, role := f.orgs, "admin"
		if login := f.bearer(r); login != "" {
			orgs, role = f.orgsOf(login), "member"
		}
		return each(orgs, func(o *Org) object {
			return object{"state": "active", "role": role, "organization": g.briefOrg(o), "user": g.user(f.callerLogin(r))}
		})
	})
}

func (gitHub) eventHeader() string { return "X-GitHub-Event" }

func (gitHub) sign(header http.Header, body []byte, secret string) {
	header.Set("X-Hub-Signature-256", "sha256="+signature(body, secret))
}
