package router

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"belfry/app/hub/access"
	"belfry/app/model"
)

// SessionCookie is the cookie in which a signed-in browser keeps its session.
const SessionCookie = "belfry_session"

// Session is the browser's session, with no token if it sent none.
func (r *Request) Session() access.Session {
	return access.Session{Token: r.CookieValue(SessionCookie)}
}

// NeedAdmin refuses anyone who is not one of Belfry's administrators.
func (r *Request) NeedAdmin() error {
	if !r.Actor.IsAdmin {
		return model.Refuse(model.KindNotFound, "not found: this is for administrators")
	}
	return nil
}

// Auth finds out who makes a request.
type Auth struct {
	access  *access.Access
	origins *http.CrossOriginProtection
}

// NewAuth makes an Auth for a Belfry at the given address.
func NewAuth(access *access.Access, baseURL string) (Auth, error) {
	auth := Auth{access: access, origins: http.NewCrossOriginProtection()}
	// A proxy may pass on another Host than the one that browsers see.
	return auth, auth.origins.AddTrustedOrigin(baseURL)
}

// CheckOrigin refuses a cross-site request (CSRF).
func (a Auth) CheckOrigin(r *Request) error {
	if a.origins.Check(r.Request()) != nil {
		return echo.NewHTTPError(http.StatusForbidden, "This request came from another site, so nothing was changed.")
	}
	return nil
}

// ReadSession sets the request's actor, if the browser is signed in.
func (a Auth) ReadSession(r *Request) (err error) {
	if session := r.Session(); session.Token != "" {
		r.Actor.User, err = a.access.UserOfSession(r.Ctx, session)
	}
	return err
}

// ReadCredentials authenticates a caller of the API: by token, or by session for Belfry's own scripts.
// An administrator can then act as someone else with the header Sudo.
func (a Auth) ReadCredentials(r *Request) (err error) {
	if err := a.authenticate(r); err != nil {
		return err
	}
	if login := r.Request().Header.Get("Sudo"); login != "" {
		r.Actor.User, err = a.access.Sudo(r.Ctx, r.Actor.User, login)
		r.Ctx = access.UnderSudo(r.Ctx)
	}
	return err
}

func (a Auth) authenticate(r *Request) (err error) {
	if scheme, token, _ := strings.Cut(r.Request().Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		r.Actor.User, err = a.access.UserOfToken(r.Ctx, strings.TrimSpace(token))
		return err
	}
	if err := a.ReadSession(r); err != nil {
		return err
	}
	if r.Actor.ID == 0 {
		return model.Refuse(model.KindUnauthorized, "Authorization: send an API token, as in \"Authorization: Bearer TOKEN\"")
	}
	return a.CheckOrigin(r)
}
