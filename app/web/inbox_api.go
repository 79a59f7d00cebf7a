package web

import (
	"net/http"
	"net/url"
	"strconv"

	"belfry/app/hub/inbox"
	"belfry/app/model"
	"belfry/app/rules"
)

func (s *Server) inboxAPIRoutes(r routes) {
	api := r.api.under("/user/notifications")
	api.GET("", s.apiInbox)
	for _, action := range model.TriageActions {
		api.POST("/"+string(action), func(r *request) error { return s.apiTriage(r, action) })
	}
	api.POST("/undo", s.apiUndo)
	api.GET("/notices", s.apiNotices)
	api.DELETE("/notices/:id", func(r *request) error { return r.done(s.hub.DismissNotice(r.ctx, r.user(), r.id("id"))) })
}

type inboxLineJSON struct {
	ThreadID     model.ThreadID  `json:"thread_id"`
	Event        model.EventKind `json:"event"`
	Message      string          `json:"message"`
	Reason       string          `json:"reason"`
	URL          string          `json:"url"`
	Count        int64           `json:"count"`
	Unread       bool            `json:"unread"`
	Muted        bool            `json:"muted"`
	Saved        bool            `json:"saved"`
	Box          model.Box       `json:"box"`
	SnoozedUntil model.Time      `json:"snoozed_until"`
	Repo         string          `json:"repo"`
	State        model.State     `json:"state"`
	UpdatedAt    model.Time      `json:"updated_at"`
}

func inboxLineOf(l model.InboxLine) inboxLineJSON {
	thread := l.Event.Thread
	return inboxLineJSON{
		ThreadID: thread.ID, Event: l.Event.Kind, Message: rules.Sentence(l.Notification), Reason: l.Reason.String(),
		URL: thread.Link(), Count: l.Count, Unread: l.IsUnread, Muted: l.IsMuted, Saved: l.IsSaved, Box: l.Box,
		SnoozedUntil: l.WakesAt, Repo: thread.Repo.Slug, State: thread.State, UpdatedAt: l.Event.CreatedAt,
	}
}

func (s *Server) apiInbox(r *request) error {
	filter, paging, err := r.inboxView()
	if err != nil {
		return err
	}
	newest, err := s.hub.InboxNewest(r.ctx, r.user())
	if err != nil {
		return err
	}
	page, err := s.hub.Inbox(r.ctx, r.user(), filter, paging)
	if err != nil {
		return err
	}
	badge, err := s.hub.Badge(r.ctx, r.user())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, struct {
		listJSON[inboxLineJSON]
		Unread int   `json:"unread"`
		Newest int64 `json:"newest,string"`
	}{listOf(page, inboxLineOf), badge, newest})
}

type triageBody struct {
	ThreadIDs  []model.ThreadID `json:"thread_ids"`
	All        bool             `json:"all"`
	Through    string           `json:"through"`
	Until      string           `json:"until"`
	Box        string           `json:"box"`
	Reason     string           `json:"reason"`
	Repo       string           `json:"repo"`
	Repository string           `json:"repository"`
	Search     string           `json:"q"`
	Unread     *bool            `json:"unread"`
	Muted      *bool            `json:"muted"`
	Finished   *bool            `json:"finished"`
}

// over lays the body's filters over those of the address, so that neither kind is ever ignored.
func (b triageBody) over(query url.Values) url.Values {
	for name, text := range map[string]string{"box": b.Box, "reason": b.Reason, "repo": b.Repo, "repository": b.Repository, "q": b.Search, "through": b.Through} {
		if text != "" {
			query.Set(name, text)
		}
	}
	for name, flag := range map[string]*bool{"unread": b.Unread, "muted": b.Muted, "finished": b.Finished} {
		if flag != nil {
			query.Set(name, strconv.FormatBool(*flag))
		}
	}
	return query
}

func (s *Server) apiTriage(r *request, action model.TriageAction) (err error) {
	var body triageBody
	if err := r.decode(&body); err != nil {
		return err
	}
	in, values := inbox.TriageRequest{Action: action, Threads: body.ThreadIDs, All: body.All, Until: body.Until}, body.over(r.QueryParams())
	if in.Filter, err = parseInboxFilter(values); err != nil {
		return err
	}
	if in.Filter.Through, err = parseThrough(values.Get("through")); err != nil {
		return err
	}
	triage, err := s.hub.Triage(r.ctx, r.user(), in)
	if err != nil {
		return err
	}
	return s.answerTriage(r, triage)
}

func (s *Server) apiUndo(r *request) error {
	var body struct {
		ID int64 `json:"undo_id"`
	}
	if err := r.decode(&body); err != nil {
		return err
	}
	if body.ID == 0 {
		return model.Invalid("undo_id", "is required")
	}
	lines, err := s.hub.Undo(r.ctx, r.user(), body.ID)
	if err != nil {
		return err
	}
	return s.answerTriage(r, model.Triage{Lines: lines})
}

func (s *Server) answerTriage(r *request, triage model.Triage) error {
	badge, err := s.hub.Badge(r.ctx, r.user())
	if err != nil {
		return err
	}
	answer := struct {
		Changed int64  `json:"changed"`
		Unread  int    `json:"unread"`
		UndoID  *int64 `json:"undo_id"`
	}{Changed: triage.Lines, Unread: badge}
	if triage.ID != 0 {
		answer.UndoID = &triage.ID
	}
	return r.JSON(http.StatusOK, answer)
}

type noticeJSON struct {
	ID        int64      `json:"id"`
	Message   string     `json:"message"`
	URL       string     `json:"url"`
	CreatedAt model.Time `json:"created_at"`
}

func (s *Server) apiNotices(r *request) error {
	notices, err := s.hub.Notices(r.ctx, r.user())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, wholeList(notices, func(n model.Notice) noticeJSON {
		return noticeJSON{ID: n.ID, Message: n.Message, URL: n.Path, CreatedAt: n.CreatedAt}
	}))
}
