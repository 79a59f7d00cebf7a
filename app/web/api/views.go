package api

import (
	"net/http"

	"belfry/app/hub/inbox"
	"belfry/app/model"
)

func (h inboxHandlers) viewRoutes(r routes) {
	group := r.callers.Under("/user/views")
	group.GET("", h.listViews)
	group.POST("", h.createView)
	group.PATCH("/:id", h.editView)
	group.DELETE("/:id", withoutFields(func(r *request) error {
		return r.done(h.inboxes.DeleteView(r.Ctx, r.User(), model.ViewID(r.ID("id"))))
	}))
}

type viewJSON struct {
	ID     model.ViewID `json:"id"`
	Name   string       `json:"name"`
	Filter string       `json:"filter"`
	Unread int          `json:"unread"`
}

func viewOf(v model.CountedView) viewJSON { return viewJSON{v.ID, v.Name, v.Filter, v.Unread} }

type viewInputJSON struct {
	Name   *string `json:"name"`
	Filter *string `json:"filter"`
}

func (h inboxHandlers) listViews(r *request) error {
	views, err := h.inboxes.Views(r.Ctx, r.User())
	if err != nil {
		return err
	}
	counted, err := h.inboxes.CountViews(r.Ctx, r.User(), views...)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, unpagedList(counted, viewOf))
}

func (h inboxHandlers) createView(r *request) error {
	var in viewInputJSON
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	view, err := h.inboxes.CreateView(r.Ctx, r.User(), inbox.ViewInput(in))
	if err != nil {
		return err
	}
	return h.answerView(r, http.StatusCreated, view)
}

func (h inboxHandlers) editView(r *request) error {
	var in viewInputJSON
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	view, err := h.inboxes.EditView(r.Ctx, r.User(), model.ViewID(r.ID("id")), inbox.ViewInput(in))
	if err != nil {
		return err
	}
	return h.answerView(r, http.StatusOK, view)
}

func (h inboxHandlers) answerView(r *request, status int, view model.View) error {
	counted, err := h.inboxes.CountViews(r.Ctx, r.User(), view)
	if err != nil {
		return err
	}
	return r.JSON(status, viewOf(counted[0]))
}
