package web

import (
	"errors"
	"net/http"
	"path"
	"slices"

	"github.com/labstack/echo/v4"

	"belfry/app/model"
	"belfry/app/web/api"
	"belfry/app/web/router"
	"belfry/views"
)

// answerError answers in JSON for the API and the forges' webhooks, and otherwise with a page.
func (s *site) answerError(err error, c echo.Context) {
	r := s.newRequest(router.RequestOf(c))
	if question, ok := errors.AsType[*unconfirmed](err); ok {
		_ = r.ask(question) // it fails only if the client has gone
		return
	}
	status, message := router.Explain(err)
	if status == http.StatusBadGateway { // The forge's words are for the caller alone: they may quote a private text.
		s.log.Warn("a forge failed a request", "method", c.Request().Method, "route", c.Path())
	} else if status >= http.StatusInternalServerError && r.Ctx.Err() == nil {
		s.log.Error("request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	}
	if c.Response().Committed {
		return
	}
	if status == http.StatusTooManyRequests {
		c.Response().Header().Set("Retry-After", "60")
	}
	// Errors below are ignored: writing fails only if the client has gone, and then there is nobody to answer.
	if api.Serves(c.Request().URL.Path) {
		_ = api.AnswerError(c, status, message)
		return
	}
	if page, ok := pageOfForm(c); ok {
		_ = r.redirect(page)
		return
	}
	if r.Actor.ID == 0 {
		_ = s.auth.ReadSession(r.shared)
	}
	_ = r.render(status, views.Error(r.chrome(http.StatusText(status), views.NoSection), status, r.withoutFieldName(err, message)))
}

// withoutFieldName words a refusal for a page. People never see the names of a form's fields, but they do see those in an address.
func (r *request) withoutFieldName(err error, message string) string {
	refusal, ok := errors.AsType[*model.Error](err)
	switch {
	case !ok || refusal.Field == "":
		return message
	case r.QueryParams().Has(refusal.Field):
		return "in the address, “" + refusal.Field + "” " + refusal.Message
	default:
		return refusal.Message
	}
}

// pageOfForm finds the page for a GET of an address that only takes a form. A browser is left at such an
// address when the form is refused. The form's page is the nearest one above it.
func pageOfForm(c echo.Context) (string, bool) {
	if c.Request().Method != http.MethodGet {
		return "", false
	}
	has := func(method, route string) bool {
		return slices.ContainsFunc(c.Echo().Routes(), func(r *echo.Route) bool { return r.Method == method && r.Path == route })
	}
	page, posted := c.Request().URL.EscapedPath(), c.Echo().NewContext(nil, nil)
	c.Echo().Router().Find(http.MethodPost, page, posted)
	route := posted.Path()
	if !has(http.MethodPost, route) || has(http.MethodGet, route) {
		return "", false
	}
	for route != "/" && !has(http.MethodGet, route) {
		route, page = path.Dir(route), path.Dir(page)
	}
	return localPath(page, "/"), true
}
