package router

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"belfry/app/model"
)

var statuses = map[model.ErrorKind]int{
	model.KindUnreadable:   http.StatusBadRequest,
	model.KindUnauthorized: http.StatusUnauthorized,
	model.KindNotFound:     http.StatusNotFound,
	model.KindConflict:     http.StatusConflict,
	model.KindTooLarge:     http.StatusRequestEntityTooLarge,
	model.KindInvalid:      http.StatusUnprocessableEntity,
	model.KindTooMany:      http.StatusTooManyRequests,
	model.KindForgeFailed:  http.StatusBadGateway,
}

// Explain is the status and the message for an error. Internal detail stays out of it.
func Explain(err error) (status int, message string) {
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
