package web

import (
	"math"
	"net/http"

	"belfry/app/hub/account"
	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/views"
)

func (s *Server) connectionRoutes(r routes) {
	r.admin.GET("", func(r *request) error { return r.redirect(string(views.AdminConnections)) })
	admin := r.admin.under("/connections")
	admin.GET("", s.showConnections)
	admin.GET("/new", func(r *request) error {
		return r.render(http.StatusOK, views.ConnectionNew(r.chrome("Connect a forge", ""), views.ConnectionForm{}, nil))
	})
	admin.POST("", s.createConnection)
	admin.GET("/:name", s.onConnection(func(r *request, c model.Connection) error {
		return s.showConnection(r, views.ConnectionPage{Connection: c})
	}))
	admin.POST("/:name", s.onConnection(s.editConnection))
	admin.POST("/:name/delete", s.onConnection(s.deleteConnection))
	admin.POST("/:name/identities", s.onConnection(s.tieIdentity))
	admin.POST("/:name/identities/:id/untie", s.onConnection(s.untieIdentity))
}

func (s *Server) showConnections(r *request) error {
	connections, err := s.hub.Connections(r.ctx)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.ConnectionList(r.chrome("Connections", ""), connections))
}

func (s *Server) createConnection(r *request) error {
	form := views.ConnectionForm{Name: r.FormValue("name"), Kind: r.FormValue("kind"), URL: r.FormValue("url")}
	connection, err := s.hub.CreateConnection(r.ctx, connection.Input{Name: form.Name, Kind: form.Kind, URL: form.URL})
	if isInvalid(err) {
		return r.render(http.StatusUnprocessableEntity, views.ConnectionNew(r.chrome("Connect a forge", ""), form, err))
	}
	if err != nil {
		return err
	}
	return r.redirect(connection.Path() + "?secret=show")
}

// showConnection fills in a page that has its connection and, after a refused form, what was typed.
func (s *Server) showConnection(r *request, page views.ConnectionPage) error {
	log, err := s.hub.InboundLog(r.ctx, page.ID, model.Paging{Before: math.MaxInt64, Limit: model.DefaultPageSize})
	if err != nil {
		return err
	}
	page.Log, page.Refusal, page.HookURL = log.Items, s.hub.InboundRefusal(page.ID), s.cfg.BaseURL+page.HookPath()
	if page.Identities, err = s.hub.Identities(r.ctx, page.ID); err != nil {
		return err
	}
	page.Setup.CallbackURL = s.cfg.BaseURL + page.CallbackPath()
	if page.Setup.ForgeSetup, err = s.hub.ForgeSetup(r.ctx, page.ID); err != nil {
		return err
	}
	if r.QueryParam("secret") == "show" {
		if page.Secret, err = s.hub.ConnectionSecret(r.ctx, page.Name); err != nil {
			return err
		}
	}
	return r.render(formStatus(page.Err), views.Connection(r.chrome(page.Name, ""), page))
}

// afterConnectionForm returns to the page, with either the message or the refusal.
func (s *Server) afterConnectionForm(r *request, page views.ConnectionPage, message string) error {
	return r.finishForm(page.Err, func(error) error { return s.showConnection(r, page) }, page.Path(), message)
}

func (s *Server) editConnection(r *request, c model.Connection) error {
	page := views.ConnectionPage{Connection: c, URLInput: r.FormValue("url")}
	_, page.Err = s.hub.EditConnection(r.ctx, c.Name, connection.Edit{URL: page.URLInput, Secret: r.FormValue("secret"), Token: r.FormValue("moved_token")})
	return s.afterConnectionForm(r, page, "Saved.")
}

func (s *Server) deleteConnection(r *request, c model.Connection) error {
	if err := account.CheckTypedName(r.FormValue("confirm"), c.Name); err != nil {
		return s.showConnection(r, views.ConnectionPage{Connection: c, Err: err})
	}
	if err := s.hub.DeleteConnection(r.ctx, c.Name); err != nil {
		return err
	}
	r.flash("Deleted " + c.Name + ". Remove its webhook on the forge too.")
	return r.redirect(string(views.AdminConnections))
}

func (s *Server) tieIdentity(r *request, c model.Connection) error {
	tie := views.ConnectionTie{Account: r.FormValue("account"), Login: r.FormValue("login")}
	id, err := s.hub.ParseForgeID(r.ctx, c, tie.Account)
	if err == nil {
		err = s.hub.TieIdentity(r.ctx, c, id, "", tie.Login)
	}
	return s.afterConnectionForm(r, views.ConnectionPage{Connection: c, Tie: tie, Err: err}, "Tied.")
}

func (s *Server) untieIdentity(r *request, c model.Connection) error {
	err := s.hub.UntieIdentity(r.ctx, c.ID, r.id("id"))
	return s.afterConnectionForm(r, views.ConnectionPage{Connection: c, Err: err}, "Untied.")
}
