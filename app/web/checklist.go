package web

import (
	"net/http"

	"belfry/app/model"
	"belfry/views"
)

func (s *Server) checklistRoutes(r routes) {
	r.pages.GET(views.ChecklistPath, func(r *request) error {
		list, err := s.hub.Checklist(r.ctx, r.user())
		if err != nil {
			return err
		}
		return r.render(http.StatusOK, views.ChecklistPage(r.chrome("First steps", "settings"), list))
	})
}

// newcomerChecklist is nil for someone who has had a notification.
func (s *Server) newcomerChecklist(r *request) (*model.Checklist, error) {
	if isNew, err := s.hub.IsNewcomer(r.ctx, r.user()); err != nil || !isNew {
		return nil, err
	}
	list, err := s.hub.Checklist(r.ctx, r.user())
	return &list, err
}
