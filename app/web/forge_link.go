package web

import (
	"strings"

	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/views"
)

// linkForgeAccount links the forge account that the form names to a user, and asks first if that takes it from
// another. It serves the person's page and the connection's, which is at path.
func linkForgeAccount(r *request, forges *connection.Forges, c model.Connection, user model.User, path string) error {
	id, err := forges.ParseForgeID(r.Ctx, c, r.FormValue("account"))
	if err != nil {
		return err
	}
	switch link, err := forges.IdentityLink(r.Ctx, c.ID, id); {
	case model.KindOf(err) == model.KindNotFound:
	case err != nil:
		return err
	case link.User.ID != user.ID:
		if err := r.confirm(views.MoveLinkQuestion(link, user, path), "connection", "account", "login"); err != nil {
			return err
		}
	}
	return forges.TieIdentity(r.Ctx, c, id, "", user.Login)
}

// unlinkForgeAccount ends the link that the page at path showed, and asks first if its user would be shut out.
// If the forge account has passed from login to someone else meanwhile, that link is gone and the new one stays.
func unlinkForgeAccount(r *request, forges *connection.Forges, c model.Connection, login, path string) error {
	link, err := forges.IdentityLink(r.Ctx, c.ID, r.ID("id"))
	if err != nil {
		return err
	}
	if login != "" && !strings.EqualFold(login, link.User.Login) {
		return model.NotFound("identity")
	}
	if link.IsOnlyWayIn || link.IsOnlyAdmission {
		if err := r.confirm(views.UnlinkQuestion(link, path), "linked_to"); err != nil {
			return err
		}
	}
	return forges.UntieIdentity(r.Ctx, c.ID, link.ForgeID)
}
