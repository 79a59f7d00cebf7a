package router

import (
	"github.com/labstack/echo/v4"

	"belfry/app/hub/connection"
	"belfry/app/model"
)

// OnConnection gives a handler the connection that :name names.
func OnConnection[R echo.Context](forges *connection.Forges, handle func(R, model.Connection) error) func(R) error {
	return func(r R) error {
		named, err := forges.Connection(r.Request().Context(), r.Param("name"))
		if err != nil {
			return err
		}
		return handle(r, named)
	}
}
