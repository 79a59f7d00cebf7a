// Package web is Belfry's HTTP server and its pages. The JSON API is in web/api, and what
// both share is in web/router. A handler reads its input, calls a service and renders the result.
package web

import (
	"context"
	"log/slog"
	"net/http"
	"path/filepath"

	"github.com/labstack/echo/v4"

	"belfry/app/config"
	"belfry/app/hub"
	"belfry/app/web/api"
	"belfry/app/web/router"
	"belfry/app/web/router/spool"
)

// Options are what the web layer is made of.
type Options struct {
	Hub    *hub.Hub
	Config config.Config
	Log    *slog.Logger
	// CheckJobs fails when background work has stopped.
	CheckJobs func() error
}

// Server answers HTTP requests.
type Server struct {
	echo    *echo.Echo
	sockets sockets
}

// New makes the server with all its routes.
func New(opts Options) (*Server, error) {
	auth, err := router.NewAuth(opts.Hub.Access, opts.Config.BaseURL)
	if err != nil {
		return nil, err
	}
	bodies := router.NewBodies(spool.New(filepath.Dir(opts.Config.DB), opts.Config.SpoolMB<<20))
	site := &site{cfg: opts.Config, log: opts.Log, now: opts.Hub.Now, auth: auth, bodies: bodies, inboxes: opts.Hub.Inboxes}
	s := &Server{echo: router.NewEcho(opts.Log)}
	s.sockets.stopping, s.sockets.stop = context.WithCancel(context.Background())
	s.echo.HTTPErrorHandler = site.answerError
	s.echo.Use(pollsTakeTurns())
	addPages(s.echo, site, &s.sockets, opts)
	api.AddRoutes(s.echo, auth, bodies, api.Options(opts))
	return s, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.echo.ServeHTTP(w, r) }

// Routes lists every method and path that is served.
func (s *Server) Routes() []*echo.Route { return s.echo.Routes() }
