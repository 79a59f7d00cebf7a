package web

import (
	"belfry/app/hub/account"
	"belfry/app/hub/local"
	"belfry/app/model"
	"belfry/views"
)

func (s *Server) adminOrgRoutes(r routes) {
	orgs := r.admin.under("/orgs")
	orgs.GET("", func(r *request) error { return s.showAdminOrgs(r, nil) })
	orgs.POST("", func(r *request) error {
		org, err := s.hub.CreateOrg(r.ctx, r.user(), r.FormValue("login"))
		return r.finishForm(err, func(err error) error { return s.showAdminOrgs(r, err) }, views.AdminOrgPath(org.Slug), "Created "+org.Name+".")
	})

	org := orgs.under("/:org")
	org.GET("", func(r *request) error { return s.showAdminOrg(r, nil) })
	org.POST("/delete", s.deleteOrg)
	org.POST("/repos", s.changeOrg("Created the repository.", func(r *request, slug string) error {
		_, err := s.hub.CreateRepo(r.ctx, r.user(), slug, r.FormValue("name"), r.isTicked("private"))
		return err
	}))
	org.POST("/members", s.changeOrg("Added to the team.", func(r *request, _ string) error {
		return s.withTypedLogin(r, func() error { return s.hub.AddTeamMember(r.ctx, r.user(), r.typedMembership()) })
	}))
	org.POST("/members/remove", s.changeOrg("Removed from the team.", func(r *request, _ string) error {
		return s.hub.RemoveTeamMember(r.ctx, r.user(), r.typedMembership())
	}))
	org.POST("/teams/remove", s.changeOrg("Deleted the team.", func(r *request, slug string) error {
		return s.hub.DeleteTeam(r.ctx, r.user(), slug, r.FormValue("team"))
	}))
	org.POST("/admins", s.changeOrg("Added.", func(r *request, slug string) error {
		return s.withTypedLogin(r, func() error { return s.hub.SetOrgAdmin(r.ctx, r.user(), slug, r.FormValue("login"), true) })
	}))
	org.POST("/admins/remove", s.changeOrg("Removed.", func(r *request, slug string) error {
		return s.hub.SetOrgAdmin(r.ctx, r.user(), slug, r.FormValue("login"), false)
	}))
	s.adminRepoRoutes(org.under("/repos/:repo"))
}

func (r *request) typedMembership() local.Membership {
	return local.Membership{Org: r.param("org"), Team: r.FormValue("team"), Login: r.FormValue("login")}
}

// withTypedLogin makes a mistyped login a fault of its field, not a page that is missing.
func (s *Server) withTypedLogin(r *request, change func() error) error {
	if _, err := s.hub.User(r.ctx, r.FormValue("login")); model.KindOf(err) == model.KindNotFound {
		return model.Invalid("login", "there is no account %.100q", r.FormValue("login"))
	}
	return change()
}

func (s *Server) showAdminOrgs(r *request, refusal error) error {
	orgs, err := s.hub.OrgSummaries(r.ctx)
	if err != nil {
		return err
	}
	form, status := r.refusal(refusal)
	return r.render(status, views.AdminOrgList(r.chrome("Organizations", ""), orgs, form))
}

func (s *Server) showAdminOrg(r *request, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.AdminOrgPage{RefusedForm: form}
	if page.OrgDetails, err = s.hub.OrgDetails(r.ctx, r.user(), r.param("org")); err != nil {
		return err
	}
	if page.Logins, err = s.hub.SuggestedLogins(r.ctx); err != nil {
		return err
	}
	return r.render(status, views.AdminOrg(r.chrome(page.Name, ""), page))
}

// changeOrg handles a form that leads back to the organization's page.
func (s *Server) changeOrg(message string, change func(r *request, slug string) error) handler {
	return func(r *request) error {
		slug := r.param("org")
		return r.finishForm(change(r, slug), func(err error) error { return s.showAdminOrg(r, err) }, views.AdminOrgPath(slug), message)
	}
}

func (s *Server) deleteOrg(r *request) error {
	slug := r.param("org")
	err := account.CheckTypedName(r.FormValue("confirm"), slug)
	if err == nil {
		err = s.hub.DeleteOrg(r.ctx, r.user(), slug)
	}
	return r.finishForm(err, func(err error) error { return s.showAdminOrg(r, err) }, string(views.AdminOrgs), "Deleted "+slug+".")
}
