package web

import (
	"net/http"

	"belfry/app/model"
	"belfry/views"
)

func (p inboxPages) checklistRoutes(r routes) {
	r.pages.GET(views.ChecklistPath, p.showChecklist)
}

func (p inboxPages) showChecklist(r *request) error {
	list, err := p.inboxes.Checklist(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.ChecklistPage(r.chrome("First steps", "settings"), list))
}

// newcomerChecklist is nil for someone who has had a notification.
func (p inboxPages) newcomerChecklist(r *request) (*model.Checklist, error) {
	isNew, err := p.inboxes.IsNewcomer(r.Ctx, r.User())
	if err != nil {
		return nil, err
	}
	if !isNew {
		return nil, nil
	}
	list, err := p.inboxes.Checklist(r.Ctx, r.User())
	return &list, err
}
