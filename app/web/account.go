package web

import (
	"cmp"

	"belfry/app/hub/account"
	"belfry/app/hub/connection"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/web/router"
	"belfry/views"
)

// accountPages are where people manage their own account.
type accountPages struct {
	notifier *notify.Notifier
	accounts *account.Accounts
	forges   *connection.Forges
	links    linkForms
}

func (p accountPages) addRoutes(r routes) {
	page := r.pages.Under(views.AccountPath)
	page.GET("", func(r *request) error { return p.showAccount(r, "", nil) })
	page.POST("/email", func(r *request) error {
		err := p.accounts.RequestEmail(r.Ctx, r.User(), r.passwordCheck(), r.FormValue("email"))
		return p.accountChanged(r, err, "Your address changes once you open the link that confirms it.")
	})
	page.POST("/email/cancel", func(r *request) error {
		return p.accountChanged(r, p.accounts.CancelEmailRequest(r.Ctx, r.User()), "Your address stays "+cmp.Or(r.User().Email, "empty")+".")
	})
	page.POST("/timezone", func(r *request) error {
		return p.accountChanged(r, p.notifier.SetTimezone(r.Ctx, r.User(), r.FormValue("timezone")), "Saved.")
	})
	page.POST("/password", p.changePassword)
	page.POST("/tokens", p.createToken)
	page.POST("/tokens/:id/revoke", removal(backTo(views.AccountPath), func(r *request) error {
		return p.accountChanged(r, revokeToken(r, p.accounts, r.User(), views.AccountPath), "The token no longer works.")
	}))
	page.POST("/forges/:id/untie", removal(backTo(views.AccountPath), p.unlinkOwn))
	page.POST("/sign-out", p.signOutEverywhere)
	page.POST("/delete", func(r *request) error {
		return p.finishSignedOut(r, p.accounts.DeleteOwnAccount(r.Ctx, r.User(), r.FormValue("confirm"), r.passwordCheck()), "Your account is deleted.")
	})
}

func (r *request) passwordCheck() account.PasswordCheck {
	return account.PasswordCheck{Password: r.FormValue("current_password"), ClientIP: r.clientIP()}
}

func (p accountPages) showAccount(r *request, newToken string, refusal error) error {
	details, err := p.accounts.AccountDetails(r.Ctx, r.User())
	if err != nil {
		return err
	}
	form, status := r.refusal(refusal)
	page := views.AccountPage{AccountDetails: details, RefusedForm: form, CanMail: p.notifier.CanSend(model.Email), NewToken: newToken}
	if page.Forges, err = p.forges.ForgeAccounts(r.Ctx, r.User()); err != nil {
		return err
	}
	return r.render(status, views.Account(r.chrome("Account", views.InSettings), page))
}

func (p accountPages) accountChanged(r *request, err error, message string) error {
	return r.finishForm(err, func(err error) error { return p.showAccount(r, "", err) }, views.AccountPath, message)
}

// finishSignedOut finishes a form that ends the browser's session: signing out everywhere, or deleting the account.
func (p accountPages) finishSignedOut(r *request, err error, message string) error {
	if err == nil {
		r.setCookie(router.SessionCookie, "", 0)
	}
	return r.finishForm(err, func(err error) error { return p.showAccount(r, "", err) }, "/login", message)
}

// withCancelledEmail adds to the message of an action that revokes a user's links, if that cancels
// a change of address. Call it before the action.
func withCancelledEmail(r *request, accounts *account.Accounts, user model.User, message string) (string, error) {
	pending, err := accounts.PendingEmail(r.Ctx, user)
	if pending != "" {
		message += " For safety, the change of your address to " + pending + " is cancelled. Ask for it again if you still want it."
	}
	return message, err
}

func (p accountPages) signOutEverywhere(r *request) error {
	message, err := withCancelledEmail(r, p.accounts, r.User(), "You are signed out everywhere.")
	if err != nil {
		return err
	}
	return p.finishSignedOut(r, p.accounts.SignOutEverywhere(r.Ctx, r.User()), message)
}

func (p accountPages) changePassword(r *request) error {
	message, err := withCancelledEmail(r, p.accounts, r.User(), "Your password is changed, and other browsers are signed out.")
	if err != nil {
		return err
	}
	session, err := p.accounts.ChangePassword(r.Ctx, r.User(), r.passwordCheck(), r.FormValue("password"))
	if err == nil {
		r.setCookie(router.SessionCookie, session.Token, account.SessionLifetime)
	}
	return p.accountChanged(r, err, message)
}

// createToken answers with the page and not a redirect, because the secret is not stored and can only be shown now.
func (p accountPages) createToken(r *request) error {
	token, err := p.accounts.CreateToken(r.Ctx, r.User(), r.FormValue("name"))
	if err != nil && !isRefusal(err) {
		return err
	}
	return p.showAccount(r, token.Secret, err)
}

// revokeToken asks first. It serves the owner's page and the administrator's, which is at path.
func revokeToken(r *request, accounts *account.Accounts, owner model.User, path string) error {
	token, err := accounts.APIToken(r.Ctx, owner, r.ID("id"))
	if err != nil {
		return err
	}
	if err := r.confirm(views.RevokeTokenQuestion(token, path)); err != nil {
		return err
	}
	return accounts.RevokeToken(r.Ctx, owner, token.ID)
}

func (p accountPages) unlinkOwn(r *request) error {
	person := model.PersonID(r.ID("id"))
	link, err := p.forges.OwnIdentityLink(r.Ctx, r.User(), person)
	if err != nil {
		return err
	}
	ending, err := p.links.withToken(r, link)
	if err != nil {
		return err
	}
	// There is nothing to ask about the only admission, since unlinking that is refused.
	if (link.IsOnlyWayIn || ending.HasOwnToken) && !link.IsOnlyAdmission {
		if err := r.confirm(views.UnlinkOwnQuestion(ending)); err != nil {
			return err
		}
	}
	return p.accountChanged(r, p.forges.UntieOwn(r.Ctx, r.User(), person), "Unlinked.")
}
