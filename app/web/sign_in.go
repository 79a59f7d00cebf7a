package web

import (
	"net/http"

	"belfry/app/hub/account"
	"belfry/app/hub/connection"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/web/router"
	"belfry/views"
)

// signInPages sign people in: by password, through a forge, or by a one-time link.
type signInPages struct {
	notifier *notify.Notifier
	accounts *account.Accounts
	forges   *connection.Forges
}

func (p signInPages) addRoutes(r routes) {
	r.public.GET("/", func(r *request) error { return r.redirect("/notifications") })
	r.public.GET("/login", p.showLogin)
	r.public.POST("/login", p.signIn)
	r.public.POST("/logout", p.signOut)
	r.public.GET("/setup/:token", p.showSetup)
	r.public.POST("/setup/:token", p.setUp)
	r.public.GET("/password/:token", func(r *request) error { return p.showSetPassword(r, nil) })
	r.public.POST("/password/:token", p.setPassword)

	p.forgeSignInRoutes(r)
	p.accountLinkRoutes(r)
}

func (p signInPages) showLogin(r *request) error {
	if r.Actor.ID != 0 {
		return r.redirect(localPath(r.FormValue("next"), "/notifications"))
	}
	isSetUp, err := p.accounts.IsSetUp(r.Ctx)
	if err != nil {
		return err
	}
	if !isSetUp {
		return r.render(http.StatusOK, views.NotSetUp(r.chrome("Set up", views.NoSection)))
	}
	return p.renderLogin(r, http.StatusOK, "")
}

func (p signInPages) renderLogin(r *request, status int, problem string) error {
	forges, err := p.forges.SignInForges(r.Ctx)
	if err != nil {
		return err
	}
	return r.render(status, views.Login(r.chrome("Sign in", views.NoSection), forges, r.FormValue("login"), localPath(r.FormValue("next"), ""), problem))
}

func (p signInPages) signIn(r *request) error {
	session, err := p.accounts.SignIn(r.Ctx, account.Credentials{
		Login: r.FormValue("login"), Password: r.FormValue("password"), BrowserZone: r.FormValue("timezone"), ClientIP: r.clientIP(),
	})
	if err == nil {
		return r.completeSignIn(session, r.FormValue("next"))
	}
	if model.KindOf(err) == model.KindInternal {
		return err
	}
	status, problem := router.Explain(err)
	return p.renderLogin(r, status, problem)
}

func (p signInPages) signOut(r *request) error {
	if err := p.accounts.SignOut(r.Ctx, r.Session()); err != nil {
		return err
	}
	r.setCookie(router.SessionCookie, "", 0)
	return r.redirect("/login")
}

func (p signInPages) showSetup(r *request) error {
	if err := p.accounts.CheckSetupLink(r.Ctx, r.Param("token")); err != nil {
		return err
	}
	return r.render(http.StatusOK, views.Setup(r.chrome("Set up", views.NoSection), r.Param("token"), "", "", nil))
}

func (p signInPages) setUp(r *request) error {
	in := account.NewUser{Login: r.FormValue("login"), Email: r.FormValue("email"), Password: r.FormValue("password"), Timezone: r.FormValue("timezone")}
	session, err := p.accounts.SetUp(r.Ctx, r.Param("token"), in)
	if isInvalid(err) {
		return r.render(http.StatusUnprocessableEntity, views.Setup(r.chrome("Set up", views.NoSection), r.Param("token"), in.Login, in.Email, err))
	}
	if err != nil {
		return err
	}
	return r.completeSignIn(session, "")
}

func (p signInPages) showSetPassword(r *request, problem error) error {
	user, err := p.accounts.PasswordLinkUser(r.Ctx, r.Param("token"))
	if err != nil {
		return err
	}
	return r.render(formStatus(problem), views.SetPassword(r.chrome("Set your password", views.NoSection), r.Param("token"), user.Login, problem))
}

func (p signInPages) setPassword(r *request) error {
	user, err := p.accounts.PasswordLinkUser(r.Ctx, r.Param("token"))
	if err != nil {
		return err
	}
	message, err := withCancelledEmail(r, p.accounts, user, "Your password is set.")
	if err != nil {
		return err
	}
	session, err := p.accounts.SetPasswordByLink(r.Ctx, r.Param("token"), r.FormValue("password"), r.FormValue("timezone"))
	if isInvalid(err) {
		return p.showSetPassword(r, err)
	}
	if err != nil {
		return err
	}
	r.flash(message)
	return r.completeSignIn(session, p.pendingWelcome(r))
}
