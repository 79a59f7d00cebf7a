package web

import (
	"net/http"

	"belfry/app/config"
	"belfry/app/hub/ops"
	"belfry/views"
)

// statusPages show administrators how the installation is doing.
type statusPages struct {
	ops       *ops.Ops
	checkJobs func() error
}

func (s statusPages) addRoutes(r routes) { r.admin.GET("/status", s.statusPage) }

func (s statusPages) statusPage(r *request) error {
	status, err := s.ops.Status(r.Ctx)
	if err != nil {
		return err
	}
	page := views.StatusPage{Status: status, Version: config.Version(), RunnerFault: s.checkJobs()}
	return r.render(http.StatusOK, views.Status(r.chrome("Status", ""), page))
}
