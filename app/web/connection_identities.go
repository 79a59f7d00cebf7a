package web

import (
	"belfry/app/model"
	"belfry/views"
)

func (p connectionPages) linkIdentity(r *request, c model.Connection) error {
	page := views.ConnectionPage{Connection: c, Link: views.IdentityForm{Account: r.FormValue("account"), Login: r.FormValue("login")}}
	user, err := p.accounts.User(r.Ctx, page.Link.Login)
	switch {
	case model.KindOf(err) == model.KindNotFound:
		page.Err = model.Invalid("login", "there is no Belfry account %s", model.Quote(page.Link.Login))
	case err != nil:
		return err
	default:
		page.Err = p.links.link(r, c, user, c.Path())
	}
	return p.afterConnectionForm(r, page, "Linked.")
}

func (p connectionPages) unlinkIdentity(r *request, c model.Connection) error {
	err := p.links.unlink(r, c, r.FormValue("linked_to"), c.Path())
	return p.afterConnectionForm(r, views.ConnectionPage{Connection: c, Err: err}, "Unlinked.")
}
