package web

import (
	"net/http"

	"belfry/app/hub/account"
	"belfry/app/model"
	"belfry/views"
)

func (s *Server) signInRoutes(r routes) {
	r.public.GET("/", func(r *request) error { return r.redirect("/notifications") })
	r.public.GET("/login", s.showLogin)
	r.public.POST("/login", s.signIn)
	r.public.POST("/logout", s.signOut)
	r.public.GET("/setup/:token", s.showSetup)
	r.public.POST("/setup/:token", s.setUp)
	r.public.GET("/password/:token", func(r *request) error { return s.showSetPassword(r, nil) })
	r.public.POST("/password/:token", s.setPassword)
}

func (s *Server) showLogin(r *request) error {
	if r.actor.ID != 0 {
		return r.redirect(localPath(r.FormValue("next"), "/notifications"))
	}
	isSetUp, err := s.hub.IsSetUp(r.ctx)
	if err != nil {
		return err
	}
	if !isSetUp {
		return r.render(http.StatusOK, views.NotSetUp(r.chrome("Set up", "")))
	}
	return s.renderLogin(r, http.StatusOK, "")
}

func (s *Server) renderLogin(r *request, status int, problem string) error {
	forges, err := s.hub.SignInForges(r.ctx)
	if err != nil {
		return err
	}
	return r.render(status, views.Login(r.chrome("Sign in", ""), forges, r.FormValue("login"), localPath(r.FormValue("next"), ""), problem))
}

func (s *Server) signIn(r *request) error {
	session, err := s.hub.SignIn(r.ctx, account.Credentials{
		Login: r.FormValue("login"), Password: r.FormValue("password"), BrowserZone: r.FormValue("timezone"), ClientIP: r.clientIP(),
	})
	switch {
	case err == nil:
		return r.enter(session, r.FormValue("next"))
	case model.KindOf(err) == model.KindInternal:
		return err
	}
	status, problem := explain(err)
	return s.renderLogin(r, status, problem)
}

func (s *Server) signOut(r *request) error {
	if err := s.hub.SignOut(r.ctx, r.session()); err != nil {
		return err
	}
	r.setCookie(sessionCookie, "", 0)
	return r.redirect("/login")
}

func (s *Server) showSetup(r *request) error {
	if err := s.hub.CheckSetupLink(r.ctx, r.param("token")); err != nil {
		return err
	}
	return r.render(http.StatusOK, views.Setup(r.chrome("Set up", ""), r.param("token"), "", "", nil))
}

func (s *Server) setUp(r *request) error {
	in := account.NewUser{Login: r.FormValue("login"), Email: r.FormValue("email"), Password: r.FormValue("password"), Timezone: r.FormValue("timezone")}
	session, err := s.hub.SetUp(r.ctx, r.param("token"), in)
	if isInvalid(err) {
		return r.render(http.StatusUnprocessableEntity, views.Setup(r.chrome("Set up", ""), r.param("token"), in.Login, in.Email, err))
	}
	if err != nil {
		return err
	}
	return r.enter(session, "")
}

func (s *Server) showSetPassword(r *request, problem error) error {
	user, err := s.hub.PasswordLinkUser(r.ctx, r.param("token"))
	if err != nil {
		return err
	}
	return r.render(formStatus(problem), views.SetPassword(r.chrome("Set your password", ""), r.param("token"), user.Login, problem))
}

func (s *Server) setPassword(r *request) error {
	session, err := s.hub.SetPasswordByLink(r.ctx, r.param("token"), r.FormValue("password"), r.FormValue("timezone"))
	if isInvalid(err) {
		return s.showSetPassword(r, err)
	}
	if err != nil {
		return err
	}
	return r.enter(session, "")
}
