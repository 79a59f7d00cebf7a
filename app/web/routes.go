package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"belfry/app/model"
	"belfry/static"
)

// routes has a group for each way of being let in.
type routes struct {
	public   group // anyone; the actor is set if they are signed in
	pages    group // the signed in; others are sent to sign in
	admin    group // administrators, under /admin
	api      group // a token or a session, under /api
	adminAPI group // administrators, under /api/admin
	foreign  group // called from other sites, with a proof of its own: no session, no origin check
}

func (s *Server) addRoutes() {
	r := routes{
		public:   group{s, "", model.MaxRequest, []handler{s.checkOrigin, s.readSession, readForm}},
		pages:    group{s, "", model.MaxRequest, []handler{s.checkOrigin, s.readSession, needSignIn, readForm}},
		admin:    group{s, "/admin", model.MaxRequest, []handler{s.checkOrigin, s.readSession, needSignIn, needAdmin, readForm}},
		api:      group{s, "/api", model.MaxRequest, []handler{s.readCredentials}},
		adminAPI: group{s, "/api/admin", model.MaxRequest, []handler{s.readCredentials, needAdmin}},
		foreign:  group{s, "", model.MaxRequest, nil},
	}
	s.echo.Match([]string{http.MethodGet, http.MethodHead}, "/static/*", echo.WrapHandler(static.Handler()))
	s.operationRoutes(r)

	s.signInRoutes(r)

	s.userAPIRoutes(r)
	s.deskRoutes(r)
	s.historyRoutes(r)
	s.checklistRoutes(r)
	s.accountRoutes(r)
	s.accountLinkRoutes(r)
	s.adminPeopleRoutes(r)
	s.adminOrgRoutes(r)

	s.notificationSettingsRoutes(r)
	s.notificationSettingsAPIRoutes(r)
	s.muteRoutes(r)
	s.subscriptionRoutes(r)
	s.deliveryRoutes(r)
	s.connectionAPIRoutes(r)
	s.connectionRoutes(r)
	s.syncRoutes(r)
	s.syncAPIRoutes(r)
	s.forgeSignInRoutes(r)

	s.repoAPIRoutes(r)
	s.repoPageRoutes(r)
	s.threadPageRoutes(r)
	s.liveRoutes(r)
	s.pushRoutes(r)

	s.webhookAPIRoutes(r)
	s.webhookPageRoutes(r)

	s.threadAPIRoutes(r)

	s.inboxRoutes(r)
}

type handler func(*request) error

// group adds routes that share a prefix, a limit on the body, and the checks that run first.
type group struct {
	server  *Server
	prefix  string
	maxBody int64
	checks  []handler
}

func (g group) under(prefix string) group {
	g.prefix += prefix
	return g
}

// GET also answers HEAD.
func (g group) GET(path string, h handler) {
	g.add(http.MethodGet, path, h)
	g.add(http.MethodHead, path, h)
}

func (g group) POST(path string, h handler)   { g.add(http.MethodPost, path, h) }
func (g group) PUT(path string, h handler)    { g.add(http.MethodPut, path, h) }
func (g group) PATCH(path string, h handler)  { g.add(http.MethodPatch, path, h) }
func (g group) DELETE(path string, h handler) { g.add(http.MethodDelete, path, h) }

func (g group) add(method, path string, h handler) {
	g.server.echo.Add(method, g.prefix+path, func(c echo.Context) error {
		r := g.server.newRequest(c)
		if c.Request().ContentLength > g.maxBody {
			return &http.MaxBytesError{Limit: g.maxBody}
		}
		c.Request().Body = http.MaxBytesReader(c.Response(), c.Request().Body, g.maxBody)
		for _, check := range g.checks {
			if err := check(r); err != nil || c.Response().Committed {
				return err
			}
		}
		return h(r)
	})
}
