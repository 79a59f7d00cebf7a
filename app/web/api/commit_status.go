package api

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

func (h threadHandlers) setStatus(r *request) error {
	var in statusJSON
	if err := r.decode(&in); err != nil {
		return err
	}
	status, err := h.local.SetStatus(r.Ctx, r.Actor, r.Slug(), local.Status{SHA: r.Param("sha"), Context: in.Context, State: in.State})
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, statusJSON(status))
}
