package web

import (
	"log/slog"
	"net"
	"strings"

	"belfry/app/config"
	"belfry/app/hub/inbox"
	"belfry/app/model"
	"belfry/app/web/router"
)

// site is what every page needs, whatever its area.
type site struct {
	cfg     config.Config
	log     *slog.Logger
	now     func() model.Time
	auth    router.Auth
	bodies  *router.Bodies
	inboxes *inbox.Inboxes // for the badge
}

// request is a request for a page.
type request struct {
	*shared
	site *site
}

// shared renames router.Request for embedding. A field called Request would hide Echo's method Request.
type shared = router.Request

func (s *site) newRequest(r *router.Request) *request { return &request{r, s} }

func (r *request) isFromHtmx() bool { return r.Request().Header.Get("HX-Request") != "" }

// isRefresh tells whether a page is updating a part of itself, which shows no flash message.
func (r *request) isRefresh() bool {
	return r.isFromHtmx() && r.Request().Header.Get("HX-Boosted") == ""
}

// clientIP trusts only the header that the operator named, and only its last entry.
// The proxy adds that one; the client could have forged the others.
func (r *request) clientIP() string {
	if values := r.Request().Header.Values(r.site.cfg.ClientIPHeader); len(values) > 0 {
		last := values[len(values)-1]
		return strings.TrimSpace(last[strings.LastIndexByte(last, ',')+1:])
	}
	host, _, _ := net.SplitHostPort(r.Request().RemoteAddr)
	return host
}
