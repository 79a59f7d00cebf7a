package api

import (
	"net/http"

	"belfry/app/hub/local"
	"belfry/app/model"
)

type statusJSON struct {
	ID        int64            `json:"id"`
	SHA       string           `json:"sha"`
	Context   string           `json:"context"`
	State     model.CheckState `json:"state"`
	Workflow  *string          `json:"workflow"`
	TargetURL *string          `json:"target_url"`
}

func (h threadHandlers) setStatus(r *request) error {
	var in struct {
		Context   string           `json:"context"`
		State     model.CheckState `json:"state"`
		Workflow  string           `json:"workflow"`
		TargetURL string           `json:"target_url"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	s, err := h.local.SetStatus(r.Ctx, r.Actor, r.Slug(), local.Status{
		SHA: r.Param("sha"), Context: in.Context, State: in.State, Workflow: in.Workflow, URL: in.TargetURL,
	})
	if err != nil {
		return err
	}
	if in.TargetURL != "" && s.URL == "" {
		r.ignore("target_url")
	}
	return r.JSON(http.StatusCreated, statusJSON{s.ID, s.SHA, s.Context, s.State, orNull(s.Workflow), orNull(s.URL)})
}
