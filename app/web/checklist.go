package web

import (
	"net/http"

	"belfry/app/model"
	"belfry/views"
)

func (s inboxPages) checklistRoutes(r routes) {
	r.pages.GET(views.ChecklistPath, func(r *request) error {
		list, err := s.inboxes.Checklist(r.Ctx, r.User())
		if err != nil {
			return err
		}
		return r.render(http.StatusOK, views.ChecklistPage(r.chrome("First steps", "settings"), list))
	})
}

// newcomerChecklist is nil for someone who has had a notification.
func (s inboxPages) newcomerChecklist(r *request) (*model.Checklist, error) {
	if isNew, err := s.inboxes.IsNewcomer(r.Ctx, r.User()); err != nil || !isNew {
		return nil, err
	}
	list, err := s.inboxes.Checklist(r.Ctx, r.User())
	return &list, err
}
