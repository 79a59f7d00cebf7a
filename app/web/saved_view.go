package web

import (
	"belfry/app/filter"
	"belfry/app/hub/inbox"
	"belfry/app/model"
	"belfry/views"
)

func (p inboxPages) savedViewRoutes(r routes) {
	group := r.pages.Under(views.SavedViewsPath)
	group.GET("", p.newView)
	group.POST("", p.createView)
	group.GET("/:id", p.showView)
	group.POST("/:id", p.editView)
	group.POST("/:id/delete", removal(backTo("/notifications"), p.deleteView))
}

func (r *request) renderViewForm(stored model.View, err error) error {
	form, status := r.refusal(err)
	return r.render(status, views.SavedViewForm(r.chrome(views.SavedViewTitle(stored), views.InInbox), stored, form))
}

func (r *request) viewInput() inbox.ViewInput {
	return inbox.ViewInput{Name: r.sentField("name"), Filter: r.sentField("filter")}
}

func (p inboxPages) newView(r *request) error {
	return r.renderViewForm(model.View{Name: r.QueryParam("name"), Filter: filter.Clean(r.QueryParam("filter"))}, nil)
}

func (p inboxPages) createView(r *request) error {
	view, err := p.inboxes.CreateView(r.Ctx, r.User(), r.viewInput())
	redraw := func(err error) error {
		return r.renderViewForm(model.View{Filter: filter.Clean(r.FormValue("filter"))}, err)
	}
	return r.finishForm(err, redraw, views.InboxURL(view.Search(), 0), "View saved.")
}

func (p inboxPages) showView(r *request) error {
	view, err := p.inboxes.View(r.Ctx, r.User(), model.ViewID(r.ID("id")))
	if err != nil {
		return err
	}
	return r.renderViewForm(view, nil)
}

func (p inboxPages) editView(r *request) error {
	stored, err := p.inboxes.View(r.Ctx, r.User(), model.ViewID(r.ID("id")))
	if model.KindOf(err) == model.KindNotFound {
		r.flash("That view was already gone. What you typed is in the form for a new one.")
		return r.redirect(views.NewViewURL(r.FormValue("name"), r.FormValue("filter")))
	}
	if err != nil {
		return err
	}
	view, err := p.inboxes.EditView(r.Ctx, r.User(), stored.ID, r.viewInput())
	return r.finishForm(err, func(err error) error { return r.renderViewForm(stored, err) }, views.InboxURL(view.Search(), 0), "View saved.")
}

func (p inboxPages) deleteView(r *request) error {
	view, err := p.inboxes.View(r.Ctx, r.User(), model.ViewID(r.ID("id")))
	if err != nil {
		return err
	}
	if err := r.confirm(views.DeleteViewQuestion(view)); err != nil {
		return err
	}
	if err := p.inboxes.DeleteView(r.Ctx, r.User(), view.ID); err != nil {
		return err
	}
	r.flash("Deleted the view “" + view.Name + "”.")
	return r.redirect("/notifications")
}
