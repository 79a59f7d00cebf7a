package web

import (
	"belfry/app/hub/account"
	"belfry/app/model"
	"belfry/views"
)

func (s *Server) adminPeopleRoutes(r routes) {
	people := r.admin.under("/people")
	people.GET("", func(r *request) error { return s.showPeople(r, model.Invitation{}, nil) })
	people.POST("", s.invite)

	person := people.under("/:login")
	person.GET("", s.onPerson(func(r *request, user model.User) error { return s.showPerson(r, user, model.Invitation{}, nil) }))
	person.POST("/password-link", s.onPerson(s.renewPasswordLink))
	person.POST("/admin", s.onPerson(s.setAdmin))
	person.POST("/delete", s.onPerson(s.deletePerson))
	person.POST("/email", s.changePerson("Saved.", func(r *request, user model.User) error {
		return s.hub.SetEmail(r.ctx, user, r.FormValue("email"))
	}))
	person.POST("/suspend", s.changePerson("Suspended.", func(r *request, user model.User) error { return s.hub.Suspend(r.ctx, r.user(), user) }))
	person.POST("/restore", s.changePerson("Restored.", func(r *request, user model.User) error { return s.hub.Restore(r.ctx, user) }))
	person.POST("/tokens/:id/revoke", s.changePerson("The token no longer works.", func(r *request, user model.User) error {
		return s.hub.RevokeToken(r.ctx, user, r.id("id"))
	}))
	person.POST("/tie", s.changePerson("Tied.", s.tiePerson))
	person.POST("/untie/:name/:id", s.changePerson("Untied.", s.untiePerson))
}

type personHandler func(*request, model.User) error

func (s *Server) onPerson(handle personHandler) handler {
	return func(r *request) error {
		user, err := s.hub.User(r.ctx, r.param("login"))
		if err != nil {
			return err
		}
		return handle(r, user)
	}
}

// changePerson handles a form that leads back to the person's page.
func (s *Server) changePerson(message string, change personHandler) handler {
	return s.onPerson(func(r *request, user model.User) error {
		return s.personChanged(r, user, change(r, user), views.PersonPath(user.Login), message)
	})
}

func (s *Server) personChanged(r *request, user model.User, err error, next, message string) error {
	return r.finishForm(err, func(err error) error { return s.showPerson(r, user, model.Invitation{}, err) }, next, message)
}

func (s *Server) showPeople(r *request, invitation model.Invitation, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.PeoplePage{
		RefusedForm: form, Query: r.QueryParam("q"), After: r.QueryParam("after"), Invitation: invitation, CanMail: s.hub.CanSend(model.Email),
	}
	if page.Profiles, page.Next, err = s.hub.Profiles(r.ctx, page.Query, page.After); err != nil {
		return err
	}
	return r.render(status, views.People(r.chrome("People", ""), page))
}

// invite answers with the page, not a redirect, since the link is kept nowhere.
func (s *Server) invite(r *request) error {
	in := account.NewUser{Login: r.FormValue("login"), Email: r.FormValue("email"), IsAdmin: r.isTicked("admin")}
	invitation, err := s.hub.Invite(r.ctx, r.user(), in, r.isTicked("mail"))
	if err != nil && !isRefusal(err) {
		return err
	}
	return s.showPeople(r, invitation, err)
}

func (s *Server) showPerson(r *request, user model.User, invitation model.Invitation, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.PersonPage{RefusedForm: form, Invitation: invitation, CanMail: s.hub.CanSend(model.Email)}
	if page.AccountDetails, err = s.hub.AccountDetails(r.ctx, user); err != nil {
		return err
	}
	if page.Connections, err = s.hub.Connections(r.ctx); err != nil {
		return err
	}
	return r.render(status, views.Person(r.chrome(user.Login, ""), page))
}

func (s *Server) renewPasswordLink(r *request, user model.User) error {
	invitation, err := s.hub.RenewPasswordLink(r.ctx, r.user(), user, r.isTicked("mail"))
	if err != nil && !isRefusal(err) {
		return err
	}
	return s.showPerson(r, user, invitation, err)
}

func (s *Server) setAdmin(r *request, user model.User) error {
	next, message, isAdmin := views.PersonPath(user.Login), user.Login+" is an administrator.", r.isTicked("admin")
	if !isAdmin {
		message = user.Login + " is no longer an administrator."
		if user.ID == r.actor.ID {
			next = "/notifications"
		}
	}
	return s.personChanged(r, user, s.hub.SetAdmin(r.ctx, user, isAdmin), next, message)
}

func (s *Server) deletePerson(r *request, user model.User) error {
	err := account.CheckTypedName(r.FormValue("confirm"), user.Login)
	if err == nil {
		err = s.hub.DeleteUser(r.ctx, user.Login)
	}
	return s.personChanged(r, user, err, string(views.AdminPeople), "Deleted "+user.Login+".")
}

func (s *Server) tiePerson(r *request, user model.User) error {
	connection, err := s.hub.Connection(r.ctx, r.FormValue("connection"))
	if err != nil {
		return err
	}
	id, err := s.hub.ParseForgeID(r.ctx, connection, r.FormValue("account"))
	if err != nil {
		return err
	}
	return s.hub.TieIdentity(r.ctx, connection, id, "", user.Login)
}

func (s *Server) untiePerson(r *request, _ model.User) error {
	connection, err := s.hub.Connection(r.ctx, r.param("name"))
	if err != nil {
		return err
	}
	return s.hub.UntieIdentity(r.ctx, connection.ID, r.id("id"))
}
