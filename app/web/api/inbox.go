package api

import (
	"net/http"

	"belfry/app/hub/access"
	"belfry/app/hub/inbox"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
)

// inboxHandlers serve the inbox, Reviews, the history and subscriptions.
type inboxHandlers struct {
	access   *access.Access
	notifier *notify.Notifier
	inboxes  *inbox.Inboxes
}

func (h inboxHandlers) addRoutes(r routes) {
	group := r.callers.Under("/user/notifications")
	group.GET("", h.listInbox)
	for _, action := range model.TriageActions {
		group.POST("/"+string(action), func(r *request) error { return h.triage(r, action) })
	}
	group.POST("/undo", h.undo)
	group.GET("/notices", h.listNotices)
	group.DELETE("/notices/:id", func(r *request) error { return r.done(h.notifier.DismissNotice(r.Ctx, r.User(), r.ID("id"))) })

	h.viewRoutes(r)
	h.reviewsRoutes(r)
	h.historyRoutes(r)
	h.subscriptionRoutes(r)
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
	Excerpt      *excerptJSON    `json:"excerpt"`
	threadFactsJSON
}

type excerptJSON struct {
	Author string `json:"author"`
	Text   string `json:"text"`
	URL    string `json:"url"`
}

func inboxLineOf(l model.InboxLine) inboxLineJSON {
	thread := l.Event.Thread
	return inboxLineJSON{
		ThreadID: thread.ID, Event: l.Event.Kind, Message: rules.Sentence(rules.OfLine(l)), Reason: l.Reason.String(),
		URL: thread.Link(), Count: l.Count, Unread: l.IsUnread, Muted: l.IsMuted, Saved: l.IsSaved, Box: l.Box,
		SnoozedUntil: l.WakesAt, Repo: thread.Repo.Slug, State: thread.State, UpdatedAt: l.Event.CreatedAt,
		Excerpt: orNull(excerptJSON{Author: l.Excerpt.Author, Text: l.Excerpt.Text, URL: l.Excerpt.URL}), threadFactsJSON: threadFactsOf(thread),
	}
}

func (h inboxHandlers) listInbox(r *request) error {
	filter, paging, err := r.InboxView()
	if err != nil {
		return err
	}
	lack, err := h.inboxes.AskForPaths(r.Ctx, r.User(), filter)
	if err != nil {
		return err
	}
	newest, err := h.inboxes.InboxNewest(r.Ctx, r.User())
	if err != nil {
		return err
	}
	page, err := h.inboxes.Inbox(r.Ctx, r.User(), filter, paging)
	if err != nil {
		return err
	}
	badge, err := h.inboxes.Badge(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, struct {
		listJSON[inboxLineJSON]
		Unread int             `json:"unread"`
		Newest int64           `json:"newest,string"`
		Lack   lackOfPathsJSON `json:"missing_paths,omitzero"`
	}{listOf(page, inboxLineOf), badge, newest, lackOfPathsOf(lack)})
}

type lackOfPathsJSON struct {
	Coming    int `json:"being_read"`
	NotComing int `json:"unreadable"`
}

func lackOfPathsOf(lack model.LackOfPaths) lackOfPathsJSON {
	return lackOfPathsJSON{lack.Coming, lack.NotComing}
}
