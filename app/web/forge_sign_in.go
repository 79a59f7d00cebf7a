package web

import (
	"cmp"
	"net/http"

	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/app/web/router"
	"belfry/views"
)

// signInCookie holds a sign-in that is under way at a forge. newcomerCookie holds a forge account
// that is not linked yet. Both can be needed at once: to link that account, a person may first
// sign in to their Belfry account through another forge.
const (
	signInCookie   = "belfry_sign_in"
	newcomerCookie = "belfry_newcomer"
)

func (p signInPages) forgeSignInRoutes(r routes) {
	r.public.POST("/login/with/:name", router.OnConnection(p.forges, p.beginForgeSignIn))
	r.public.GET("/login/with/:name/callback", router.OnConnection(p.forges, p.finishForgeSignIn))
	r.public.GET(views.WelcomePath, func(r *request) error { return p.showWelcome(r, nil) })
	r.public.POST(views.WelcomePath, p.joinAsNew)
	r.pages.POST(views.WelcomePath+"/tie", p.joinAsSignedIn)
}

func (r *request) ticket(name string) connection.Ticket {
	return connection.Ticket(r.CookieValue(name))
}

func (p signInPages) beginForgeSignIn(r *request, c model.Connection) error {
	url, ticket, err := p.forges.BeginForgeSignIn(r.Ctx, c, localPath(r.FormValue("next"), ""), r.FormValue("timezone"))
	if err != nil {
		return err
	}
	r.setCookie(signInCookie, string(ticket), connection.TicketLifetime)
	return r.redirect(url)
}

func (p signInPages) finishForgeSignIn(r *request, c model.Connection) error {
	arrival, err := p.forges.FinishForgeSignIn(r.Ctx, c, connection.SignInCallback{
		Ticket: r.ticket(signInCookie), State: r.QueryParam("state"), Code: r.QueryParam("code"), User: r.User(),
	})
	r.setCookie(signInCookie, "", 0)
	switch {
	case err != nil:
		return p.refuseSignIn(r, err)
	case arrival.Ticket != "":
		r.setCookie(newcomerCookie, string(arrival.Ticket), connection.TicketLifetime)
		return r.redirect(views.WelcomePath)
	default:
		return r.completeSignIn(arrival.Session, arrival.Next)
	}
}

// refuseSignIn shows the reason for a refused sign-in on the sign-in page. Any other
// error, or one for someone who is already signed in, goes to the error page.
func (p signInPages) refuseSignIn(r *request, err error) error {
	if r.Actor.ID != 0 || model.KindOf(err) != model.KindUnauthorized {
		return err
	}
	return p.renderLogin(r, http.StatusUnauthorized, err.Error())
}

func (p signInPages) showWelcome(r *request, problem error) error {
	newcomer, err := p.forges.Newcomer(r.Ctx, r.ticket(newcomerCookie))
	if err != nil {
		return p.refuseSignIn(r, err)
	}
	if r.Actor.ID != 0 {
		return r.render(http.StatusOK, views.WelcomeLink(r.chrome("Link accounts", views.NoSection), newcomer))
	}
	page := views.WelcomePage{
		Newcomer: newcomer, WantedLogin: cmp.Or(r.Request().PostFormValue("login"), newcomer.Login), CanMail: p.notifier.CanSend(model.Email), Err: problem,
	}
	if page.Namesakes, err = p.accounts.Namesakes(r.Ctx, page.WantedLogin, newcomer.Email); err != nil {
		return err
	}
	return r.render(formStatus(problem), views.Welcome(r.chrome("Welcome", views.NoSection), page))
}

// pendingWelcome is the page that offers to link a forge account, if this browser has just signed in with one that has no link.
func (p signInPages) pendingWelcome(r *request) string {
	if _, err := p.forges.Newcomer(r.Ctx, r.ticket(newcomerCookie)); err != nil {
		return ""
	}
	return views.WelcomePath
}

func (p signInPages) joinAsNew(r *request) error {
	arrival, err := p.forges.JoinAsNew(r.Ctx, r.ticket(newcomerCookie), r.FormValue("login"), r.FormValue("timezone"))
	if isInvalid(err) {
		return p.showWelcome(r, err)
	}
	if err != nil {
		return p.refuseSignIn(r, err)
	}
	r.setCookie(newcomerCookie, "", 0)
	return r.completeSignIn(arrival.Session, arrival.Next)
}

func (p signInPages) joinAsSignedIn(r *request) error {
	next, err := p.forges.JoinAs(r.Ctx, r.ticket(newcomerCookie), r.User())
	if err != nil {
		return err
	}
	r.setCookie(newcomerCookie, "", 0)
	r.flash("The accounts are linked.")
	return r.redirect(localPath(next, "/notifications"))
}
