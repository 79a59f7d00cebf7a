package web

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"belfry/app/input"
	"belfry/app/web/router"
	"belfry/static"
)

// routes has a group for each kind of authentication.
type routes struct {
	public   group // anyone; the actor is set if they are signed in
	pages    group // the signed in; others are sent to sign in
	repo     group // the signed in, under /:owner/:repo
	admin    group // administrators, under /admin
	external group // no session and no origin check: public files, and links that carry their own token
}

type (
	group   = router.Group[*request]
	handler = func(*request) error
)

// addPages gives each area's pages the services that they use, and adds their routes.
func addPages(e *echo.Echo, site *site, sockets *sockets, opts Options) {
	once := &answers{now: site.now, byForm: map[formKey]*answer{}}
	root := router.NewGroup(e, site.bodies, site.newRequest).Around(once.actOnce)
	r := routes{
		public:   root.With(site.readBrowser, readForm),
		pages:    root.With(site.readBrowser, needSignIn, readForm),
		repo:     root.Under("/:owner/:repo").With(refuseReservedOwner, site.readBrowser, needSignIn, readForm),
		admin:    root.Under("/admin").With(site.readBrowser, needSignIn, (*request).NeedAdmin, readForm),
		external: root,
	}
	e.Match([]string{http.MethodGet, http.MethodHead}, "/static/*", echo.WrapHandler(static.Handler()))

	h := opts.Hub
	links := linkForms{forges: h.Forges, tokens: h.Tokens}
	signInPages{notifier: h.Notifier, accounts: h.Accounts, forges: h.Forges}.addRoutes(r)
	accountPages{notifier: h.Notifier, accounts: h.Accounts, forges: h.Forges, links: links}.addRoutes(r)
	ownTokenPages{tokens: h.Tokens, forges: h.Forges}.addRoutes(r)
	inboxPages{notifier: h.Notifier, inboxes: h.Inboxes, forges: h.Forges, tokens: h.Tokens}.addRoutes(r)
	panePages{inboxes: h.Inboxes, local: h.Local, catalog: h.Catalog, conversations: h.Conversations, paths: h.PathReader}.addRoutes(r)
	settingsPages{notifier: h.Notifier, now: h.Now}.addRoutes(r)
	destinationPages{notifier: h.Notifier}.addRoutes(r)
	rulePages{notifier: h.Notifier, inboxes: h.Inboxes}.addRoutes(r)
	repoPages{access: h.Access, notifier: h.Notifier, inboxes: h.Inboxes, local: h.Local, catalog: h.Catalog}.addRoutes(r)
	threadPages{access: h.Access, live: h.Live, notifier: h.Notifier, inboxes: h.Inboxes, local: h.Local, catalog: h.Catalog}.addRoutes(r)
	branchPages{branches: h.Branches, catalog: h.Catalog}.addRoutes(r)
	livePages{access: h.Access, live: h.Live, inboxes: h.Inboxes, baseURL: opts.Config.BaseURL, sockets: sockets}.addRoutes(r)
	webhookPages{webhooks: h.Endpoints, forges: h.Forges}.addRoutes(r)
	peoplePages{notifier: h.Notifier, accounts: h.Accounts, forges: h.Forges, links: links}.addRoutes(r)
	botPages{bots: h.Bots, forges: h.Forges}.addRoutes(r)
	slackPages{notifier: h.Notifier}.addRoutes(r)
	orgPages{accounts: h.Accounts, local: h.Local}.addRoutes(r)
	connectionPages{accounts: h.Accounts, forges: h.Forges, links: links, baseURL: opts.Config.BaseURL}.addRoutes(r)
	statusPages{ops: h.Ops, forges: h.Forges, checkJobs: opts.CheckJobs}.addRoutes(r)
}

// refuseReservedOwner guards /:owner/:repo. That pattern also matches mistyped paths of
// Belfry's own pages, which must get a 404 and not a redirect to the sign-in page.
func refuseReservedOwner(r *request) error {
	if slices.Contains(input.ReservedWords, r.Param("owner")) {
		return echo.ErrNotFound
	}
	return nil
}
