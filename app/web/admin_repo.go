package web

import (
	"belfry/app/hub/account"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/views"
)

func (s orgPages) adminRepoRoutes(repo group) {
	repo.GET("", func(r *request) error { return s.showAdminRepo(r, nil) })
	repo.POST("/delete", s.deleteAdminRepo)
	repo.POST("/collaborators", s.changeRepo("Saved.", func(r *request, slug string) error {
		permission, err := input.ParsePermission(r.FormValue("permission"))
		if err != nil {
			return err
		}
		return s.withTypedLogin(r, func() error { return s.local.SetCollaborator(r.Ctx, r.User(), slug, r.FormValue("login"), permission) })
	}))
	repo.POST("/collaborators/remove", s.changeRepo("Removed.", func(r *request, slug string) error {
		return s.local.SetCollaborator(r.Ctx, r.User(), slug, r.FormValue("login"), model.NoAccess)
	}))
	repo.POST("/visibility", s.changeRepo("Saved.", func(r *request, slug string) error {
		return s.local.SetRepoPrivate(r.Ctx, r.User(), slug, r.isTicked("private"))
	}))
}

func (r *request) adminRepoSlug() string { return r.Param("org") + "/" + r.Param("repo") }

func (s orgPages) showAdminRepo(r *request, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.AdminRepoPage{RefusedForm: form}
	if page.Repo, page.Collaborators, err = s.local.Collaborators(r.Ctx, r.User(), r.adminRepoSlug()); err != nil {
		return err
	}
	if page.Logins, err = s.accounts.SuggestedLogins(r.Ctx); err != nil {
		return err
	}
	return r.render(status, views.AdminRepo(r.chrome(page.FullName, ""), page))
}

// changeRepo handles a form that leads back to the repository's page in /admin.
func (s orgPages) changeRepo(message string, change func(r *request, slug string) error) handler {
	return func(r *request) error {
		slug := r.adminRepoSlug()
		return r.finishForm(change(r, slug), func(err error) error { return s.showAdminRepo(r, err) }, views.AdminRepoPath(slug), message)
	}
}

func (s orgPages) deleteAdminRepo(r *request) error {
	slug := r.adminRepoSlug()
	err := account.CheckTypedName(r.FormValue("confirm"), slug)
	if err == nil {
		err = s.local.DeleteRepo(r.Ctx, r.User(), slug)
	}
	return r.finishForm(err, func(err error) error { return s.showAdminRepo(r, err) }, views.AdminOrgPath(r.Param("org")), "Deleted "+slug+".")
}
