package web

import (
	"net/http"
	"net/url"
	"slices"

	"belfry/app/hub/access"
	"belfry/app/hub/account"
	"belfry/app/web/router"
	"belfry/views"
)

// readBrowser refuses a cross-site request, and finds out who is signed in.
func (s *site) readBrowser(r *request) error {
	if err := s.auth.CheckOrigin(r.shared); err != nil {
		return err
	}
	return s.auth.ReadSession(r.shared)
}

// readForm parses the form now, because FormValue would hide a body that is too large or broken.
func readForm(r *request) error {
	err := r.Request().ParseForm()
	if err == nil {
		return nil
	}
	return router.Unreadable(err, "The form or the address cannot be read")
}

func needSignIn(r *request) error {
	if r.Actor.ID != 0 {
		return nil
	}
	isPost, from := r.Request().Method == http.MethodPost, r.referrer("")
	if !isPost && !r.isFromHtmx() {
		from = r.Request().URL.RequestURI()
	}
	if isPost && !r.isFromHtmx() && from != "" && readForm(r) == nil && isWorthKeeping(r.Request().PostForm) {
		return r.render(http.StatusUnauthorized, views.SignedOut(r.chrome("Signed out", views.NoSection), r.Request().URL.RequestURI(), r.Request().PostForm))
	}
	if isPost && from != "" {
		r.flash("You were signed out, so that was not saved. Sign in and try again.")
	}
	login := "/login"
	if from != "" {
		login += "?next=" + url.QueryEscape(from)
	}
	if r.isFromHtmx() {
		// htmx would follow a redirect and put the sign-in page inside this one.
		r.Response().Header().Set("HX-Redirect", login)
		return r.NoContent(http.StatusUnauthorized)
	}
	return r.redirect(login)
}

// isWorthKeeping tells whether a form that could not be accepted should be drawn into a page. One with a password or a forge's secret never is.
func isWorthKeeping(form url.Values) bool {
	return len(form) > 0 && !slices.ContainsFunc([]string{"password", "current_password", "token", "moved_token", "client_secret"}, form.Has)
}

// completeSignIn sets the session cookie and redirects to next, or to the inbox.
func (r *request) completeSignIn(session access.Session, next string) error {
	r.setCookie(router.SessionCookie, session.Token, account.SessionLifetime)
	return r.redirect(localPath(next, "/notifications"))
}
