package api

import (
	"log/slog"
	"net/http"

	"belfry/app/hub/ops"
	"belfry/app/model"
)

// opsHandlers serve health, metrics and the API's own description.
type opsHandlers struct {
	ops       *ops.Ops
	now       func() model.Time
	checkJobs func() error
	log       *slog.Logger
}

func (s opsHandlers) addRoutes(r routes) {
	r.foreign.GET("/healthz", s.health)
	r.foreign.GET("/api/openapi.yaml", serveOpenAPI)
	r.scrapers.GET("/metrics", s.metrics)
}

func (s opsHandlers) health(r *request) error {
	if err := s.ops.Ping(r.Ctx); err != nil {
		if r.Ctx.Err() == nil {
			s.log.Error("the database cannot be reached", "error", err)
		}
		return r.String(http.StatusServiceUnavailable, "the database cannot be reached\n")
	}
	if err := s.checkJobs(); err != nil {
		return r.String(http.StatusServiceUnavailable, err.Error()+"\n")
	}
	return r.String(http.StatusOK, "ok\n")
}
