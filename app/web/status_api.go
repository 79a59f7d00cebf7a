package web

import (
	"net/http"

	"belfry/app/hub/local"
	"belfry/app/model"
)

type statusJSON struct {
	ID      int64            `json:"id"`
	SHA     string           `json:"sha"`
	Context string           `json:"context"`
	State   model.CheckState `json:"state"`
}

func (s *Server) apiSetStatus(r *request) error {
	var in statusJSON
	if err := r.decode(&in); err != nil {
		return err
	}
	status, err := s.hub.SetStatus(r.ctx, r.actor, r.slug(), local.Status{SHA: r.param("sha"), Context: in.Context, State: in.State})
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, statusJSON(status))
}
