package web

import (
	"strings"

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

func (p orgPages) addRoutes(r routes) {
	orgs := r.admin.Under("/orgs")
	orgs.GET("", func(r *request) error { return p.showOrgs(r, nil) })
	orgs.POST("", func(r *request) error {
		org, err := p.local.CreateOrg(r.Ctx, r.User(), r.FormValue("login"))
		return r.finishForm(err, func(err error) error { return p.showOrgs(r, err) }, views.AdminOrgPath(org.Slug), "Created "+org.Name+".")
	})

	org := orgs.Under("/:org")
	org.GET("", func(r *request) error { return p.showOrg(r, nil) })
	org.POST("/delete", removal(backTo(views.AdminOrgs), p.deleteOrg))
	org.POST("/repos", p.changeOrg("Created the repository.", func(r *request, slug string) error {
		_, err := p.local.CreateRepo(r.Ctx, r.User(), slug, r.FormValue("name"), r.isTicked("private"))
		return err
	}))
	org.POST("/members", p.changeOrg("Added to the team.", func(r *request, _ string) error {
		return p.withTypedLogin(r, func() error { return p.local.AddTeamMember(r.Ctx, r.User(), r.typedMembership()) })
	}))
	org.POST("/members/remove", removal(adminOrgPath, p.changeOrg("Removed from the team.", func(r *request, _ string) error {
		return p.local.RemoveTeamMember(r.Ctx, r.User(), r.typedMembership())
	})))
	org.POST("/teams/remove", removal(adminOrgPath, p.changeOrg("Deleted the team.", p.deleteTeam)))
	org.POST("/admins", p.changeOrg("Added.", func(r *request, slug string) error {
		return p.withTypedLogin(r, func() error { return p.local.SetOrgAdmin(r.Ctx, r.User(), slug, r.FormValue("login"), true) })
	}))
	org.POST("/admins/remove", removal(adminOrgPath, p.changeOrg("Removed.", func(r *request, slug string) error {
		return p.local.SetOrgAdmin(r.Ctx, r.User(), slug, r.FormValue("login"), false)
	})))
	p.repoRoutes(org.Under("/repos/:repo"))
}

func adminOrgPath(r *request) string { return views.AdminOrgPath(r.Param("org")) }

func (r *request) typedMembership() local.Membership {
	return local.Membership{Org: r.Param("org"), Team: r.FormValue("team"), Login: r.FormValue("login")}
}

// withTypedLogin runs change if the form's login exists. An unknown login becomes an
// error beside that field, and not a 404 page.
func (p orgPages) withTypedLogin(r *request, change func() error) error {
	if _, err := p.accounts.User(r.Ctx, r.FormValue("login")); model.KindOf(err) == model.KindNotFound {
		return model.Invalid("login", "there is no account %s", model.Quote(r.FormValue("login")))
	}
	return change()
}

func (p orgPages) showOrgs(r *request, refusal error) error {
	orgs, err := p.local.OrgSummaries(r.Ctx)
	if err != nil {
		return err
	}
	form, status := r.refusal(refusal)
	return r.render(status, views.AdminOrgList(r.chrome("Organizations", views.InAdmin), orgs, form))
}

func (p orgPages) showOrg(r *request, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.AdminOrgPage{RefusedForm: form}
	if page.OrgDetails, err = p.local.OrgDetails(r.Ctx, r.User(), r.Param("org")); err != nil {
		return err
	}
	if page.Logins, err = p.accounts.SuggestedLogins(r.Ctx); err != nil {
		return err
	}
	return r.render(status, views.AdminOrg(r.chrome(page.Name, views.InAdmin), page))
}

// changeOrg handles a form that leads back to the organization's page.
func (p orgPages) changeOrg(message string, change func(r *request, slug string) error) handler {
	return func(r *request) error {
		slug := r.Param("org")
		return r.finishForm(change(r, slug), func(err error) error { return p.showOrg(r, err) }, views.AdminOrgPath(slug), message)
	}
}

func (p orgPages) deleteTeam(r *request, slug string) error {
	org, err := p.local.OrgDetails(r.Ctx, r.User(), slug)
	if err != nil {
		return err
	}
	for _, team := range org.Teams {
		if strings.EqualFold(team.Name, r.FormValue("team")) {
			if err := r.confirm(views.DeleteTeamQuestion(org.Org, team.Name), "team"); err != nil {
				return err
			}
			return p.local.DeleteTeam(r.Ctx, r.User(), slug, team.Name)
		}
	}
	return model.NotFound("team")
}

func (p orgPages) deleteOrg(r *request) error {
	slug := r.Param("org")
	if err := account.CheckTypedName(r.FormValue("confirm"), slug); err != nil {
		return p.showOrg(r, err)
	}
	err := p.local.DeleteOrg(r.Ctx, r.User(), slug)
	return r.finishForm(err, func(err error) error { return p.showOrg(r, err) }, string(views.AdminOrgs), "Deleted "+slug+".")
}
