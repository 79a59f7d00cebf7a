package web

import (
	"net/http"
	"strconv"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/views"
)

func (s *Server) liveRoutes(r routes) {
	r.pages.GET("/live", s.pollInbox)
	r.pages.GET("/live/socket", func(r *request) error { return s.nudge(r, 0) })
	for kind, segment := range threadSegments {
		thread := r.repoPages().under(segment)
		thread.GET("/live", func(r *request) error { return s.pollThread(r, kind) })
		thread.GET("/live/socket", func(r *request) error {
			thread, err := s.hub.Thread(r.ctx, r.user(), r.threadRef(kind))
			if err != nil {
				return err
			}
			return s.nudge(r, thread.ID)
		})
	}
}

// pollInbox keeps the badge current, and tells the inbox itself how many lines are new.
func (s *Server) pollInbox(r *request) error {
	unread, err := s.hub.Badge(r.ctx, r.user())
	if err != nil {
		return err
	}
	if !r.QueryParams().Has("after") {
		return r.render(http.StatusOK, views.LiveBadge(unread))
	}
	filter, err := parseInboxFilter(r.QueryParams())
	if err != nil {
		return err
	}
	arrivals := filter
	if arrivals.After, err = strconv.ParseInt(r.QueryParam("after"), 10, 64); err != nil {
		return model.Invalid("after", "must be the newest position that the page shows")
	}
	// What is muted is listed, but does not call for attention unless it was asked for.
	arrivals.Unread, arrivals.Unmuted = true, !filter.Muted
	arrived, err := s.hub.CountInbox(r.ctx, r.user(), arrivals)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.LiveInbox(filter, arrived, unread))
}

func (s *Server) pollThread(r *request, kind model.ThreadKind) error {
	thread, err := s.hub.Thread(r.ctx, r.user(), r.threadRef(kind))
	if err != nil {
		return err
	}
	pulse, err := s.hub.Pulse(r.ctx, r.user(), thread.ID)
	if err != nil {
		return err
	}
	drawn, err := r.drawnCounts(pulse.Counts)
	if err != nil {
		return err
	}
	unread, err := s.hub.Badge(r.ctx, r.user())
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
