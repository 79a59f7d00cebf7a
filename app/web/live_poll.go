package web

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"belfry/app/hub/access"
	"belfry/app/hub/inbox"
	"belfry/app/hub/live"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/app/web/router"
	"belfry/views"
)

// livePages answer the polls and the sockets of open pages.
type livePages struct {
	access  *access.Access
	live    *live.Live
	inboxes *inbox.Inboxes
	baseURL string
	sockets *sockets
}

func (p livePages) addRoutes(r routes) {
	r.pages.GET("/live", p.pollInbox)
	r.pages.GET("/live/socket", func(r *request) error { return p.openSocket(r, 0) })
	for _, kind := range model.ThreadKindList {
		thread := r.thread(kind)
		thread.GET("/live", func(r *request) error { return p.pollThread(r, kind) })
		thread.GET("/live/socket", func(r *request) error {
			thread, err := p.access.Thread(r.Ctx, r.User(), r.ThreadRef(kind))
			if err != nil {
				return err
			}
			return p.openSocket(r, thread.ID)
		})
	}
}

// pollInbox keeps the badge current, and tells the inbox and its reading pane what is new.
func (p livePages) pollInbox(r *request) error {
	unread, err := p.inboxes.Badge(r.Ctx, r.User())
	if err != nil {
		return err
	}
	list, err := p.listNews(r)
	if err != nil {
		return err
	}
	pane, err := p.paneNews(r)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, templ.Join(list, pane, views.LiveBadge(unread)))
}

func (p livePages) listNews(r *request) (templ.Component, error) {
	if !r.QueryParams().Has("after") {
		return templ.NopComponent, nil
	}
	filter, err := router.ParseInboxSearch(r.QueryParams())
	if err != nil {
		return nil, err
	}
	after, err := strconv.ParseInt(r.QueryParam("after"), 10, 64)
	if err != nil {
		return nil, model.Invalid("after", "must be the newest position that the page shows")
	}
	arrivals, err := p.inboxes.Arrivals(r.Ctx, r.User(), filter, after)
	return views.LiveInbox(filter, arrivals), err
}

func (p livePages) paneNews(r *request) (templ.Component, error) {
	if !r.QueryParams().Has("thread") {
		return templ.NopComponent, nil
	}
	event, err := strconv.ParseInt(r.QueryParam("event"), 10, 64)
	if err != nil {
		return nil, model.Invalid("event", "must be the last event that the pane shows")
	}
	shown := model.PaneVersion{Thread: model.ThreadID(numberOrZero(r.QueryParam("thread"))), LastEvent: model.EventID(event), Heads: r.QueryParams()["head"]}
	news, err := p.inboxes.PaneNews(r.Ctx, r.User(), shown)
	return views.LivePane(shown.Thread, news), err
}

func (p livePages) pollThread(r *request, kind model.ThreadKind) error {
	thread, err := p.access.Thread(r.Ctx, r.User(), r.ThreadRef(kind))
	if err != nil {
		return err
	}
	pulse, err := p.live.Pulse(r.Ctx, r.User(), thread.ID)
	if err != nil {
		return err
	}
	shown, err := r.shownVersion(pulse.Version)
	if err != nil {
		return err
	}
	unread, err := p.inboxes.Badge(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.LiveThread(thread, rules.ThreadNews(shown, pulse.Version), pulse, unread))
}

// shownVersion reads from the query the version that the open page shows. Whatever the
// query leaves out keeps its current value, so that it is not reported as news.
func (r *request) shownVersion(v model.ThreadVersion) (model.ThreadVersion, error) {
	query := r.QueryParams()
	for name, count := range map[string]*int64{
		"comments": &v.Comments, "reviews": &v.Reviews, "checks": &v.Checks, "failures": &v.Failures, "event": &v.LatestEvent,
	} {
		if !query.Has(name) {
			continue
		}
		n, err := strconv.ParseInt(query.Get(name), 10, 64)
		if err != nil || n < 0 {
			return v, model.Invalid(name, "must be the number that the page shows")
		}
		*count = n
	}
	if query.Has("head") {
		v.HeadSHA = query.Get("head")
	}
	if query.Has("state") {
		v.State = model.State(query.Get("state"))
	}
	if query.Has("draft") {
		v.IsDraft = query.Get("draft") == "true"
	}
	for part, current := range v.Digests {
		v.Digests[part] = cmp.Or(model.Digest(query.Get(model.ThreadPart(part).String())), current)
	}
	return v, nil
}
