package web

import (
	"cmp"
	"math"
	"net/http"
	"strconv"

	"belfry/app/hub/inbox"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/web/router"
	"belfry/views"
)

// inboxPages are the inbox, Reviews, the history and the first steps.
type inboxPages struct {
	notifier *notify.Notifier
	inboxes  *inbox.Inboxes
}

func (p inboxPages) addRoutes(r routes) {
	r.pages.GET("/notifications", p.showInbox)
	r.pages.GET("/notifications/open/:id", p.openLine)
	for _, action := range model.TriageActions {
		r.pages.POST("/notifications/"+string(action), func(r *request) error { return p.triage(r, action) })
	}
	r.pages.POST("/notifications/undo", p.undo)
	r.pages.POST("/notices/:id/dismiss", p.dismissNotice)

	p.reviewsRoutes(r)
	p.historyRoutes(r)
	p.checklistRoutes(r)
	p.subscriptionRoutes(r)
}

func (p inboxPages) showInbox(r *request) error {
	filter, paging, err := r.InboxView()
	if err != nil {
		return err
	}
	page := views.InboxPage{Filter: filter, Cursor: cursorOf(paging)}
	if page.InboxOverview, err = p.inboxes.InboxOverview(r.Ctx, r.User(), filter, paging); err != nil {
		return err
	}
	if page.Notices, err = p.notifier.Notices(r.Ctx, r.User()); err != nil {
		return err
	}
	if page.Mutes, err = p.notifier.Mutes(r.Ctx, r.User()); err != nil {
		return err
	}
	if len(page.Lines.Items) == 0 && page.Cursor == 0 && filter == (model.InboxFilter{Box: model.BoxInbox}) {
		if page.Checklist, err = p.newcomerChecklist(r); err != nil {
			return err
		}
	}
	chrome := r.chrome("Inbox", "inbox")
	if id, err := strconv.ParseInt(r.QueryParam("did"), 10, 64); err == nil && chrome.Flash == "" {
		if triage, err := p.inboxes.Undoable(r.Ctx, r.User(), id); err == nil {
			chrome = page.WithUndo(chrome, triage)
		}
	}
	return r.render(http.StatusOK, views.Inbox(chrome, page))
}

func cursorOf(paging model.Paging) int64 {
	if paging.Before == math.MaxInt64 {
		return 0
	}
	return paging.Before
}

// openLine marks a line read and redirects to its thread. It is a GET although it writes,
// so that a line can be a plain link, which opens in a new tab like any other.
func (p inboxPages) openLine(r *request) error {
	thread, err := p.inboxes.ReadThread(r.Ctx, r.User(), model.ThreadID(r.ID("id")))
	if err != nil {
		return err
	}
	if r.Request().Header.Get("Accept") == "application/json" {
		// The push worker asks which page to look for among the open tabs.
		return r.JSON(http.StatusOK, struct {
			Page string `json:"page"`
		}{thread.Path()})
	}
	return r.redirect(thread.Link())
}

// triage acts on one line (?thread=), on the view (?all=), or else on the lines that are ticked.
func (p inboxPages) triage(r *request, action model.TriageAction) error {
	filter, paging, err := r.InboxView()
	if err != nil {
		return err
	}
	in := inbox.TriageRequest{Action: action, Filter: filter, All: r.QueryParam("all") != "", Until: cmp.Or(r.FormValue("until"), r.FormValue("time"))}
	in.Filter.Finished = filter.Finished || r.QueryParam("all") == "finished"
	if in.Filter.Through, err = router.ParseThrough(r.FormValue("through")); err != nil {
		return err
	}
	if !in.All {
		if in.Threads, err = pickedThreads(r); err != nil {
			return err
		}
	}
	triage, err := p.inboxes.Triage(r.Ctx, r.User(), in)
	switch {
	case isInvalid(err) && (in.All || len(in.Threads) > 0):
		r.flash("Choose a time in the future to snooze until.")
	case isInvalid(err):
		r.flash("Select a thread first.")
	case err != nil:
		return err
	case triage.Lines == 0:
		r.flash("Nothing changed. Threads with news since the page was drawn are left as they are.")
	}
	return r.redirect(views.InboxURLAfter(filter, cursorOf(paging), triage))
}

func pickedThreads(r *request) ([]model.ThreadID, error) {
	texts := r.QueryParams()["thread"]
	if len(texts) == 0 {
		texts = r.Request().PostForm["thread_ids"]
	}
	threads := make([]model.ThreadID, len(texts))
	for i, text := range texts {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, model.Invalid("thread_ids", "%.40q is not a thread's id", text)
		}
		threads[i] = model.ThreadID(id)
	}
	return threads, nil
}

func (p inboxPages) undo(r *request) error {
	filter, paging, err := r.InboxView()
	if err != nil {
		return err
	}
	id, _ := strconv.ParseInt(r.QueryParam("id"), 10, 64) // anything else finds nothing to undo
	switch _, err := p.inboxes.Undo(r.Ctx, r.User(), id); {
	case model.KindOf(err) == model.KindNotFound:
		r.flash("That can no longer be undone.")
	case err != nil:
		return err
	default:
		r.flash("Undone")
	}
	return r.redirect(views.InboxURL(filter, cursorOf(paging)))
}

func (p inboxPages) dismissNotice(r *request) error {
	// The notice may be gone because its cause was fixed meanwhile. That counts as dismissed.
	if err := p.notifier.DismissNotice(r.Ctx, r.User(), r.ID("id")); err != nil && model.KindOf(err) != model.KindNotFound {
		return err
	}
	return r.back("/notifications")
}
