package web

import (
	"net/http"
	"strconv"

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

func (s livePages) addRoutes(r routes) {
	r.pages.GET("/live", s.pollInbox)
	r.pages.GET("/live/socket", func(r *request) error { return s.nudge(r, 0) })
	for kind, segment := range threadSegments {
		thread := r.repo.Under(segment)
		thread.GET("/live", func(r *request) error { return s.pollThread(r, kind) })
		thread.GET("/live/socket", func(r *request) error {
			thread, err := s.access.Thread(r.Ctx, r.User(), r.ThreadRef(kind))
			if err != nil {
				return err
			}
			return s.nudge(r, thread.ID)
		})
	}
}

// pollInbox keeps the badge current, and tells the inbox itself how many lines are new.
func (s livePages) pollInbox(r *request) error {
	unread, err := s.inboxes.Badge(r.Ctx, r.User())
	if err != nil {
		return err
	}
	if !r.QueryParams().Has("after") {
		return r.render(http.StatusOK, views.LiveBadge(unread))
	}
	filter, err := router.ParseInboxFilter(r.QueryParams())
	if err != nil {
		return err
	}
	arrivals := filter
	if arrivals.After, err = strconv.ParseInt(r.QueryParam("after"), 10, 64); err != nil {
		return model.Invalid("after", "must be the newest position that the page shows")
	}
	// What is muted is listed, but does not call for attention unless it was asked for.
	arrivals.Unread, arrivals.Unmuted = true, !filter.Muted
	arrived, err := s.inboxes.CountInbox(r.Ctx, r.User(), arrivals)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.LiveInbox(filter, arrived, unread))
}

func (s livePages) pollThread(r *request, kind model.ThreadKind) error {
	thread, err := s.access.Thread(r.Ctx, r.User(), r.ThreadRef(kind))
	if err != nil {
		return err
	}
	pulse, err := s.live.Pulse(r.Ctx, r.User(), thread.ID)
	if err != nil {
		return err
	}
	drawn, err := r.drawnCounts(pulse.Counts)
	if err != nil {
		return err
	}
	unread, err := s.inboxes.Badge(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.LiveThread(thread, rules.ThreadNews(drawn, pulse.Counts), pulse.Presence, unread))
}

// drawnCounts reads what the page shows. What it does not say is taken to be current.
func (r *request) drawnCounts(counts model.ThreadCounts) (model.ThreadCounts, error) {
	query := r.QueryParams()
	for name, count := range map[string]*int64{"comments": &counts.Comments, "reviews": &counts.Reviews, "checks": &counts.Checks} {
		if !query.Has(name) {
			continue
		}
		n, err := strconv.ParseInt(query.Get(name), 10, 64)
		if err != nil || n < 0 {
			return counts, model.Invalid(name, "must be the number that the page shows")
		}
		*count = n
	}
	if query.Has("head") {
		counts.HeadSHA = query.Get("head")
	}
	if query.Has("state") {
		counts.State = model.State(query.Get("state"))
	}
	return counts, nil
}
