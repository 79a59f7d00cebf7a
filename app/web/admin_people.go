package web

import (
	"net/url"

	"belfry/app/hub/account"
	"belfry/app/hub/connection"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/views"
)

// peoplePages are where administrators manage accounts.
type peoplePages struct {
	notifier *notify.Notifier
	accounts *account.Accounts
	forges   *connection.Forges
	links    linkForms
}

func (p peoplePages) addRoutes(r routes) {
	people := r.admin.Under("/people")
	people.GET("", func(r *request) error { return p.showPeople(r, model.Invitation{}, nil) })
	people.POST("", p.invite)

	person := people.Under("/:login")
	person.GET("", p.onPerson(func(r *request, user model.User) error { return p.showPerson(r, user, model.Invitation{}, nil) }))
	person.POST("/password-link", p.onPerson(p.renewPasswordLink))
	person.POST("/admin", p.onPerson(p.setAdmin))
	person.POST("/delete", removal(backTo(views.AdminPeople), p.onPerson(p.deletePerson)))
	person.POST("/email", p.changePerson("Saved.", func(r *request, user model.User) error {
		return p.accounts.SetEmail(r.Ctx, user, r.FormValue("email"))
	}))
	person.POST("/suspend", p.changePerson("Suspended.", func(r *request, user model.User) error { return p.accounts.Suspend(r.Ctx, r.User(), user) }))
	person.POST("/restore", p.changePerson("Restored.", p.restore))
	person.POST("/tokens/:id/revoke", removal(personPath, p.changePerson("The token no longer works.", func(r *request, user model.User) error {
		return revokeToken(r, p.accounts, user, views.PersonPath(user.Login))
	})))
	person.POST("/tie", p.changePerson("Linked.", p.linkPerson))
	person.POST("/untie/:name/:id", removal(personPath, p.changePerson("Unlinked.", p.unlinkPerson)))
}

func personPath(r *request) string { return views.PersonPath(url.PathEscape(r.Param("login"))) }

type personHandler func(*request, model.User) error

func (p peoplePages) onPerson(handle personHandler) handler {
	return func(r *request) error {
		user, err := p.accounts.User(r.Ctx, r.Param("login"))
		if err != nil {
			return err
		}
		return handle(r, user)
	}
}

// changePerson handles a form that leads back to the person's page.
func (p peoplePages) changePerson(message string, change personHandler) handler {
	return p.onPerson(func(r *request, user model.User) error {
		return p.personChanged(r, user, change(r, user), views.PersonPath(user.Login), message)
	})
}

func (p peoplePages) personChanged(r *request, user model.User, err error, next, message string) error {
	return r.finishForm(err, func(err error) error { return p.showPerson(r, user, model.Invitation{}, err) }, next, message)
}

func (p peoplePages) showPeople(r *request, invitation model.Invitation, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.PeoplePage{
		RefusedForm: form, Query: r.QueryParam("q"), After: r.QueryParam("after"), Invitation: invitation, CanMail: p.notifier.CanSend(model.Email),
	}
	if invitation.IsMailed {
		details, err := p.accounts.AccountDetails(r.Ctx, invitation.User)
		if err != nil {
			return err
		}
		page.InvitationMail = details.PasswordMail
	}
	if page.Profiles, page.Next, err = p.accounts.Profiles(r.Ctx, page.Query, page.After); err != nil {
		return err
	}
	return r.render(status, views.People(r.chrome("People", views.InAdmin), page))
}

// invite answers with the page and not a redirect, because the link is not stored and can only be shown now.
func (p peoplePages) invite(r *request) error {
	in := account.NewUser{Login: r.FormValue("login"), Email: r.FormValue("email"), IsAdmin: r.isTicked("admin")}
	invitation, err := p.accounts.Invite(r.Ctx, r.User(), in, r.isTicked("mail"))
	if err != nil && !isRefusal(err) {
		return err
	}
	return p.showPeople(r, invitation, err)
}

func (p peoplePages) showPerson(r *request, user model.User, invitation model.Invitation, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.PersonPage{RefusedForm: form, Invitation: invitation, CanMail: p.notifier.CanSend(model.Email)}
	if page.AccountDetails, err = p.accounts.AccountDetails(r.Ctx, user); err != nil {
		return err
	}
	if page.Connections, err = p.forges.Connections(r.Ctx); err != nil {
		return err
	}
	if page.HasLeft, err = p.forges.HasLeft(r.Ctx, user); err != nil {
		return err
	}
	return r.render(status, views.Person(r.chrome(user.Login, views.InAdmin), page))
}

func (p peoplePages) renewPasswordLink(r *request, user model.User) error {
	invitation, err := p.accounts.RenewPasswordLink(r.Ctx, r.User(), user, r.isTicked("mail"))
	if err != nil && !isRefusal(err) {
		return err
	}
	return p.showPerson(r, user, invitation, err)
}

func (p peoplePages) setAdmin(r *request, user model.User) error {
	next, message, isAdmin := views.PersonPath(user.Login), user.Login+" is an administrator.", r.isTicked("admin")
	if !isAdmin {
		message = user.Login + " is no longer an administrator."
		if user.ID == r.Actor.ID {
			next = "/notifications"
		}
	}
	if err := confirmRole(r, user, isAdmin); err != nil {
		return err
	}
	return p.personChanged(r, user, p.accounts.SetAdmin(r.Ctx, user, isAdmin), next, message)
}

// confirmRole does not ask about removing another administrator, which one more click undoes.
func confirmRole(r *request, user model.User, isAdmin bool) error {
	switch {
	case isAdmin && !user.IsAdmin:
		return r.confirm(views.MakeAdminQuestion(user), "admin")
	case !isAdmin && user.ID == r.Actor.ID:
		return r.confirm(views.StepDownQuestion(user), "admin")
	default:
		return nil
	}
}

func (p peoplePages) deletePerson(r *request, user model.User) error {
	if err := account.CheckTypedName(r.FormValue("confirm"), user.Login); err != nil {
		return p.showPerson(r, user, model.Invitation{}, err)
	}
	err := p.accounts.DeleteUser(r.Ctx, user.Login)
	return p.personChanged(r, user, err, string(views.AdminPeople), "Deleted "+user.Login+".")
}

func (p peoplePages) restore(r *request, user model.User) error {
	hasLeft, err := p.forges.HasLeft(r.Ctx, user)
	if err != nil {
		return err
	}
	if hasLeft && user.SuspendedAt != 0 {
		if err := r.confirm(views.RestoreLeaverQuestion(user)); err != nil {
			return err
		}
	}
	return p.accounts.Restore(r.Ctx, user)
}

func (p peoplePages) linkPerson(r *request, user model.User) error {
	connection, err := p.forges.Connection(r.Ctx, r.FormValue("connection"))
	if model.KindOf(err) == model.KindNotFound {
		return model.Refuse(model.KindInvalid, "That forge is no longer connected.")
	}
	if err != nil {
		return err
	}
	return p.links.link(r, connection, user, views.PersonPath(user.Login))
}

func (p peoplePages) unlinkPerson(r *request, user model.User) error {
	connection, err := p.forges.Connection(r.Ctx, r.Param("name"))
	if err != nil {
		return err
	}
	return p.links.unlink(r, connection, user.Login, views.PersonPath(user.Login))
}
