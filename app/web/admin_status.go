package web

import (
	"net/http"

	"belfry/app/config"
	"belfry/app/hub/connection"
	"belfry/app/hub/ops"
	"belfry/views"
)

// statusPages show administrators how the installation is doing.
type statusPages struct {
	ops       *ops.Ops
	forges    *connection.Forges
	checkJobs func() error
}

func (p statusPages) addRoutes(r routes) { r.admin.GET("/status", p.showStatus) }

func (p statusPages) showStatus(r *request) error {
	status, err := p.ops.Status(r.Ctx)
	if err != nil {
		return err
	}
	page := views.StatusPage{Status: status, Version: config.Version(), RunnerFault: p.checkJobs()}
	if page.Connections, err = p.forges.ConnectionHealths(r.Ctx); err != nil {
		return err
	}
	return r.render(http.StatusOK, views.Status(r.chrome("Status", views.InAdmin), page))
}
