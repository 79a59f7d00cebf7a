package web

import (
	"strings"
	"unicode"

	"belfry/app/model"
	"belfry/app/web/router"
	"belfry/views"
)

func (p connectionPages) syncRoutes(r routes) {
	// form serves a form of the connection's page. What was typed is kept if it is refused.
	form := func(path, message string, act func(*request, model.Connection) error) {
		r.admin.POST("/connections/:name"+path, router.OnConnection(p.forges, func(r *request, c model.Connection) error {
			typed := views.ConnectionSetup{OrgsInput: r.FormValue("organizations"), ClientIDInput: r.FormValue("client_id")}
			return p.afterConnectionForm(r, views.ConnectionPage{Connection: c, Setup: typed, Err: act(r, c)}, message)
		}))
	}
	form("/token", "Saved. The sync has started.", func(r *request, c model.Connection) error {
		return p.forges.SetForgeToken(r.Ctx, c, r.FormValue("token"))
	})
	form("/token/delete", "The token is removed.", func(r *request, c model.Connection) error { return p.forges.RemoveForgeToken(r.Ctx, c) })
	form("/sync", "Synced.", func(r *request, c model.Connection) error { return p.forges.SyncNow(r.Ctx, c) })
	form("/organizations", "Saved.", func(r *request, c model.Connection) error {
		return p.forges.AdmitOrgs(r.Ctx, c.ID, strings.FieldsFunc(r.FormValue("organizations"), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }))
	})
	form("/organizations/:org/hook", "The webhook is created.", func(r *request, c model.Connection) error {
		return p.forges.CreateForgeHook(r.Ctx, c, r.Param("org"))
	})
	form("/oauth", "Saved.", func(r *request, c model.Connection) error {
		return p.forges.SetOAuthApp(r.Ctx, c.ID, r.FormValue("client_id"), r.FormValue("client_secret"))
	})
	form("/oauth/delete", "Sign-in is off.", func(r *request, c model.Connection) error { return p.forges.RemoveOAuthApp(r.Ctx, c.ID) })
}
