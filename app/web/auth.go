package web

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"belfry/app/hub/access"
	"belfry/app/hub/account"
	"belfry/app/model"
)

const (
	sessionCookie     = "belfry_session"
	maxIdempotencyKey = 255
)

// checkOrigin refuses what another site makes a signed-in browser send.
func (s *Server) checkOrigin(r *request) error {
	if s.origins.Check(r.Request()) != nil {
		return echo.NewHTTPError(http.StatusForbidden, "This request came from another site, so nothing was changed.")
	}
	return nil
}

// readForm parses the form now, because FormValue would hide a body that is too large or broken.
func readForm(r *request) error {
	err := r.Request().ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err == nil || tooLarge {
		return err
	}
	return model.Refuse(model.KindUnreadable, "The form or the address cannot be read: %v", err)
}

func (r *request) session() access.Session { return access.Session{Token: r.cookie(sessionCookie)} }

func (s *Server) readSession(r *request) (err error) {
	if session := r.session(); session.Token != "" {
		r.actor.User, err = s.hub.UserOfSession(r.ctx, session)
	}
	return err
}

func needSignIn(r *request) error {
	if r.actor.ID != 0 {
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

func needAdmin(r *request) error {
	if !r.actor.IsAdmin {
		return model.Refuse(model.KindNotFound, "not found: this is for administrators")
	}
	return nil
}

// readCredentials admits a caller of the API: by token, or by session for Belfry's own scripts.
func (s *Server) readCredentials(r *request) (err error) {
	header := r.Request().Header
	if scheme, token, _ := strings.Cut(header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		r.actor.User, err = s.hub.UserOfToken(r.ctx, strings.TrimSpace(token))
	} else if err = s.readSession(r); r.actor.ID != 0 {
		err = s.checkOrigin(r)
	} else if err == nil {
		err = model.Refuse(model.KindUnauthorized, "Authorization: send an API token, as in \"Authorization: Bearer TOKEN\"")
	}
	if login := header.Get("Sudo"); err == nil && login != "" {
		r.actor.User, err = s.hub.Sudo(r.ctx, r.actor.User, login)
	}
	if r.actor.IdempotencyKey = header.Get("Idempotency-Key"); err == nil && len(r.actor.IdempotencyKey) > maxIdempotencyKey {
		err = model.Invalid("Idempotency-Key", "is longer than the limit of %d characters", maxIdempotencyKey)
	}
	return err
}

// enter gives the browser its session and sends it on to next, or to the inbox.
func (r *request) enter(session access.Session, next string) error {
	r.setCookie(sessionCookie, session.Token, account.SessionLifetime)
	return r.redirect(localPath(next, "/notifications"))
}
