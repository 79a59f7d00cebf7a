package web

import (
	"strings"

	"belfry/app/model"
	"belfry/views"
)

func (p inboxPages) historyRoutes(r routes) {
	r.pages.GET(views.HistoryPath, p.showHistory)
}

func (p inboxPages) showHistory(r *request) (err error) {
	page := views.HistoryPage{Address: strings.TrimSpace(r.QueryParam("thread")), IsLaterPage: r.QueryParam("cursor") != ""}
	if page.Address == "" {
		if page.Log, err = p.readHistory(r); err != nil {
			return err
		}
	} else {
		page.Explanation, err = p.inboxes.Explain(r.Ctx, r.User(), r.QueryParam("thread"), r.Request().Host)
		if err != nil && !isInvalid(err) {
			return err
		}
		page.Err = err
	}
	return r.render(formStatus(page.Err), views.History(r.chrome("History", views.InInbox), page))
}

func (p inboxPages) readHistory(r *request) (model.Page[model.HistoryEntry], error) {
	paging, err := r.Paging()
	if err != nil {
		return model.Page[model.HistoryEntry]{}, err
	}
	return p.inboxes.History(r.Ctx, r.User(), paging)
}
