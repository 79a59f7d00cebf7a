package web

import (
	"slices"

	"belfry/app/hub/account"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/views"
)

func (p orgPages) repoRoutes(repo group) {
	repo.GET("", func(r *request) error { return p.showRepo(r, nil) })
	repo.POST("/delete", removal(adminOrgPath, p.deleteRepo))
	repo.POST("/collaborators", p.changeRepo("Saved.", p.setCollaborator))
	repo.POST("/collaborators/remove", removal(adminRepoPath, p.changeRepo("Removed.", func(r *request, slug string) error {
		return p.local.SetCollaborator(r.Ctx, r.User(), slug, r.FormValue("login"), model.NoAccess)
	})))
	repo.POST("/visibility", p.changeRepo("Saved.", p.setVisibility))
}

func adminRepoPath(r *request) string { return views.AdminRepoPath(r.adminRepoSlug()) }

func (r *request) adminRepoSlug() string { return r.Param("org") + "/" + r.Param("repo") }

func (p orgPages) showRepo(r *request, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.AdminRepoPage{RefusedForm: form}
	if page.Repo, page.Collaborators, err = p.local.Collaborators(r.Ctx, r.User(), r.adminRepoSlug()); err != nil {
		return err
	}
	if page.Logins, err = p.accounts.SuggestedLogins(r.Ctx); err != nil {
		return err
	}
	return r.render(status, views.AdminRepo(r.chrome(page.FullName, views.InAdmin), page))
}

// changeRepo handles a form that leads back to the repository's page in /admin.
func (p orgPages) changeRepo(message string, change func(r *request, slug string) error) handler {
	return func(r *request) error {
		slug := r.adminRepoSlug()
		return r.finishForm(change(r, slug), func(err error) error { return p.showRepo(r, err) }, views.AdminRepoPath(slug), message)
	}
}

// setCollaborator serves the form that adds someone and the one in each row. A row in an old tab must not bring back someone who was removed.
func (p orgPages) setCollaborator(r *request, slug string) error {
	permission, err := input.ParsePermission(r.FormValue("permission"))
	if err != nil {
		return err
	}
	_, current, err := p.local.Collaborators(r.Ctx, r.User(), slug)
	if err != nil {
		return err
	}
	login := r.FormValue("login")
	if r.isTicked("listed") && !slices.ContainsFunc(current, func(c model.Collaborator) bool { return c.Login == login }) {
		return model.Refuse(model.KindInvalid, "Someone has removed %s since you opened this page. To give them access again, add them below.", login)
	}
	return p.withTypedLogin(r, func() error { return p.local.SetCollaborator(r.Ctx, r.User(), slug, login, permission) })
}

func (p orgPages) setVisibility(r *request, slug string) error {
	repo, _, err := p.local.Collaborators(r.Ctx, r.User(), slug)
	if err != nil {
		return err
	}
	isPrivate := r.isTicked("private")
	if repo.Local() && repo.IsPrivate && !isPrivate {
		if err := r.confirm(views.OpenRepoQuestion(repo)); err != nil {
			return err
		}
	}
	return p.local.SetRepoPrivate(r.Ctx, r.User(), slug, isPrivate)
}

func (p orgPages) deleteRepo(r *request) error {
	slug := r.adminRepoSlug()
	if err := account.CheckTypedName(r.FormValue("confirm"), slug); err != nil {
		return p.showRepo(r, err)
	}
	err := p.local.DeleteRepo(r.Ctx, r.User(), slug)
	return r.finishForm(err, func(err error) error { return p.showRepo(r, err) }, views.AdminOrgPath(r.Param("org")), "Deleted "+slug+".")
}
