package web

import (
	"net/http"
	"net/url"
	"strings"
)

func (r *request) redirect(path string) error { return r.Redirect(http.StatusSeeOther, path) }

// back returns to the page that the form names in its field "back", or else to fallback.
func (r *request) back(fallback string) error {
	return r.redirect(localPath(r.FormValue("back"), fallback))
}

// referrer is the page from which a form was sent, or fallback if the browser does not say.
func (r *request) referrer(fallback string) string {
	from, err := url.Parse(r.Request().Referer())
	if err != nil || from.Host == "" {
		return fallback
	}
	return localPath(from.RequestURI(), fallback)
}

// localPath is path if it stays on this site, and otherwise fallback.
func localPath(path, fallback string) string {
	if _, err := url.Parse(path); err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) {
		return fallback
	}
	return path
}
