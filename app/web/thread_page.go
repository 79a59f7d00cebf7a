package web

import (
	"belfry/app/model"
	"belfry/views"
)

var threadSegments = map[model.ThreadKind]string{model.Issue: "/issues/:n", model.Pull: "/pull/:n", model.Release: "/releases/:n"}

func (s *Server) threadPageRoutes(r routes) {
	for kind, segment := range threadSegments {
		thread := r.repoPages().under(segment)
		thread.GET("", func(r *request) error { return s.drawThread(r, kind, views.RefusedForm{}) })
		for form, action := range s.threadForms(kind) {
			thread.POST("/"+form, s.actOnThread(kind, form, action))
		}
	}
}

func (s *Server) drawThread(r *request, kind model.ThreadKind, refused views.RefusedForm) error {
	paging, err := r.paging()
	if err != nil {
		return err
	}
	page := views.ThreadPage{RefusedForm: refused, IsPaged: r.QueryParam("cursor") != ""}
	if page.ThreadOverview, err = s.hub.ThreadOverview(r.ctx, r.user(), r.threadRef(kind), paging); err != nil {
		return err
	}
	pulse, err := s.hub.Pulse(r.ctx, r.user(), page.Thread.ID)
	if err != nil {
		return err
	}
	page.Presence = pulse.Presence
	if page.Watched, err = s.hub.Watching(r.ctx, r.user(), page.Thread.Repo.ID); err != nil {
		return err
	}
	if page.Mutes, err = s.hub.Mutes(r.ctx, r.user()); err != nil {
		return err
	}
	return r.render(formStatus(refused.Err), views.Thread(r.chrome(page.Title(), "repos"), page))
}

// actOnThread comes back to the thread's page, which keeps the input of a form that was refused.
func (s *Server) actOnThread(kind model.ThreadKind, form string, action threadForm) handler {
	return func(r *request) error {
		thread, err := action(r, r.threadRef(kind))
		if isInvalid(err) {
			return s.drawThread(r, kind, views.RefusedForm{Refused: form, Typed: r.Request().PostForm, Err: err})
		}
		if err != nil {
			return err
		}
		return r.redirect(thread.Path())
	}
}
