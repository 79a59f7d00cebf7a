package web

import (
	"context"
	"math"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"belfry/app/hub/access"
	"belfry/app/model"
)

// request is one request, with who made it.
type request struct {
	echo.Context
	ctx    context.Context
	server *Server
	actor  model.Actor // the zero actor for a stranger
}

const requestKey = "belfry"

// newRequest gives the same request each time, so that an error page knows who is signed in.
func (s *Server) newRequest(c echo.Context) *request {
	r, ok := c.Get(requestKey).(*request)
	if !ok {
		r = &request{Context: c, ctx: c.Request().Context(), server: s}
		c.Set(requestKey, r)
	}
	return r
}

func (r *request) user() model.User { return r.actor.User }

// param is a segment of the path. Echo leaves it escaped if any of the path is escaped unusually, as %40 is.
func (r *request) param(name string) string {
	text := r.Param(name)
	if plain, err := url.PathUnescape(text); err == nil && r.Request().URL.RawPath != "" {
		return plain
	}
	return text
}

// id is a number in the path. Anything else gives 0, which finds nothing.
func (r *request) id(name string) int64 {
	id, err := strconv.ParseInt(r.param(name), 10, 64)
	if err != nil {
		return 0
	}
	return id
}

// slug is the repository that :owner and :repo name.
func (r *request) slug() string { return r.param("owner") + "/" + r.param("repo") }

// threadRef is the thread that :owner, :repo and :n name.
func (r *request) threadRef(kind model.ThreadKind) access.ThreadRef {
	return access.ThreadRef{Repo: r.slug(), Kind: kind, Number: r.id("n")}
}

// paging reads ?cursor= and ?limit=.
func (r *request) paging() (model.Paging, error) {
	paging := model.Paging{Before: math.MaxInt64, Limit: model.DefaultPageSize}
	if text := strings.TrimSpace(r.QueryParam("cursor")); text != "" {
		before, err := strconv.ParseInt(text, 10, 64)
		if err != nil || before < 1 {
			return paging, model.Invalid("cursor", "must be the value of next from the page before")
		}
		paging.Before = before
	}
	if text := strings.TrimSpace(r.QueryParam("limit")); text != "" {
		limit, err := strconv.ParseInt(text, 10, 64)
		if err != nil || limit < 1 {
			return paging, model.Invalid("limit", "must be a number from 1 to %d", model.MaxPageSize)
		}
		paging.Limit = min(limit, model.MaxPageSize)
	}
	return paging, nil
}

// clientIP trusts only the header that the operator named, and of that only
// the last entry, which is the proxy's own word.
func (r *request) clientIP() string {
	if values := r.Request().Header.Values(r.server.cfg.ClientIPHeader); len(values) > 0 {
		last := values[len(values)-1]
		return strings.TrimSpace(last[strings.LastIndexByte(last, ',')+1:])
	}
	host, _, _ := net.SplitHostPort(r.Request().RemoteAddr)
	return host
}
