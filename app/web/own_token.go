package web

import (
	"net/http"

	"belfry/app/hub/connection"
	"belfry/app/hub/personal"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/views"
)

// ownTokenPages are where people paste and manage their own tokens for the forges.
type ownTokenPages struct {
	tokens *personal.Tokens
	forges *connection.Forges
}

func (p ownTokenPages) addRoutes(r routes) {
	page := r.pages.Under(model.ForgeTokensPath)
	page.GET("", func(r *request) error { return p.showForges(r, nil) })
	page.POST("", p.addToken)
	page.With((*request).NeedAdmin).POST("/token-form", p.openTokenForm)
	page.POST("/:connection/writes-back", removal(backTo(model.ForgeTokensPath), p.setWritesBack))
	page.POST("/:connection/delete", removal(backTo(model.ForgeTokensPath), p.removeToken))
	r.pages.GET(views.ImportProgressPath, p.showImportProgress)
}

// typedForge is the forge that the address or the form names. It leaves out the token, so that no page can show that.
func (r *request) typedForge() views.ForgeForm {
	return views.ForgeForm{Connection: r.FormValue("connection"), NewForge: r.FormValue("new"), URL: r.FormValue("url")}
}

func (p ownTokenPages) showForges(r *request, refusal error) (err error) {
	page := views.ForgesPage{Form: r.typedForge(), Err: refusal}
	if page.Tokens, err = p.tokens.OwnTokens(r.Ctx, r.User()); err != nil {
		return err
	}
	if page.Accounts, err = p.forges.ForgeAccounts(r.Ctx, r.User()); err != nil {
		return err
	}
	return r.render(formStatus(refusal), views.Forges(r.chrome("Forges", views.InSettings), page))
}

func (p ownTokenPages) addToken(r *request) error {
	form := r.typedForge()
	in := personal.TokenInput{Connection: form.Connection, Token: r.Request().PostFormValue("token"), Kind: string(form.Kind()), URL: form.URL}
	var token model.ForgeToken
	err := form.CheckAddress()
	if err == nil {
		token, err = p.tokens.AddOwnToken(r.Ctx, r.User(), in)
	}
	message := "The token works. You are " + token.ForgeLogin + " on " + token.Connection.Name + "."
	return r.finishForm(err, func(err error) error { return p.showForges(r, err) }, model.ForgeTokensPath, message)
}

// openTokenForm leads to the token form of a forge whose address has only just been typed.
func (p ownTokenPages) openTokenForm(r *request) error {
	form := r.typedForge()
	address, err := input.ParseForgeURL(form.URL)
	if err != nil {
		return p.showForges(r, err)
	}
	return r.redirect(views.TokenFormURL(form.Kind(), address))
}

func (p ownTokenPages) setWritesBack(r *request) error {
	token, err := p.tokens.SetWritesBack(r.Ctx, r.User(), r.Param("connection"), r.isTicked("writes_back"))
	if err != nil {
		return err
	}
	if token.WritesBack {
		r.flash("Saved. What you mark here is marked on " + token.Connection.Name + " too.")
	} else {
		r.flash("Saved. Belfry changes nothing on " + token.Connection.Name + ".")
	}
	return r.redirect(model.ForgeTokensPath)
}

func (p ownTokenPages) removeToken(r *request) error {
	token, err := p.tokens.OwnToken(r.Ctx, r.User(), r.Param("connection"))
	if err != nil {
		return err
	}
	if err := r.confirm(views.RemoveOwnTokenQuestion(token)); err != nil {
		return err
	}
	if err := p.tokens.RemoveOwnToken(r.Ctx, r.User(), token.Connection.Name); err != nil {
		return err
	}
	r.flash("The token is removed. Revoke it on " + token.Connection.Kind.Label() + " too.")
	return r.redirect(model.ForgeTokensPath)
}

// showImportProgress answers an inbox that was opened during an import.
func (p ownTokenPages) showImportProgress(r *request) error {
	tokens, err := p.tokens.OwnTokens(r.Ctx, r.User())
	if err != nil {
		return err
	}
	running, isInboxEmpty := views.Importing(tokens), r.isTicked("empty")
	if len(running) == 0 && isInboxEmpty {
		r.Response().Header().Set("HX-Refresh", "true")
	}
	return r.render(http.StatusOK, views.InboxImports(running, isInboxEmpty))
}
