package web

import (
	"belfry/app/hub/account"
	"belfry/app/model"
	"belfry/views"
)

func (s *Server) adminRepoRoutes(repo group) {
	repo.GET("", func(r *request) error { return s.showAdminRepo(r, nil) })
	repo.POST("/delete", s.deleteAdminRepo)
	repo.POST("/collaborators", s.changeRepo("Saved.", func(r *request, slug string) error {
		permission, err := parsePermission(r.FormValue("permission"))
		if err != nil {
			return err
		}
		return s.withTypedLogin(r, func() error { return s.hub.SetCollaborator(r.ctx, r.user(), slug, r.FormValue("login"), permission) })
	}))
	repo.POST("/collaborators/remove", s.changeRepo("Removed.", func(r *request, slug string) error {
		return s.hub.SetCollaborator(r.ctx, r.user(), slug, r.FormValue("login"), model.NoAccess)
	}))
	repo.POST("/visibility", s.changeRepo("Saved.", func(r *request, slug string) error {
		return s.hub.SetRepoPrivate(r.ctx, r.user(), slug, r.isTicked("private"))
	}))
}

func (r *request) adminRepoSlug() string { return r.param("org") + "/" + r.param("repo") }

func (s *Server) showAdminRepo(r *request, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.AdminRepoPage{RefusedForm: form}
	if page.Repo, page.Collaborators, err = s.hub.Collaborators(r.ctx, r.user(), r.adminRepoSlug()); err != nil {
		return err
	}
	if page.Logins, err = s.hub.SuggestedLogins(r.ctx); err != nil {
		return err
	}
	return r.render(status, views.AdminRepo(r.chrome(page.FullName, ""), page))
}

// changeRepo handles a form that leads back to the repository's page in /admin.
func (s *Server) changeRepo(message string, change func(r *request, slug string) error) handler {
	return func(r *request) error {
		slug := r.adminRepoSlug()
		return r.finishForm(change(r, slug), func(err error) error { return s.showAdminRepo(r, err) }, views.AdminRepoPath(slug), message)
	}
}

func (s *Server) deleteAdminRepo(r *request) error {
	slug := r.adminRepoSlug()
	err := account.CheckTypedName(r.FormValue("confirm"), slug)
	if err == nil {
		err = s.hub.DeleteRepo(r.ctx, r.user(), slug)
	}
	return r.finishForm(err, func(err error) error { return s.showAdminRepo(r, err) }, views.AdminOrgPath(r.param("org")), "Deleted "+slug+".")
}
