package web

import (
	"net/http"
	"net/url"
	"time"
)

// takeCookie reads a text that is to be shown once, and deletes its cookie.
func (r *request) takeCookie(name string) string {
	text, _ := url.QueryUnescape(r.CookieValue(name))
	if text != "" {
		r.setCookie(name, "", 0)
	}
	return text
}

// leaveCookie keeps a text across a redirect, for takeCookie.
func (r *request) leaveCookie(name, text string) {
	r.setCookie(name, url.QueryEscape(text), time.Minute)
}

// setCookie sets a cookie that scripts cannot read. With no value it deletes it.
func (r *request) setCookie(name, value string, lifetime time.Duration) {
	maxAge := int(lifetime.Seconds())
	if value == "" {
		maxAge = -1
	}
	r.SetCookie(&http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: maxAge,
		HttpOnly: true, Secure: r.site.cfg.Secure(), SameSite: http.SameSiteLaxMode,
	})
}
