package web

import (
	"net/http"

	"belfry/app/hub"
	"belfry/app/model"
	"belfry/app/rules"
)

func (s *Server) inboxRoutes(r routes) {
	r.api.GET("/user/notifications", s.apiInbox)
}

type inboxLineJSON struct {
	ThreadID model.ThreadID  `json:"thread_id"`
	Event    model.EventKind `json:"event"`
	Message  string          `json:"message"`
	Reason   string          `json:"reason"`
	URL      string          `json:"url"`
	Count    int64           `json:"count"`
	Unread   bool            `json:"unread"`
}

func inboxLineOf(l hub.InboxLine) inboxLineJSON {
	return inboxLineJSON{
		ThreadID: l.Event.Thread.ID, Event: l.Event.Kind, Message: rules.Sentence(l.Notification), Reason: l.Reason.String(),
		URL: l.Event.Thread.Link(), Count: l.Count, Unread: l.IsUnread,
	}
}

func (s *Server) apiInbox(r *request) error {
	paging, err := r.paging()
	if err != nil {
		return err
	}
	page, err := s.hub.Inbox(r.ctx, r.user(), paging)
	if err != nil {
		return err
	}
	badge, err := s.hub.Badge(r.ctx, r.user())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, struct {
		listJSON[inboxLineJSON]
		Unread int `json:"unread"`
	}{listOf(page, inboxLineOf), badge})
}
