package web

import (
	"net/http"

	"belfry/app/model"
	"belfry/views"
)

// accountLinkRoutes are the pages around links that Belfry mails. They need no sign-in.
func (p signInPages) accountLinkRoutes(r routes) {
	r.public.GET("/password/reset", func(r *request) error { return p.showReset(r, nil) })
	r.public.POST("/password/reset", p.requestReset)
	// GET only shows a button and changes nothing, because mail scanners open links.
	r.public.GET("/confirm/:token", p.showConfirmEmail)
	r.public.POST("/confirm/:token", p.confirmEmail)
}

func (p signInPages) showReset(r *request, refusal error) error {
	form, status := r.refusal(refusal)
	return r.render(status, views.PasswordReset(r.chrome("Reset your password", views.NoSection), p.notifier.CanSend(model.Email), form))
}

func (p signInPages) requestReset(r *request) error {
	if !p.notifier.CanSend(model.Email) {
		return p.showReset(r, nil)
	}
	switch err := p.accounts.RequestReset(r.Ctx, r.FormValue("login"), r.clientIP()); {
	case isRefusal(err):
		return p.showReset(r, err)
	case err != nil:
		return err
	}
	fault, err := p.notifier.ChannelFault(r.Ctx, model.Email)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.PasswordResetAsked(r.chrome("Reset your password", views.NoSection), fault.IsDown()))
}

func (p signInPages) showConfirmEmail(r *request) error {
	user, err := p.accounts.ConfirmLinkUser(r.Ctx, r.Param("token"))
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.ConfirmEmail(r.chrome("Confirm your address", views.NoSection), r.Param("token"), user))
}

func (p signInPages) confirmEmail(r *request) error {
	if err := p.accounts.ConfirmEmail(r.Ctx, r.Param("token")); err != nil {
		return err
	}
	r.flash("The address is confirmed.")
	return r.redirect(views.AccountPath)
}
