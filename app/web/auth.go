package web

import (
	"errors"
	"net/http"
	"net/url"

	"belfry/app/hub/access"
	"belfry/app/hub/account"
	"belfry/app/model"
	"belfry/app/web/router"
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
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return err
	}
	return model.Refuse(model.KindUnreadable, "The form or the address cannot be read: %v", err)
}

func needSignIn(r *request) error {
	if r.Actor.ID != 0 {
		return nil
	}
	login := "/login"
	if r.Request().Header.Get("HX-Request") != "" {
		// htmx would follow a redirect and put the sign-in page inside this one.
		if page, err := url.Parse(r.Request().Referer()); err == nil && page.Path != "" {
			login += "?next=" + url.QueryEscape(page.RequestURI())
		}
		r.Response().Header().Set("HX-Redirect", login)
		return r.NoContent(http.StatusUnauthorized)
	}
	if r.Request().Method == http.MethodGet {
		login += "?next=" + url.QueryEscape(r.Request().URL.RequestURI())
	}
	return r.redirect(login)
}

// completeSignIn sets the session cookie and redirects to next, or to the inbox.
func (r *request) completeSignIn(session access.Session, next string) error {
	r.setCookie(router.SessionCookie, session.Token, account.SessionLifetime)
	return r.redirect(localPath(next, "/notifications"))
}
