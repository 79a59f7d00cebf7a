package web

import (
	"belfry/app/hub/account"
	"belfry/app/model"
	"belfry/views"
)

func (s *Server) accountRoutes(r routes) {
	page := r.pages.under(views.AccountPath)
	page.GET("", func(r *request) error { return s.showAccount(r, "", nil) })
	page.POST("/email", func(r *request) error {
		err := s.hub.RequestEmail(r.ctx, r.user(), r.proof(), r.FormValue("email"))
		return s.accountChanged(r, err, "Open the link that is on its way to the new address.")
	})
	page.POST("/email/cancel", func(r *request) error {
		return s.accountChanged(r, s.hub.CancelEmailRequest(r.ctx, r.user()), "Your address stays as it is.")
	})
	page.POST("/timezone", func(r *request) error {
		return s.accountChanged(r, s.hub.SetTimezone(r.ctx, r.user(), r.FormValue("timezone")), "Saved.")
	})
	page.POST("/password", s.changePassword)
	page.POST("/tokens", s.createToken)
	page.POST("/tokens/:id/revoke", func(r *request) error {
		return s.accountChanged(r, s.hub.RevokeToken(r.ctx, r.user(), r.id("id")), "The token no longer works.")
	})
	page.POST("/sign-out", func(r *request) error {
		return s.accountLeft(r, s.hub.SignOutEverywhere(r.ctx, r.user()), "You are signed out everywhere.")
	})
	page.POST("/delete", func(r *request) error {
		return s.accountLeft(r, s.hub.DeleteOwnAccount(r.ctx, r.user(), r.FormValue("confirm"), r.proof()), "Your account is deleted.")
	})
}

func (r *request) proof() account.Proof {
	return account.Proof{Password: r.FormValue("current_password"), ClientIP: r.clientIP()}
}

func (s *Server) showAccount(r *request, newToken string, refusal error) error {
	details, err := s.hub.AccountDetails(r.ctx, r.user())
	if err != nil {
		return err
	}
	form, status := r.refusal(refusal)
	page := views.AccountPage{AccountDetails: details, RefusedForm: form, CanMail: s.hub.CanSend(model.Email), NewToken: newToken}
	if page.Forges, err = s.hub.ForgeAccounts(r.ctx, r.user()); err != nil {
		return err
	}
	return r.render(status, views.Account(r.chrome("Account", "account"), page))
}

func (s *Server) accountChanged(r *request, err error, message string) error {
	return r.finishForm(err, func(err error) error { return s.showAccount(r, "", err) }, views.AccountPath, message)
}

// accountLeft ends a form after which the browser's session is no more.
func (s *Server) accountLeft(r *request, err error, message string) error {
	if err == nil {
		r.setCookie(sessionCookie, "", 0)
	}
	return r.finishForm(err, func(err error) error { return s.showAccount(r, "", err) }, "/login", message)
}

func (s *Server) changePassword(r *request) error {
	session, err := s.hub.ChangePassword(r.ctx, r.user(), r.proof(), r.FormValue("password"))
	if err == nil {
		r.setCookie(sessionCookie, session.Token, account.SessionLifetime)
	}
	return s.accountChanged(r, err, "Your password is changed, and other browsers are signed out.")
}

// createToken answers with the page, not a redirect, since the secret is kept nowhere.
func (s *Server) createToken(r *request) error {
	token, err := s.hub.CreateToken(r.ctx, r.user(), r.FormValue("name"))
	if err != nil && !isRefusal(err) {
		return err
	}
	return s.showAccount(r, token.Secret, err)
}
