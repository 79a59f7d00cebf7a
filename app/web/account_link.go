package web

import (
	"net/http"

	"belfry/app/model"
	"belfry/views"
)

// accountLinkRoutes are the pages around links that Belfry mails. They need no sign-in.
func (s *Server) accountLinkRoutes(r routes) {
	r.public.GET("/password/reset", func(r *request) error { return s.showReset(r, nil) })
	r.public.POST("/password/reset", s.requestReset)
	// GET only asks, because mail scanners open links.
	r.public.GET("/confirm/:token", s.showConfirmEmail)
	r.public.POST("/confirm/:token", s.confirmEmail)
}

func (s *Server) showReset(r *request, refusal error) error {
	form, status := r.refusal(refusal)
	return r.render(status, views.PasswordReset(r.chrome("Reset your password", ""), s.hub.CanSend(model.Email), form))
}

func (s *Server) requestReset(r *request) error {
	if !s.hub.CanSend(model.Email) {
		return s.showReset(r, nil)
	}
	switch err := s.hub.RequestReset(r.ctx, r.FormValue("login"), r.clientIP()); {
	case isRefusal(err):
		return s.showReset(r, err)
	case err != nil:
		return err
	}
	return r.render(http.StatusOK, views.PasswordResetAsked(r.chrome("Check your mail", "")))
}

func (s *Server) showConfirmEmail(r *request) error {
	user, err := s.hub.ConfirmLinkUser(r.ctx, r.param("token"))
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.ConfirmEmail(r.chrome("Confirm your address", ""), r.param("token"), user))
}

func (s *Server) confirmEmail(r *request) error {
	if err := s.hub.ConfirmEmail(r.ctx, r.param("token")); err != nil {
		return err
	}
	r.flash("The address is confirmed.")
	return r.redirect(views.AccountPath)
}
