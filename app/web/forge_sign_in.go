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

func (s signInPages) forgeSignInRoutes(r routes) {
	r.public.POST("/login/with/:name", onConnection(s.forges, s.beginForgeSignIn))
	r.public.GET("/login/with/:name/callback", onConnection(s.forges, s.finishForgeSignIn))
	r.public.GET(views.WelcomePath, func(r *request) error { return s.showWelcome(r, nil) })
	r.public.POST(views.WelcomePath, s.joinAsNew)
	r.pages.POST(views.WelcomePath+"/tie", s.joinAs)
	r.pages.POST(views.AccountPath+"/forges/:id/untie", s.unlinkOwn)
}

func (r *request) ticket(name string) connection.Ticket {
	return connection.Ticket(r.CookieValue(name))
}

func (s signInPages) beginForgeSignIn(r *request, c model.Connection) error {
	url, ticket, err := s.forges.BeginForgeSignIn(r.Ctx, c, localPath(r.FormValue("next"), ""), r.FormValue("timezone"))
	if err != nil {
		return err
	}
	r.setCookie(departureCookie, string(ticket), connection.TicketLifetime)
	return r.redirect(url)
}

func (s signInPages) finishForgeSignIn(r *request, c model.Connection) error {
	arrival, err := s.forges.FinishForgeSignIn(r.Ctx, c, connection.ForgeReturn{
		Ticket: r.ticket(departureCookie), State: r.QueryParam("state"), Code: r.QueryParam("code"), User: r.User(),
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
func (s signInPages) refuseSignIn(r *request, err error) error {
	if r.Actor.ID != 0 || model.KindOf(err) != model.KindUnauthorized {
		return err
	}
	return s.renderLogin(r, http.StatusUnauthorized, err.Error())
}

func (s signInPages) showWelcome(r *request, problem error) error {
	who, err := s.forges.Newcomer(r.Ctx, r.ticket(newcomerCookie))
	if err != nil {
		return s.refuseSignIn(r, err)
	}
	if r.Actor.ID != 0 {
		return r.render(http.StatusOK, views.WelcomeLink(r.chrome("Link accounts", ""), who))
	}
	return r.render(formStatus(problem), views.Welcome(r.chrome("Welcome", ""), who, cmp.Or(r.Request().PostFormValue("login"), who.Login), problem))
}

func (s signInPages) joinAsNew(r *request) error {
	arrival, err := s.forges.JoinAsNew(r.Ctx, r.ticket(newcomerCookie), r.FormValue("login"), r.FormValue("timezone"))
	if isInvalid(err) {
		return s.showWelcome(r, err)
	}
	if err != nil {
		return s.refuseSignIn(r, err)
	}
	r.setCookie(newcomerCookie, "", 0)
	return r.enter(arrival.Session, arrival.Next)
}

func (s signInPages) joinAs(r *request) error {
	next, err := s.forges.JoinAs(r.Ctx, r.ticket(newcomerCookie), r.User())
	if err != nil {
		return err
	}
	r.setCookie(newcomerCookie, "", 0)
	r.flash("The accounts are linked.")
	return r.redirect(localPath(next, "/notifications"))
}

func (s signInPages) unlinkOwn(r *request) error {
	if err := s.forges.UntieOwn(r.Ctx, r.User(), model.PersonID(r.ID("id"))); err != nil {
		return err
	}
	r.flash("Unlinked.")
	return r.redirect(views.AccountPath)
}
