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
	echo          *echo.Echo
	wrap          func(*Request) R
	prefix        string
	bodies        *Bodies
	isForWebhooks bool
	checks        []func(R) error
	around        func(func(R) error) func(R) error
}

// NewGroup makes a group with no prefix and no checks, and the usual limit on the body.
func NewGroup[R any](e *echo.Echo, bodies *Bodies, wrap func(*Request) R) Group[R] {
	return Group[R]{echo: e, wrap: wrap, bodies: bodies}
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

// ForWebhooks is the group for the forges' webhooks, whose bodies may be larger and have their own share of memory.
func (g Group[R]) ForWebhooks() Group[R] {
	g.isForWebhooks = true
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
	var maxBody int64 = model.MaxRequest
	if g.isForWebhooks {
		maxBody = model.MaxForgePayload
	}
	g.echo.Add(method, g.prefix+path, func(c echo.Context) error {
		if c.Request().ContentLength > maxBody {
			return &http.MaxBytesError{Limit: maxBody}
		}
		content := &body{bodies: g.bodies, isWebhook: g.isForWebhooks, sender: sender{
			http.MaxBytesReader(c.Response(), c.Request().Body, maxBody), http.NewResponseController(c.Response().Writer),
		}}
		c.Request().Body, RequestOf(c).content = content, content
		// The share is given back before the answer is written, which a caller can draw out by not reading it.
		c.Response().Before(content.release)
		defer content.end()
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
