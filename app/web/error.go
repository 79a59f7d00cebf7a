package web

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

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
	if status >= http.StatusInternalServerError && r.Ctx.Err() == nil {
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
	if r.Actor.ID == 0 {
		_ = s.auth.ReadSession(r.shared)
	}
	_ = r.render(status, views.Error(r.chrome(http.StatusText(status), ""), status, message))
}
