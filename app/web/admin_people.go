package web

import (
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
}

func (s peoplePages) addRoutes(r routes) {
	people := r.admin.Under("/people")
	people.GET("", func(r *request) error { return s.showPeople(r, model.Invitation{}, nil) })
	people.POST("", s.invite)

	person := people.Under("/:login")
	person.GET("", s.onPerson(func(r *request, user model.User) error { return s.showPerson(r, user, model.Invitation{}, nil) }))
	person.POST("/password-link", s.onPerson(s.renewPasswordLink))
	person.POST("/admin", s.onPerson(s.setAdmin))
	person.POST("/delete", s.onPerson(s.deletePerson))
	person.POST("/email", s.changePerson("Saved.", func(r *request, user model.User) error {
		return s.accounts.SetEmail(r.Ctx, user, r.FormValue("email"))
	}))
	person.POST("/suspend", s.changePerson("Suspended.", func(r *request, user model.User) error { return s.accounts.Suspend(r.Ctx, r.User(), user) }))
	person.POST("/restore", s.changePerson("Restored.", func(r *request, user model.User) error { return s.accounts.Restore(r.Ctx, user) }))
	person.POST("/tokens/:id/revoke", s.changePerson("The token no longer works.", func(r *request, user model.User) error {
		return s.accounts.RevokeToken(r.Ctx, user, r.ID("id"))
	}))
	person.POST("/tie", s.changePerson("Linked.", s.linkPerson))
	person.POST("/untie/:name/:id", s.changePerson("Unlinked.", s.unlinkPerson))
}

type personHandler func(*request, model.User) error

func (s peoplePages) onPerson(handle personHandler) handler {
	return func(r *request) error {
		user, err := s.accounts.User(r.Ctx, r.Param("login"))
		if err != nil {
			return err
		}
		return handle(r, user)
	}
}

// changePerson handles a form that leads back to the person's page.
func (s peoplePages) changePerson(message string, change personHandler) handler {
	return s.onPerson(func(r *request, user model.User) error {
		return s.personChanged(r, user, change(r, user), views.PersonPath(user.Login), message)
	})
}

func (s peoplePages) personChanged(r *request, user model.User, err error, next, message string) error {
	return r.finishForm(err, func(err error) error { return s.showPerson(r, user, model.Invitation{}, err) }, next, message)
}

func (s peoplePages) showPeople(r *request, invitation model.Invitation, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.PeoplePage{
		RefusedForm: form, Query: r.QueryParam("q"), After: r.QueryParam("after"), Invitation: invitation, CanMail: s.notifier.CanSend(model.Email),
	}
	if page.Profiles, page.Next, err = s.accounts.Profiles(r.Ctx, page.Query, page.After); err != nil {
		return err
	}
	return r.render(status, views.People(r.chrome("People", ""), page))
}

// invite answers with the page and not a redirect, because the link is not stored and can only be shown now.
func (s peoplePages) invite(r *request) error {
	in := account.NewUser{Login: r.FormValue("login"), Email: r.FormValue("email"), IsAdmin: r.isTicked("admin")}
	invitation, err := s.accounts.Invite(r.Ctx, r.User(), in, r.isTicked("mail"))
	if err != nil && !isRefusal(err) {
		return err
	}
	return s.showPeople(r, invitation, err)
}

func (s peoplePages) showPerson(r *request, user model.User, invitation model.Invitation, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.PersonPage{RefusedForm: form, Invitation: invitation, CanMail: s.notifier.CanSend(model.Email)}
	if page.AccountDetails, err = s.accounts.AccountDetails(r.Ctx, user); err != nil {
		return err
	}
	if page.Connections, err = s.forges.Connections(r.Ctx); err != nil {
		return err
	}
	return r.render(status, views.Person(r.chrome(user.Login, ""), page))
}

func (s peoplePages) renewPasswordLink(r *request, user model.User) error {
	invitation, err := s.accounts.RenewPasswordLink(r.Ctx, r.User(), user, r.isTicked("mail"))
	if err != nil && !isRefusal(err) {
		return err
	}
	return s.showPerson(r, user, invitation, err)
}

func (s peoplePages) setAdmin(r *request, user model.User) error {
	next, message, isAdmin := views.PersonPath(user.Login), user.Login+" is an administrator.", r.isTicked("admin")
	if !isAdmin {
		message = user.Login + " is no longer an administrator."
		if user.ID == r.Actor.ID {
			next = "/notifications"
		}
	}
	return s.personChanged(r, user, s.accounts.SetAdmin(r.Ctx, user, isAdmin), next, message)
}

func (s peoplePages) deletePerson(r *request, user model.User) error {
	if err := account.CheckTypedName(r.FormValue("confirm"), user.Login); err != nil {
		return s.showPerson(r, user, model.Invitation{}, err)
	}
	err := s.accounts.DeleteUser(r.Ctx, user.Login)
	return s.personChanged(r, user, err, string(views.AdminPeople), "Deleted "+user.Login+".")
}

func (s peoplePages) linkPerson(r *request, user model.User) error {
	connection, err := s.forges.Connection(r.Ctx, r.FormValue("connection"))
	if err != nil {
		return err
	}
	id, err := s.forges.ParseForgeID(r.Ctx, connection, r.FormValue("account"))
	if err != nil {
		return err
	}
	return s.forges.TieIdentity(r.Ctx, connection, id, "", user.Login)
}

func (s peoplePages) unlinkPerson(r *request, _ model.User) error {
	connection, err := s.forges.Connection(r.Ctx, r.Param("name"))
	if err != nil {
		return err
	}
	return s.forges.UntieIdentity(r.Ctx, connection.ID, r.ID("id"))
}
