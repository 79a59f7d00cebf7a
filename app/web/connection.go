package web

import (
	"math"
	"net/http"

	"belfry/app/hub/account"
	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/views"
)

// connectionPages are where administrators connect forges.
type connectionPages struct {
	forges  *connection.Forges
	baseURL string
}

func (s connectionPages) addRoutes(r routes) {
	r.admin.GET("", func(r *request) error { return r.redirect(string(views.AdminConnections)) })
	admin := r.admin.Under("/connections")
	admin.GET("", s.showConnections)
	admin.GET("/new", func(r *request) error {
		return r.render(http.StatusOK, views.ConnectionNew(r.chrome("Connect a forge", ""), views.ConnectionForm{}, nil))
	})
	admin.POST("", s.createConnection)
	admin.GET("/:name", onConnection(s.forges, func(r *request, c model.Connection) error {
		return s.showConnection(r, views.ConnectionPage{Connection: c})
	}))
	admin.POST("/:name", onConnection(s.forges, s.editConnection))
	admin.POST("/:name/delete", onConnection(s.forges, s.deleteConnection))
	admin.POST("/:name/identities", onConnection(s.forges, s.linkIdentity))
	admin.POST("/:name/identities/:id/untie", onConnection(s.forges, s.unlinkIdentity))

	s.syncRoutes(r)
}

func (s connectionPages) showConnections(r *request) error {
	connections, err := s.forges.Connections(r.Ctx)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.ConnectionList(r.chrome("Connections", ""), connections))
}

func (s connectionPages) createConnection(r *request) error {
	form := views.ConnectionForm{Name: r.FormValue("name"), Kind: r.FormValue("kind"), URL: r.FormValue("url")}
	connection, err := s.forges.CreateConnection(r.Ctx, connection.Input{Name: form.Name, Kind: form.Kind, URL: form.URL})
	if isInvalid(err) {
		return r.render(http.StatusUnprocessableEntity, views.ConnectionNew(r.chrome("Connect a forge", ""), form, err))
	}
	if err != nil {
		return err
	}
	return r.redirect(connection.Path() + "?secret=show")
}

// showConnection fills in a page that has its connection and, after a refused form, what was typed.
func (s connectionPages) showConnection(r *request, page views.ConnectionPage) error {
	log, err := s.forges.InboundLog(r.Ctx, page.ID, model.Paging{Before: math.MaxInt64, Limit: model.DefaultPageSize})
	if err != nil {
		return err
	}
	page.Log, page.Refusal, page.HookURL = log.Items, s.forges.InboundRefusal(page.ID), s.baseURL+page.HookPath()
	if page.Identities, err = s.forges.Identities(r.Ctx, page.ID); err != nil {
		return err
	}
	page.Setup.CallbackURL = s.baseURL + page.CallbackPath()
	if page.Setup.ForgeSetup, err = s.forges.ForgeSetup(r.Ctx, page.ID); err != nil {
		return err
	}
	if r.QueryParam("secret") == "show" {
		if page.Secret, err = s.forges.ConnectionSecret(r.Ctx, page.Name); err != nil {
			return err
		}
	}
	return r.render(formStatus(page.Err), views.Connection(r.chrome(page.Name, ""), page))
}

// afterConnectionForm returns to the page, with either the message or the refusal.
func (s connectionPages) afterConnectionForm(r *request, page views.ConnectionPage, message string) error {
	return r.finishForm(page.Err, func(error) error { return s.showConnection(r, page) }, page.Path(), message)
}

func (s connectionPages) editConnection(r *request, c model.Connection) error {
	page := views.ConnectionPage{Connection: c, URLInput: r.FormValue("url")}
	_, page.Err = s.forges.EditConnection(r.Ctx, c.Name, connection.Edit{URL: page.URLInput, Secret: r.FormValue("secret"), Token: r.FormValue("moved_token")})
	return s.afterConnectionForm(r, page, "Saved.")
}

func (s connectionPages) deleteConnection(r *request, c model.Connection) error {
	if err := account.CheckTypedName(r.FormValue("confirm"), c.Name); err != nil {
		return s.showConnection(r, views.ConnectionPage{Connection: c, Err: err})
	}
	if err := s.forges.DeleteConnection(r.Ctx, c.Name); err != nil {
		return err
	}
	r.flash("Deleted " + c.Name + ". Remove its webhook on the forge too.")
	return r.redirect(string(views.AdminConnections))
}

func (s connectionPages) linkIdentity(r *request, c model.Connection) error {
	link := views.IdentityForm{Account: r.FormValue("account"), Login: r.FormValue("login")}
	id, err := s.forges.ParseForgeID(r.Ctx, c, link.Account)
	if err == nil {
		err = s.forges.TieIdentity(r.Ctx, c, id, "", link.Login)
	}
	return s.afterConnectionForm(r, views.ConnectionPage{Connection: c, Link: link, Err: err}, "Linked.")
}

func (s connectionPages) unlinkIdentity(r *request, c model.Connection) error {
	err := s.forges.UntieIdentity(r.Ctx, c.ID, r.ID("id"))
	return s.afterConnectionForm(r, views.ConnectionPage{Connection: c, Err: err}, "Unlinked.")
}

// onConnection gives a handler the connection that :name names.
func onConnection(forges *connection.Forges, handle func(*request, model.Connection) error) handler {
	return func(r *request) error {
		named, err := forges.Connection(r.Ctx, r.Param("name"))
		if err != nil {
			return err
		}
		return handle(r, named)
	}
}
