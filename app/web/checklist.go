package web

import (
	"net/http"

	"belfry/views"
)

func (p inboxPages) checklistRoutes(r routes) {
	r.pages.GET(views.ChecklistPath, p.showChecklist)
}

func (p inboxPages) showChecklist(r *request) error {
	list, err := p.firstSteps(r)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.ChecklistPage(r.chrome("First steps", views.InSettings), list))
}

func (p inboxPages) firstSteps(r *request) (steps views.FirstSteps, err error) {
	if steps.Checklist, err = p.inboxes.Checklist(r.Ctx, r.User()); err != nil {
		return steps, err
	}
	steps.Connections, err = p.forges.Connections(r.Ctx)
	return steps, err
}

// newcomerChecklist is nil for someone who has had a notification.
func (p inboxPages) newcomerChecklist(r *request) (*views.FirstSteps, error) {
	isNew, err := p.inboxes.IsNewcomer(r.Ctx, r.User())
	if err != nil {
		return nil, err
	}
	if !isNew {
		return nil, nil
	}
	list, err := p.firstSteps(r)
	return &list, err
}
