package web

import (
	"belfry/app/hub/account"
	"belfry/app/hub/local"
	"belfry/app/model"
	"belfry/views"
)

// orgPages are where administrators manage local organizations and repositories.
type orgPages struct {
	accounts *account.Accounts
	local    *local.Local
}

func (s orgPages) addRoutes(r routes) {
	orgs := r.admin.Under("/orgs")
	orgs.GET("", func(r *request) error { return s.showAdminOrgs(r, nil) })
	orgs.POST("", func(r *request) error {
		org, err := s.local.CreateOrg(r.Ctx, r.User(), r.FormValue("login"))
		return r.finishForm(err, func(err error) error { return s.showAdminOrgs(r, err) }, views.AdminOrgPath(org.Slug), "Created "+org.Name+".")
	})

	org := orgs.Under("/:org")
	org.GET("", func(r *request) error { return s.showAdminOrg(r, nil) })
	org.POST("/delete", s.deleteOrg)
	org.POST("/repos", s.changeOrg("Created the repository.", func(r *request, slug string) error {
		_, err := s.local.CreateRepo(r.Ctx, r.User(), slug, r.FormValue("name"), r.isTicked("private"))
		return err
	}))
	org.POST("/members", s.changeOrg("Added to the team.", func(r *request, _ string) error {
		return s.withTypedLogin(r, func() error { return s.local.AddTeamMember(r.Ctx, r.User(), r.typedMembership()) })
	}))
	org.POST("/members/remove", s.changeOrg("Removed from the team.", func(r *request, _ string) error {
		return s.local.RemoveTeamMember(r.Ctx, r.User(), r.typedMembership())
	}))
	org.POST("/teams/remove", s.changeOrg("Deleted the team.", func(r *request, slug string) error {
		return s.local.DeleteTeam(r.Ctx, r.User(), slug, r.FormValue("team"))
	}))
	org.POST("/admins", s.changeOrg("Added.", func(r *request, slug string) error {
		return s.withTypedLogin(r, func() error { return s.local.SetOrgAdmin(r.Ctx, r.User(), slug, r.FormValue("login"), true) })
	}))
	org.POST("/admins/remove", s.changeOrg("Removed.", func(r *request, slug string) error {
		return s.local.SetOrgAdmin(r.Ctx, r.User(), slug, r.FormValue("login"), false)
	}))
	s.adminRepoRoutes(org.Under("/repos/:repo"))
}

func (r *request) typedMembership() local.Membership {
	return local.Membership{Org: r.Param("org"), Team: r.FormValue("team"), Login: r.FormValue("login")}
}

// withTypedLogin makes a mistyped login a fault of its field, not a page that is missing.
func (s orgPages) withTypedLogin(r *request, change func() error) error {
	if _, err := s.accounts.User(r.Ctx, r.FormValue("login")); model.KindOf(err) == model.KindNotFound {
		return model.Invalid("login", "there is no account %.100q", r.FormValue("login"))
	}
	return change()
}

func (s orgPages) showAdminOrgs(r *request, refusal error) error {
	orgs, err := s.local.OrgSummaries(r.Ctx)
	if err != nil {
		return err
	}
	form, status := r.refusal(refusal)
	return r.render(status, views.AdminOrgList(r.chrome("Organizations", ""), orgs, form))
}

func (s orgPages) showAdminOrg(r *request, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.AdminOrgPage{RefusedForm: form}
	if page.OrgDetails, err = s.local.OrgDetails(r.Ctx, r.User(), r.Param("org")); err != nil {
		return err
	}
	if page.Logins, err = s.accounts.SuggestedLogins(r.Ctx); err != nil {
		return err
	}
	return r.render(status, views.AdminOrg(r.chrome(page.Name, ""), page))
}

// changeOrg handles a form that leads back to the organization's page.
func (s orgPages) changeOrg(message string, change func(r *request, slug string) error) handler {
	return func(r *request) error {
		slug := r.Param("org")
		return r.finishForm(change(r, slug), func(err error) error { return s.showAdminOrg(r, err) }, views.AdminOrgPath(slug), message)
	}
}

func (s orgPages) deleteOrg(r *request) error {
	slug := r.Param("org")
	err := account.CheckTypedName(r.FormValue("confirm"), slug)
	if err == nil {
		err = s.local.DeleteOrg(r.Ctx, r.User(), slug)
	}
	return r.finishForm(err, func(err error) error { return s.showAdminOrg(r, err) }, string(views.AdminOrgs), "Deleted "+slug+".")
}
