package web

import (
	"net/http"
	"strings"

	"belfry/app/config"
	"belfry/app/model"
	"belfry/views"
)

func (s *Server) operationRoutes(r routes) {
	r.foreign.GET("/healthz", s.health)
	r.foreign.GET("/api/openapi.yaml", serveOpenAPI)
	r.admin.GET("/status", s.statusPage)

	scraper := r.foreign
	scraper.checks = []handler{needToken, s.readCredentials, needAdmin}
	scraper.GET("/metrics", s.metrics)
}

// needToken turns away a session, which the API would accept.
func needToken(r *request) error {
	if !strings.HasPrefix(strings.ToLower(r.Request().Header.Get("Authorization")), "bearer ") {
		return model.Refuse(model.KindUnauthorized, "Authorization: send an administrator's API token, as in \"Authorization: Bearer TOKEN\"")
	}
	return nil
}

func (s *Server) health(r *request) error {
	if err := s.hub.Ping(r.ctx); err != nil {
		if r.ctx.Err() == nil {
			s.log.Error("the database cannot be reached", "error", err)
		}
		return r.String(http.StatusServiceUnavailable, "the database cannot be reached\n")
	}
	if err := s.checkJobs(); err != nil {
		return r.String(http.StatusServiceUnavailable, err.Error()+"\n")
	}
	return r.String(http.StatusOK, "ok\n")
}

func (s *Server) statusPage(r *request) error {
	status, err := s.hub.Status(r.ctx)
	if err != nil {
		return err
	}
	page := views.StatusPage{Status: status, Version: config.Version(), RunnerFault: s.checkJobs()}
	return r.render(http.StatusOK, views.Status(r.chrome("Status", ""), page))
}
