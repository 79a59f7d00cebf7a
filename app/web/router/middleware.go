package router

import (
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
)

// NewEcho makes a server with the middleware that every route has.
func NewEcho(log *slog.Logger) *echo.Echo {
	e := echo.New()
	e.Pre(dropTrailingSlash)
	e.Use(logRequests(log), secureHeaders)
	return e
}

// There is no form-action: browsers apply it to redirects, and some forms end on a forge.
const contentSecurityPolicy = "default-src 'self'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"

func secureHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		return next(c)
	}
}

func dropTrailingSlash(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if u := c.Request().URL; u.Path != "/" {
			u.Path, u.RawPath = strings.TrimSuffix(u.Path, "/"), strings.TrimSuffix(u.RawPath, "/")
		}
		return next(c)
	}
}

// logRequests logs each request, and turns a panic into an error. A successful read is logged
// only at debug level. It logs the route and not the path, which may hold a secret.
func logRequests(log *slog.Logger) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			began := time.Now()
			if err := catchPanic(next, c); err != nil {
				c.Error(err)
			}
			method, status, level := c.Request().Method, c.Response().Status, slog.LevelInfo
			if (method == http.MethodGet || method == http.MethodHead) && status < http.StatusBadRequest {
				level = slog.LevelDebug
			}
			log.LogAttrs(c.Request().Context(), level, "request",
				slog.String("method", method), slog.String("route", c.Path()), slog.Int("status", status),
				slog.String("user", RequestOf(c).Actor.Login), slog.Duration("took", time.Since(began)))
			return nil
		}
	}
}

func catchPanic(next echo.HandlerFunc, c echo.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return next(c)
}
