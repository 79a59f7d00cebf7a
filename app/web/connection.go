package web

import (
	"math"
	"net/http"

	"belfry/app/hub/account"
	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/app/web/router"
	"belfry/views"
)

// connectionPages are where administrators connect forges.
type connectionPages struct {
	forges  *connection.Forges
	baseURL string
}

func (p connectionPages) addRoutes(r routes) {
	r.admin.GET("", func(r *request) error { return r.redirect(string(views.AdminConnections)) })
	admin := r.admin.Under("/connections")
	admin.GET("", p.showConnections)
	admin.GET("/new", func(r *request) error {
		return r.render(http.StatusOK, views.ConnectionNew(r.chrome("Connect a forge", ""), views.ConnectionForm{}, nil))
	})
	admin.POST("", p.createConnection)
	admin.GET("/:name", router.OnConnection(p.forges, func(r *request, c model.Connection) error {
		return p.showConnection(r, views.ConnectionPage{Connection: c})
	}))
	admin.POST("/:name", router.OnConnection(p.forges, p.editConnection))
	admin.POST("/:name/delete", router.OnConnection(p.forges, p.deleteConnection))
	admin.POST("/:name/identities", router.OnConnection(p.forges, p.linkIdentity))
	admin.POST("/:name/identities/:id/untie", router.OnConnection(p.forges, p.unlinkIdentity))

	p.syncRoutes(r)
}

func (p connectionPages) showConnections(r *request) error {
	connections, err := p.forges.Connections(r.Ctx)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.ConnectionList(r.chrome("Connections", ""), connections))
}

func (p connectionPages) createConnection(r *request) error {
	form := views.ConnectionForm{Name: r.FormValue("name"), Kind: r.FormValue("kind"), URL: r.FormValue("url")}
	created, err := p.forges.CreateConnection(r.Ctx, connection.Input{Name: form.Name, Kind: form.Kind, URL: form.URL})
	if isInvalid(err) {
		return r.render(http.StatusUnprocessableEntity, views.ConnectionNew(r.chrome("Connect a forge", ""), form, err))
	}
	if err != nil {
		return err
	}
	return r.redirect(created.Path() + "?secret=show")
}

// showConnection renders a connection's page. The caller sets the connection and, after a
// refused form, what was typed; the rest is read here.
func (p connectionPages) showConnection(r *request, page views.ConnectionPage) error {
	log, err := p.forges.InboundLog(r.Ctx, page.ID, model.Paging{Before: math.MaxInt64, Limit: model.DefaultPageSize})
	if err != nil {
		return err
	}
	page.Log, page.Refusal, page.HookURL = log.Items, p.forges.InboundRefusal(page.ID), p.baseURL+page.HookPath()
	if page.Identities, err = p.forges.Identities(r.Ctx, page.ID); err != nil {
		return err
	}
	page.Setup.CallbackURL = p.baseURL + page.CallbackPath()
	if page.Setup.ForgeSetup, err = p.forges.ForgeSetup(r.Ctx, page.ID); err != nil {
		return err
	}
	if r.QueryParam("secret") == "show" {
		if page.Secret, err = p.forges.ConnectionSecret(r.Ctx, page.Name); err != nil {
			return err
		}
	}
	return r.render(formStatus(page.Err), views.Connection(r.chrome(page.Name, ""), page))
}

// afterConnectionForm returns to the page, with either the message or the refusal.
func (p connectionPages) afterConnectionForm(r *request, page views.ConnectionPage, message string) error {
	return r.finishForm(page.Err, func(error) error { return p.showConnection(r, page) }, page.Path(), message)
}

func (p connectionPages) editConnection(r *request, c model.Connection) error {
	page := views.ConnectionPage{Connection: c, URLInput: r.FormValue("url")}
	_, page.Err = p.forges.EditConnection(r.Ctx, c.Name, connection.Edit{URL: page.URLInput, Secret: r.FormValue("secret"), Token: r.FormValue("moved_token")})
	return p.afterConnectionForm(r, page, "Saved.")
}

func (p connectionPages) deleteConnection(r *request, c model.Connection) error {
	if err := account.CheckTypedName(r.FormValue("confirm"), c.Name); err != nil {
		return p.showConnection(r, views.ConnectionPage{Connection: c, Err: err})
	}
	if err := p.forges.DeleteConnection(r.Ctx, c.Name); err != nil {
		return err
	}
	r.flash("Deleted " + c.Name + ". Remove its webhook on the forge too.")
	return r.redirect(string(views.AdminConnections))
}

func (p connectionPages) linkIdentity(r *request, c model.Connection) error {
	page := views.ConnectionPage{Connection: c, Link: views.IdentityForm{Account: r.FormValue("account"), Login: r.FormValue("login")}}
	id, err := p.forges.ParseForgeID(r.Ctx, c, page.Link.Account)
	if err != nil {
		page.Err = err
	} else {
		page.Err = p.forges.TieIdentity(r.Ctx, c, id, "", page.Link.Login)
	}
	return p.afterConnectionForm(r, page, "Linked.")
}

func (p connectionPages) unlinkIdentity(r *request, c model.Connection) error {
	err := p.forges.UntieIdentity(r.Ctx, c.ID, r.ID("id"))
	return p.afterConnectionForm(r, views.ConnectionPage{Connection: c, Err: err}, "Unlinked.")
}
