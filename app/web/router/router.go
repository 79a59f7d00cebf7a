// Package router is what the pages and the API share: groups of routes, the request
// with its caller, signing in, and the status for each kind of error.
package router

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"belfry/app/model"
)

// Group adds routes that share a prefix, a limit on the body, and the checks that run first.
// R is the request as the handlers of the pages, or of the API, see it.
type Group[R any] struct {
	echo    *echo.Echo
	wrap    func(*Request) R
	prefix  string
	maxBody int64
	checks  []func(R) error
	around  func(func(R) error) func(R) error
}

// NewGroup makes a group with no prefix and no checks, and the usual limit on the body.
func NewGroup[R any](e *echo.Echo, wrap func(*Request) R) Group[R] {
	return Group[R]{echo: e, wrap: wrap, maxBody: model.MaxRequest}
}

// Under is the group with a longer prefix.
func (g Group[R]) Under(prefix string) Group[R] {
	g.prefix += prefix
	return g
}

// With is the group with more checks. A check ends the request by failing or by answering it.
func (g Group[R]) With(checks ...func(R) error) Group[R] {
	g.checks = slices.Concat(g.checks, checks)
	return g
}

// Around is the group with every handler wrapped. The checks still run first.
func (g Group[R]) Around(wrap func(func(R) error) func(R) error) Group[R] {
	g.around = wrap
	return g
}

// WithMaxBody is the group with another limit on the body, in bytes.
func (g Group[R]) WithMaxBody(limit int64) Group[R] {
	g.maxBody = limit
	return g
}

// GET adds a route, which also answers HEAD.
func (g Group[R]) GET(path string, handle func(R) error) {
	g.add(http.MethodGet, path, handle)
	g.add(http.MethodHead, path, handle)
}

// POST adds a route.
func (g Group[R]) POST(path string, handle func(R) error) { g.add(http.MethodPost, path, handle) }

// PUT adds a route.
func (g Group[R]) PUT(path string, handle func(R) error) { g.add(http.MethodPut, path, handle) }

// PATCH adds a route.
func (g Group[R]) PATCH(path string, handle func(R) error) { g.add(http.MethodPatch, path, handle) }

// DELETE adds a route.
func (g Group[R]) DELETE(path string, handle func(R) error) { g.add(http.MethodDelete, path, handle) }

func (g Group[R]) add(method, path string, handle func(R) error) {
	if g.around != nil {
		handle = g.around(handle)
	}
	g.echo.Add(method, g.prefix+path, func(c echo.Context) error {
		if c.Request().ContentLength > g.maxBody {
			return &http.MaxBytesError{Limit: g.maxBody}
		}
		c.Request().Body = http.MaxBytesReader(c.Response(), c.Request().Body, g.maxBody)
		r := g.wrap(RequestOf(c))
		for _, check := range g.checks {
			if err := check(r); err != nil {
				return err
			}
			if c.Response().Committed {
				return nil
			}
		}
		return handle(r)
	})
}
