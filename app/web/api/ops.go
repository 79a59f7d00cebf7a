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

func (h opsHandlers) addRoutes(r routes) {
	r.external.GET("/healthz", h.getHealth)
	r.external.GET("/api/openapi.yaml", serveOpenAPI)
	r.scrapers.GET("/metrics", h.getMetrics)
}

func (h opsHandlers) getHealth(r *request) error {
	if err := h.ops.Ping(r.Ctx); err != nil {
		if r.Ctx.Err() == nil {
			h.log.Error("the database cannot be reached", "error", err)
		}
		return r.String(http.StatusServiceUnavailable, "the database cannot be reached\n")
	}
	if err := h.checkJobs(); err != nil {
		return r.String(http.StatusServiceUnavailable, err.Error()+"\n")
	}
	return r.String(http.StatusOK, "ok\n")
}
