package api

import (
	"net/http"
	"net/url"
	"strconv"

	"belfry/app/hub/access"
	"belfry/app/hub/inbox"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/app/web/router"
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
	Filter     string           `json:"filter"`
	Unread     *bool            `json:"unread"`
	Muted      *bool            `json:"muted"`
	Finished   *bool            `json:"finished"`
}

// mergeInto adds the body's filters to those of the query, so that a filter counts wherever
// it is given. If both set the same one, the body wins.
func (b triageBody) mergeInto(query url.Values) url.Values {
	for name, text := range map[string]string{
		"box": b.Box, "reason": b.Reason, "repo": b.Repo, "repository": b.Repository, "q": b.Search, "filter": b.Filter, "through": b.Through,
	} {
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

func (h inboxHandlers) triage(r *request, action model.TriageAction) (err error) {
	var body triageBody
	if err := r.decode(&body); err != nil {
		return err
	}
	if action != model.Snooze {
		r.ignore("until")
	}
	if len(body.ThreadIDs) > 0 {
		r.ignore("box", "reason", "repo", "repository", "q", "filter", "unread", "muted", "finished")
	}
	in, values := inbox.TriageRequest{Action: action, Threads: body.ThreadIDs, All: body.All, Until: body.Until}, body.mergeInto(r.QueryParams())
	if in.Filter, err = router.ParseInboxFilter(values); err != nil {
		return err
	}
	if in.Filter.Through, err = router.ParseThrough(values.Get("through")); err != nil {
		return err
	}
	triage, err := h.inboxes.Triage(r.Ctx, r.User(), in)
	if err != nil {
		return err
	}
	return h.answerTriage(r, triage)
}

func (h inboxHandlers) undo(r *request) error {
	var body struct {
		ID int64 `json:"undo_id"`
	}
	if err := r.decode(&body); err != nil {
		return err
	}
	if body.ID == 0 {
		return model.Invalid("undo_id", "is required")
	}
	undone, err := h.inboxes.Undo(r.Ctx, r.User(), body.ID)
	if err != nil {
		return err
	}
	return h.answerTriage(r, model.Triage{ID: undone.Next.ID, Lines: undone.Restored})
}

func (h inboxHandlers) answerTriage(r *request, triage model.Triage) error {
	badge, err := h.inboxes.Badge(r.Ctx, r.User())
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

func (h inboxHandlers) listNotices(r *request) error {
	notices, err := h.notifier.Notices(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, unpagedList(notices, func(n model.Notice) noticeJSON {
		return noticeJSON{ID: n.ID, Message: n.Message, URL: n.Path, CreatedAt: n.CreatedAt}
	}))
}
