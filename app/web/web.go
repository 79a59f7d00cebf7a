// Package web is Belfry's pages and API. A handler reads its input, calls the
// hub and renders the result.
package web

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"belfry/app/config"
	"belfry/app/hub"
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
	hub       *hub.Hub
	cfg       config.Config
	log       *slog.Logger
	checkJobs func() error
	echo      *echo.Echo
	origins   *http.CrossOriginProtection
	sockets   sockets
}

// New makes the server with all its routes.
func New(opts Options) (*Server, error) {
	s := &Server{
		hub:       opts.Hub,
		cfg:       opts.Config,
		log:       opts.Log,
		checkJobs: opts.CheckJobs,
		echo:      echo.New(),
		origins:   http.NewCrossOriginProtection(),
	}
	// A proxy may pass on another Host than the one that browsers see.
	if err := s.origins.AddTrustedOrigin(s.cfg.BaseURL); err != nil {
		return nil, err
	}
	s.sockets.stopping, s.sockets.stop = context.WithCancel(context.Background())
	s.echo.HTTPErrorHandler = s.answerError
	s.echo.Pre(dropTrailingSlash)
	s.echo.Use(s.observe, secureHeaders)
	s.addRoutes()
	return s, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.echo.ServeHTTP(w, r) }

// Routes lists every method and path that is served.
func (s *Server) Routes() []*echo.Route { return s.echo.Routes() }
