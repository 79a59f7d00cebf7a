package router

import (
	"context"
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"belfry/app/hub/access"
	"belfry/app/model"
)

// Request is one request, with who made it.
type Request struct {
	echo.Context
	Ctx   context.Context
	Actor model.Actor // the zero actor for a stranger

	content *body
}

const requestKey = "belfry"

// RequestOf returns the same Request each time for one context, so that the log and an error page know who is signed in.
func RequestOf(c echo.Context) *Request {
	r, ok := c.Get(requestKey).(*Request)
	if !ok {
		r = &Request{Context: c, Ctx: c.Request().Context()}
		c.Set(requestKey, r)
	}
	return r
}

// User is who made the request: the zero user for a stranger.
func (r *Request) User() model.User { return r.Actor.User }

// Param is a segment of the path, unescaped. Echo leaves it escaped whenever the path has
// an escape that was not required, such as %40 for @.
func (r *Request) Param(name string) string {
	text := r.Context.Param(name)
	if plain, err := url.PathUnescape(text); err == nil && r.Request().URL.RawPath != "" {
		return plain
	}
	return text
}

// ID is a number in the path. Anything else gives 0, which finds nothing.
func (r *Request) ID(name string) int64 {
	id, err := strconv.ParseInt(r.Param(name), 10, 64)
	if err != nil {
		return 0
	}
	return id
}

// Slug is the repository that :owner and :repo name.
func (r *Request) Slug() string { return r.Param("owner") + "/" + r.Param("repo") }

// ThreadRef is the thread that :owner, :repo and :n name.
func (r *Request) ThreadRef(kind model.ThreadKind) access.ThreadRef {
	return access.ThreadRef{Repo: r.Slug(), Kind: kind, Number: r.ID("n")}
}

// Paging reads ?cursor= and ?limit=.
func (r *Request) Paging() (model.Paging, error) {
	paging := model.Paging{Before: math.MaxInt64, Limit: model.DefaultPageSize}
	if text := strings.TrimSpace(r.QueryParam("cursor")); text != "" {
		before, err := strconv.ParseInt(text, 10, 64)
		if err != nil || before < 1 {
			return paging, model.Invalid("cursor", "must be the value of next from the page before")
		}
		paging.Before = before
	}
	var err error
	paging.Limit, err = r.limit()
	return paging, err
}

func (r *Request) limit() (int64, error) {
	text := strings.TrimSpace(r.QueryParam("limit"))
	if text == "" {
		return model.DefaultPageSize, nil
	}
	limit, err := strconv.ParseInt(text, 10, 64)
	if err != nil || limit < 1 {
		return model.DefaultPageSize, model.Invalid("limit", "must be a number from 1 to %d", model.MaxPageSize)
	}
	return min(limit, model.MaxPageSize), nil
}

// CookieValue is empty if the browser sent none of that name.
func (r *Request) CookieValue(name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}
