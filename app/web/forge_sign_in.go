package web

import (
	"cmp"
	"net/http"

	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/views"
)

// Two cookies, because a newcomer may prove their account by signing in through a second forge.
const (
	departureCookie = "belfry_sign_in"
	newcomerCookie  = "belfry_newcomer"
)

func (s *Server) forgeSignInRoutes(r routes) {
	r.public.POST("/login/with/:name", s.onConnection(s.beginForgeSignIn))
	r.public.GET("/login/with/:name/callback", s.onConnection(s.finishForgeSignIn))
	r.public.GET(views.WelcomePath, func(r *request) error { return s.showWelcome(r, nil) })
	r.public.POST(views.WelcomePath, s.joinAsNew)
	r.pages.POST(views.WelcomePath+"/tie", s.joinAs)
	r.pages.POST(views.AccountPath+"/forges/:id/untie", s.untieOwn)
}

func (r *request) ticket(name string) connection.Ticket { return connection.Ticket(r.cookie(name)) }

func (s *Server) beginForgeSignIn(r *request, c model.Connection) error {
	url, ticket, err := s.hub.BeginForgeSignIn(r.ctx, c, localPath(r.FormValue("next"), ""), r.FormValue("timezone"))
	if err != nil {
		return err
	}
	r.setCookie(departureCookie, string(ticket), connection.TicketLifetime)
	return r.redirect(url)
}

func (s *Server) finishForgeSignIn(r *request, c model.Connection) error {
	arrival, err := s.hub.FinishForgeSignIn(r.ctx, c, connection.ForgeReturn{
		Ticket: r.ticket(departureCookie), State: r.QueryParam("state"), Code: r.QueryParam("code"), User: r.user(),
	})
	r.setCookie(departureCookie, "", 0)
	switch {
	case err != nil:
		return s.refuseSignIn(r, err)
	case arrival.Ticket != "":
		r.setCookie(newcomerCookie, string(arrival.Ticket), connection.TicketLifetime)
		return r.redirect(views.WelcomePath)
	default:
		return r.enter(arrival.Session, arrival.Next)
	}
}

// refuseSignIn says why on the sign-in page, to someone who still needs that page.
func (s *Server) refuseSignIn(r *request, err error) error {
	if r.actor.ID != 0 || model.KindOf(err) != model.KindUnauthorized {
		return err
	}
	return s.renderLogin(r, http.StatusUnauthorized, err.Error())
}

func (s *Server) showWelcome(r *request, problem error) error {
	who, err := s.hub.Newcomer(r.ctx, r.ticket(newcomerCookie))
	if err != nil {
		return s.refuseSignIn(r, err)
	}
	if r.actor.ID != 0 {
		return r.render(http.StatusOK, views.WelcomeTie(r.chrome("Tie accounts", ""), who))
	}
	return r.render(formStatus(problem), views.Welcome(r.chrome("Welcome", ""), who, cmp.Or(r.Request().PostFormValue("login"), who.Login), problem))
}

func (s *Server) joinAsNew(r *request) error {
	arrival, err := s.hub.JoinAsNew(r.ctx, r.ticket(newcomerCookie), r.FormValue("login"), r.FormValue("timezone"))
	if isInvalid(err) {
		return s.showWelcome(r, err)
	}
	if err != nil {
		return s.refuseSignIn(r, err)
	}
	r.setCookie(newcomerCookie, "", 0)
	return r.enter(arrival.Session, arrival.Next)
}

func (s *Server) joinAs(r *request) error {
	next, err := s.hub.JoinAs(r.ctx, r.ticket(newcomerCookie), r.user())
	if err != nil {
		return err
	}
	r.setCookie(newcomerCookie, "", 0)
	r.flash("The accounts are tied.")
	return r.redirect(localPath(next, "/notifications"))
}

func (s *Server) untieOwn(r *request) error {
	if err := s.hub.UntieOwn(r.ctx, r.user(), model.PersonID(r.id("id"))); err != nil {
		return err
	}
	r.flash("Untied.")
	return r.redirect(views.AccountPath)
}
