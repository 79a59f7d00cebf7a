package web

import (
	"net/http"
	"slices"
	"strings"

	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/app/web/router"
	"belfry/views"
)

func (p connectionPages) appRoutes(r routes) {
	app := r.admin.Under("/connections/:name/app")
	app.POST("", router.OnConnection(p.forges, p.beginApp))
	app.GET("/created", router.OnConnection(p.forges, p.finishApp))
	app.GET("/installed", removal(connectionPath, router.OnConnection(p.forges, p.checkApp)))
	app.POST("/check", removal(connectionPath, router.OnConnection(p.forges, p.checkApp)))

	form := func(path, message string, act func(*request, model.Connection) error) {
		app.POST(path, removal(connectionPath, router.OnConnection(p.forges, func(r *request, c model.Connection) error {
			return p.afterConnectionForm(r, views.ConnectionPage{Connection: c, Err: act(r, c)}, message)
		})))
	}
	form("/hook", "The webhook has this Belfry’s address and secret again.", func(r *request, c model.Connection) error {
		return p.forges.MendAppHook(r.Ctx, c.ID)
	})
	form("/key", "Saved. You can now delete the old key on GitHub.", func(r *request, c model.Connection) error {
		return p.forges.SetGitHubAppKey(r.Ctx, c, r.FormValue("private_key"))
	})
	form("/sign-in", "People now sign in through the App.", func(r *request, c model.Connection) error {
		return p.forges.SignInThroughApp(r.Ctx, c.ID)
	})
	form("/delete", "The App is removed. Delete it on GitHub too.", p.removeApp)
}

// beginApp sends the browser on to GitHub. The status has it post the same form there, and so the manifest.
func (p connectionPages) beginApp(r *request, c model.Connection) error {
	in := connection.AppRequest{Admin: r.Actor.ID, Org: r.FormValue("organization"), Manifest: r.FormValue("manifest")}
	url, err := p.forges.BeginGitHubApp(r.Ctx, c, in)
	if isInvalid(err) {
		return p.showConnection(r, views.ConnectionPage{Connection: c, AppOrgInput: in.Org, Err: err})
	}
	if err != nil {
		return err
	}
	if err := p.confirmOneOrg(r, c); err != nil {
		return err
	}
	return r.Redirect(http.StatusTemporaryRedirect, url)
}

// confirmOneOrg asks before a connection that has other organizations gets an App, which cannot read them.
func (p connectionPages) confirmOneOrg(r *request, c model.Connection) error {
	org, err := connection.ParseAppOrg(r.FormValue("organization"))
	if err != nil {
		return err
	}
	setup, err := p.forges.ForgeSetup(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(setup.Orgs, func(other model.ForgeOrg) bool { return strings.EqualFold(other.Name, org) })
	if len(others) == 0 {
		return nil
	}
	return r.confirm(views.AppForOneOrgQuestion(c, org, others), "organization", "manifest")
}

func (p connectionPages) finishApp(r *request, c model.Connection) error {
	app, err := p.forges.FinishGitHubApp(r.Ctx, c, connection.AppCallback{Admin: r.Actor.ID, State: r.QueryParam("state"), Code: r.QueryParam("code")})
	if isInvalid(err) {
		return p.showConnection(r, views.ConnectionPage{Connection: c, Err: err})
	}
	if err != nil {
		return err
	}
	return r.redirect(c.URL + app.InstallPath())
}

// checkApp also takes the browser back from GitHub's page for installing. Anyone can write the
// installation_id in that address, so it is not read: GitHub's API is asked.
func (p connectionPages) checkApp(r *request, c model.Connection) error {
	refusal := p.forges.CheckGitHubApp(r.Ctx, c.ID)
	app, err := p.forges.GitHubApp(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	return p.afterConnectionForm(r, views.ConnectionPage{Connection: c, Err: refusal}, views.AppChecked(app))
}

func (p connectionPages) removeApp(r *request, c model.Connection) error {
	setup, err := p.forges.ForgeSetup(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	if setup.App.ID == 0 {
		return model.NotFound("GitHub App")
	}
	if err := r.confirm(views.RemoveAppQuestion(c, setup)); err != nil {
		return err
	}
	return p.forges.RemoveGitHubApp(r.Ctx, c.ID, r.FormValue("token"))
}
