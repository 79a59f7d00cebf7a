package web

import (
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"belfry/app/hub/account"
	"belfry/app/hub/connection"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/web/router"
	"belfry/views"
)

// connectionPages are where administrators connect forges.
type connectionPages struct {
	accounts *account.Accounts
	forges   *connection.Forges
	links    linkForms
	baseURL  string
}

func (p connectionPages) addRoutes(r routes) {
	r.admin.GET("", func(r *request) error { return r.redirect(string(views.AdminConnections)) })
	admin := r.admin.Under("/connections")
	admin.GET("", p.showConnections)
	admin.GET("/new", func(r *request) error {
		return r.render(http.StatusOK, views.ConnectionNew(r.chrome("Connect a forge", views.InAdmin), views.ConnectionForm{KeepsExcerpts: true}, nil))
	})
	admin.POST("", p.createConnection)
	admin.GET("/:name", router.OnConnection(p.forges, func(r *request, c model.Connection) error {
		return p.showConnection(r, views.ConnectionPage{Connection: c})
	}))
	admin.POST("/:name", router.OnConnection(p.forges, p.editConnection))
	admin.POST("/:name/excerpts", router.OnConnection(p.forges, p.setKeepsExcerpts))
	admin.POST("/:name/delete", removal(backTo(views.AdminConnections), router.OnConnection(p.forges, p.deleteConnection)))
	admin.POST("/:name/identities", router.OnConnection(p.forges, p.linkIdentity))
	admin.POST("/:name/identities/:id/untie", removal(connectionPath, router.OnConnection(p.forges, p.unlinkIdentity)))

	p.syncRoutes(r)
	p.appRoutes(r)
}

func connectionPath(r *request) string {
	return model.Connection{Name: url.PathEscape(r.Param("name"))}.Path()
}

func (p connectionPages) showConnections(r *request) error {
	connections, err := p.forges.ConnectionHealths(r.Ctx)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.ConnectionList(r.chrome("Connections", views.InAdmin), connections))
}

func (p connectionPages) createConnection(r *request) error {
	form := views.ConnectionForm{Name: r.FormValue("name"), Kind: r.FormValue("kind"), URL: r.FormValue("url"), KeepsExcerpts: r.FormValue("keep_excerpts") != "false"}
	created, err := p.forges.CreateConnection(r.Ctx, connection.Input{Name: form.Name, Kind: form.Kind, URL: form.URL, KeepsExcerpts: &form.KeepsExcerpts})
	if isInvalid(err) {
		return r.render(http.StatusUnprocessableEntity, views.ConnectionNew(r.chrome("Connect a forge", views.InAdmin), form, err))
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
	summary, err := p.summary(r, page.Connection)
	if err != nil {
		return err
	}
	page.OwnTokens, page.LastEventAt = summary.OwnTokens, summary.LastEventAt
	page.Setup.CallbackURL = p.baseURL + page.CallbackPath()
	if page.Setup.ForgeSetup, err = p.forges.ForgeSetup(r.Ctx, page.ID); err != nil {
		return err
	}
	if page.Kind == model.GitHub {
		if page.AppManifest, err = p.forges.AppManifest(page.Connection); err != nil {
			return err
		}
	}
	if r.QueryParam("secret") == "show" {
		if page.Secret, err = p.forges.ConnectionSecret(r.Ctx, page.Name); err != nil {
			return err
		}
	}
	return r.render(formStatus(page.Err), views.Connection(r.chrome(page.Name, views.InAdmin), page))
}

func (p connectionPages) summary(r *request, c model.Connection) (model.ConnectionSummary, error) {
	all, err := p.forges.Connections(r.Ctx)
	if i := slices.IndexFunc(all, func(s model.ConnectionSummary) bool { return s.ID == c.ID }); i >= 0 {
		return all[i], nil
	}
	return model.ConnectionSummary{Connection: c}, err
}

// confirmMove asks before a new address stops people's own tokens. One that is no address is left for the service to refuse.
func (p connectionPages) confirmMove(r *request, c model.Connection) error {
	summary, err := p.summary(r, c)
	if err != nil || summary.OwnTokens == 0 {
		return err
	}
	if address, err := input.ParseForgeURL(r.FormValue("url")); err == nil && address != c.URL {
		return r.confirm(views.MoveConnectionQuestion(summary, address), "url")
	}
	return nil
}

// afterConnectionForm returns to the page, with either the message or the refusal.
func (p connectionPages) afterConnectionForm(r *request, page views.ConnectionPage, message string) error {
	return r.finishForm(page.Err, func(error) error { return p.showConnection(r, page) }, page.Path(), message)
}

// editConnection serves two forms, one for the address and one for the secret, so that neither can overwrite or lose the other.
func (p connectionPages) editConnection(r *request, c model.Connection) error {
	setup, err := p.forges.ForgeSetup(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	if err := p.confirmMove(r, c); err != nil {
		return err
	}
	in := connection.Edit{URL: r.FormValue("url"), Secret: strings.TrimSpace(r.FormValue("secret")), Token: r.FormValue("moved_token")}
	edited, err := p.forges.EditConnection(r.Ctx, c.Name, in)
	message := "Saved."
	switch isMoved := edited.URL != c.URL; {
	case isMoved && setup.ClientID != "":
		message = "Saved. Sign-in through this forge is off until you save its application again."
	case !isMoved && in.Secret == "":
		message = "Nothing was changed: the address and the secret are as they were."
	}
	return p.afterConnectionForm(r, views.ConnectionPage{Connection: c, URLInput: in.URL, Err: err}, message)
}

func (p connectionPages) deleteConnection(r *request, c model.Connection) error {
	if err := account.CheckTypedName(r.FormValue("confirm"), c.Name); err != nil {
		return p.showConnection(r, views.ConnectionPage{Connection: c, Err: err})
	}
	if err := p.forges.DeleteConnection(r.Ctx, c.Name); err != nil {
		return err
	}
	if c.HasApp {
		r.flash("Deleted " + c.Name + ". Delete its App on GitHub too.")
	} else {
		r.flash("Deleted " + c.Name + ". Remove its webhook on the forge too.")
	}
	return r.redirect(string(views.AdminConnections))
}
