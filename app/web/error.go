package web

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"belfry/app/model"
	"belfry/views"
)

var statuses = map[model.ErrorKind]int{
	model.KindUnreadable:   http.StatusBadRequest,
	model.KindUnauthorized: http.StatusUnauthorized,
	model.KindNotFound:     http.StatusNotFound,
	model.KindTooLarge:     http.StatusRequestEntityTooLarge,
	model.KindInvalid:      http.StatusUnprocessableEntity,
	model.KindTooMany:      http.StatusTooManyRequests,
}

// explain is the status and the message for an error. Internal detail stays out of it.
func explain(err error) (status int, message string) {
	if refusal, ok := errors.AsType[*model.Error](err); ok && refusal.Kind != model.KindInternal {
		return statuses[refusal.Kind], refusal.Error()
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is larger than the limit of %d MB", tooLarge.Limit>>20)
	}
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok {
		return routing.Code, fmt.Sprint(routing.Message)
	}
	return http.StatusInternalServerError, "Something went wrong in Belfry, and nothing was changed. Try again; the server's log has the cause."
}

type errorJSON struct {
	Message string `json:"message"`
}

func (s *Server) answerError(err error, c echo.Context) {
	r := s.newRequest(c)
	status, message := explain(err)
	if status >= http.StatusInternalServerError && r.ctx.Err() == nil {
		s.log.Error("request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	}
	if c.Response().Committed {
		return
	}
	if status == http.StatusTooManyRequests {
		c.Response().Header().Set("Retry-After", "60")
	}
	// Whatever fails from here on is the connection, and nobody is left to tell.
	if path := c.Request().URL.Path; strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/hooks/") {
		_ = c.JSON(status, errorJSON{message})
		return
	}
	if r.actor.ID == 0 {
		_ = s.readSession(r)
	}
	_ = r.render(status, views.Error(r.chrome(http.StatusText(status), ""), status, message))
}
