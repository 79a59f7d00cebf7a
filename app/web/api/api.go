// Package api is what programs call: the JSON API, the forges' webhooks, health and metrics.
package api

import (
	"log/slog"
	"strings"

	"github.com/labstack/echo/v4"

	"belfry/app/config"
	"belfry/app/hub"
	"belfry/app/web/router"
)

// Options are what the API is made of.
type Options struct {
	Hub    *hub.Hub
	Config config.Config
	Log    *slog.Logger
	// CheckJobs fails when background work has stopped.
	CheckJobs func() error
}

// request is a call of the API.
type request struct {
	*shared
	fields fieldUse
}

type (
	// shared renames router.Request for embedding. A field called Request would hide Echo's method Request.
	shared  = router.Request
	handler = func(*request) error
)

// routes has a group for each kind of authentication.
type routes struct {
	callers  router.Group[*request] // a token or a session, under /api
	admins   router.Group[*request] // administrators, under /api/admin
	scrapers router.Group[*request] // an administrator's token
	external router.Group[*request] // no credentials: public routes, and forge webhooks, which are verified by their secret
}

// AddRoutes gives each area's handlers the services that they use, and adds their routes.
func AddRoutes(e *echo.Echo, auth router.Auth, bodies *router.Bodies, opts Options) {
	root := router.NewGroup(e, bodies, func(r *router.Request) *request { return &request{shared: r} })
	readCredentials := func(r *request) error { return auth.ReadCredentials(r.shared) }
	callers := root.Under("/api").With(readCredentials, readIdempotencyKey, listIgnoredFields)
	r := routes{
		callers:  callers,
		admins:   callers.Under("/admin").With((*request).NeedAdmin),
		scrapers: root.With(needToken, readCredentials, (*request).NeedAdmin),
		external: root,
	}

	h := opts.Hub
	userHandlers{accounts: h.Accounts}.addRoutes(r)
	botHandlers{bots: h.Bots}.addRoutes(r)
	forgeTokenHandlers{tokens: h.Tokens}.addRoutes(r)
	inboxHandlers{access: h.Access, notifier: h.Notifier, inboxes: h.Inboxes}.addRoutes(r)
	settingsHandlers{notifier: h.Notifier, now: h.Now}.addRoutes(r)
	ruleHandlers{notifier: h.Notifier, inboxes: h.Inboxes}.addRoutes(r)
	repoHandlers{access: h.Access, inboxes: h.Inboxes, local: h.Local, catalog: h.Catalog}.addRoutes(r)
	threadHandlers{access: h.Access, local: h.Local, conversations: h.Conversations}.addRoutes(r)
	branchHandlers{local: h.Local, branches: h.Branches}.addRoutes(r)
	webhookHandlers{webhooks: h.Endpoints}.addRoutes(r)
	listenerHandlers{webhooks: h.Endpoints, auth: auth}.addRoutes(r)
	relayGapHandlers{webhooks: h.Endpoints, forges: h.Forges}.addRoutes(r)
	connectionHandlers{forges: h.Forges, baseURL: opts.Config.BaseURL}.addRoutes(r)
	inboundHandlers{forges: h.Forges}.addRoutes(r)
	opsHandlers{ops: h.Ops, now: h.Now, checkJobs: opts.CheckJobs, log: opts.Log}.addRoutes(r)
}

// Serves tells whether a path's errors are answered in JSON.
func Serves(path string) bool {
	return strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/hooks/")
}

// AnswerError answers with an error's status and message.
func AnswerError(c echo.Context, status int, message string) error {
	return c.JSON(status, struct {
		Message string `json:"message"`
	}{message})
}
