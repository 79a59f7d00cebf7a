package web

import (
	"net/http"

	"belfry/app/model"
	"belfry/views"
)

// accountLinkRoutes are the pages around links that Belfry mails. They need no sign-in.
func (s signInPages) accountLinkRoutes(r routes) {
	r.public.GET("/password/reset", func(r *request) error { return s.showReset(r, nil) })
	r.public.POST("/password/reset", s.requestReset)
	// GET only shows a button and changes nothing, because mail scanners open links.
	r.public.GET("/confirm/:token", s.showConfirmEmail)
	r.public.POST("/confirm/:token", s.confirmEmail)
}

func (s signInPages) showReset(r *request, refusal error) error {
	form, status := r.refusal(refusal)
	return r.render(status, views.PasswordReset(r.chrome("Reset your password", ""), s.notifier.CanSend(model.Email), form))
}

func (s signInPages) requestReset(r *request) error {
	if !s.notifier.CanSend(model.Email) {
		return s.showReset(r, nil)
	}
	switch err := s.accounts.RequestReset(r.Ctx, r.FormValue("login"), r.clientIP()); {
	case isRefusal(err):
		return s.showReset(r, err)
	case err != nil:
		return err
	}
	return r.render(http.StatusOK, views.PasswordResetAsked(r.chrome("Check your mail", "")))
}

func (s signInPages) showConfirmEmail(r *request) error {
	user, err := s.accounts.ConfirmLinkUser(r.Ctx, r.Param("token"))
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.ConfirmEmail(r.chrome("Confirm your address", ""), r.Param("token"), user))
}

func (s signInPages) confirmEmail(r *request) error {
	if err := s.accounts.ConfirmEmail(r.Ctx, r.Param("token")); err != nil {
		return err
	}
	r.flash("The address is confirmed.")
	return r.redirect(views.AccountPath)
}
