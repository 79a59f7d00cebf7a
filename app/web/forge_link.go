package web

import (
	"strings"

	"belfry/app/hub/connection"
	"belfry/app/hub/personal"
	"belfry/app/model"
	"belfry/views"
)

// linkForms serves the forms that link and unlink forge accounts, which several pages have.
type linkForms struct {
	forges *connection.Forges
	tokens *personal.Tokens
}

// withToken says whether ending a link would remove its user's own token.
func (f linkForms) withToken(r *request, link model.IdentityLink) (views.EndingLink, error) {
	_, err := f.tokens.OwnToken(r.Ctx, link.User, link.Connection.Name)
	if model.KindOf(err) == model.KindNotFound {
		return views.EndingLink{IdentityLink: link}, nil
	}
	return views.EndingLink{IdentityLink: link, HasOwnToken: true}, err
}

// link links the forge account that the form names to a user, and asks first if that takes it from
// another. It serves the person's page and the connection's, which is at path.
func (f linkForms) link(r *request, c model.Connection, user model.User, path string) error {
	id, err := f.forges.ParseForgeID(r.Ctx, c, r.FormValue("account"))
	if err != nil {
		return err
	}
	switch link, err := f.forges.IdentityLink(r.Ctx, c.ID, id); {
	case model.KindOf(err) == model.KindNotFound:
	case err != nil:
		return err
	case link.User.ID != user.ID:
		ending, err := f.withToken(r, link)
		if err != nil {
			return err
		}
		if err := r.confirm(views.MoveLinkQuestion(ending, user, path), "connection", "account", "login"); err != nil {
			return err
		}
	}
	return f.forges.TieIdentity(r.Ctx, c, id, "", user.Login)
}

// unlink ends the link that the page at path showed, and asks first if its user would be shut out or lose their own token.
// If the forge account has passed from login to someone else meanwhile, that link is gone and the new one stays.
func (f linkForms) unlink(r *request, c model.Connection, login, path string) error {
	link, err := f.forges.IdentityLink(r.Ctx, c.ID, r.ID("id"))
	if err != nil {
		return err
	}
	if login != "" && !strings.EqualFold(login, link.User.Login) {
		return model.NotFound("identity")
	}
	ending, err := f.withToken(r, link)
	if err != nil {
		return err
	}
	if link.IsOnlyWayIn || link.IsOnlyAdmission || ending.HasOwnToken {
		if err := r.confirm(views.UnlinkQuestion(ending, path), "linked_to"); err != nil {
			return err
		}
	}
	return f.forges.UntieIdentity(r.Ctx, c.ID, link.ForgeID)
}
