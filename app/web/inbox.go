package web

import (
	"math"
	"net/http"

	"belfry/app/hub/connection"
	"belfry/app/hub/inbox"
	"belfry/app/hub/notify"
	"belfry/app/hub/personal"
	"belfry/app/model"
	"belfry/app/web/router"
	"belfry/views"
)

// inboxPages are the inbox, Reviews, the history and the first steps.
type inboxPages struct {
	notifier *notify.Notifier
	inboxes  *inbox.Inboxes
	forges   *connection.Forges
	tokens   *personal.Tokens
}

func (p inboxPages) addRoutes(r routes) {
	r.pages.GET("/notifications", p.showInbox)
	r.pages.GET("/notifications/open/:id", p.openLine)
	r.pages.GET(views.InboxReposPath, p.showInboxRepos)
	r.pages.GET(views.SuggestionsPath, p.suggest)
	for _, action := range model.TriageActions {
		r.pages.POST("/notifications/"+string(action), func(r *request) error { return p.triage(r, action) })
	}
	r.pages.POST("/notifications/undo", p.undo)
	r.pages.POST("/notices/:id/dismiss", p.dismissNotice)

	p.savedViewRoutes(r)
	p.reviewsRoutes(r)
	p.historyRoutes(r)
	p.checklistRoutes(r)
	p.subscriptionRoutes(r)
}

func (p inboxPages) showInbox(r *request) error {
	page, err := p.searchInbox(r)
	if err != nil {
		return err
	}
	if page.Views, err = p.inboxes.SidebarViews(r.Ctx, r.User()); err != nil {
		return err
	}
	if page.Notices, err = p.notifier.Notices(r.Ctx, r.User()); err != nil {
		return err
	}
	if page.Mutes, err = p.notifier.Mutes(r.Ctx, r.User()); err != nil {
		return err
	}
	tokens, err := p.tokens.OwnTokens(r.Ctx, r.User())
	if err != nil {
		return err
	}
	page.Imports = views.Importing(tokens)
	if len(page.Matches)+len(page.Imports) == 0 && page.Cursor == 0 && page.Filter == (model.InboxFilter{Box: model.BoxInbox}) {
		if page.Checklist, err = p.newcomerChecklist(r); err != nil {
			return err
		}
	}
	return r.render(formStatus(page.Search.Err), views.Inbox(page.WithUndo(r.chrome("Inbox", views.InInbox), numberOrZero(r.QueryParam("did"))), page))
}

// searchInbox reads the list. A search that is past a limit finds nothing, and keeps the page around it.
func (p inboxPages) searchInbox(r *request) (page views.InboxPage, err error) {
	view, paging, err := r.inboxView()
	page = views.InboxPage{Filter: view.Filter, Cursor: view.Cursor, At: view.At, Search: views.ParseSearch(view.Filter.Query)}
	if page.Search.Err != nil {
		whole, err := p.inboxes.InboxOverview(r.Ctx, r.User(), model.InboxFilter{Box: view.Filter.Box}, model.Paging{Before: math.MaxInt64, Limit: 1}, model.InboxList{})
		page.InboxOverview = model.InboxOverview{InBox: whole.InBox, Saved: whole.Saved, Snoozed: whole.Snoozed}
		return page, err
	}
	if err != nil {
		return page, err
	}
	// Asking comes first, so that paths which arrive in between are in the list.
	if page.Search.Lack, err = p.inboxes.AskForPaths(r.Ctx, r.User(), view.Filter); err != nil {
		return page, err
	}
	page.InboxOverview, err = p.inboxes.InboxOverview(r.Ctx, r.User(), view.Filter, paging, view.List)
	return page, err
}

// inboxView reads the view from the address, and its list from the address or the form.
func (r *request) inboxView() (view views.InboxView, paging model.Paging, err error) {
	if view.Filter, err = router.ParseInboxSearch(r.QueryParams()); err != nil {
		return view, paging, err
	}
	if paging, err = r.Paging(); err != nil {
		return view, paging, err
	}
	if paging.Before != math.MaxInt64 {
		view.Cursor = paging.Before
	}
	view.At = model.ThreadID(numberOrZero(r.QueryParam("at")))
	through, err := router.ParseThrough(r.FormValue("through"))
	view.List = views.ParseInboxList(through, r.FormValue("list"))
	view.List.Kept = views.ParseKept(r.FormValue("kept") + "." + r.QueryParam("open"))
	return view, paging, err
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

func (p inboxPages) dismissNotice(r *request) error {
	// The notice may be gone because its cause was fixed meanwhile. That counts as dismissed.
	if err := p.notifier.DismissNotice(r.Ctx, r.User(), r.ID("id")); err != nil && model.KindOf(err) != model.KindNotFound {
		return err
	}
	return r.back("/notifications")
}
