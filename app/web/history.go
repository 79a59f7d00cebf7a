package web

import (
	"strings"

	"belfry/app/model"
	"belfry/views"
)

func (s inboxPages) historyRoutes(r routes) {
	r.pages.GET(views.HistoryPath, s.showHistory)
}

func (s inboxPages) showHistory(r *request) (err error) {
	page := views.HistoryPage{Address: strings.TrimSpace(r.QueryParam("thread")), IsLaterPage: r.QueryParam("cursor") != ""}
	if page.Address == "" {
		page.Log, err = s.readHistory(r)
	} else if page.Explanation, err = s.inboxes.Explain(r.Ctx, r.User(), r.QueryParam("thread"), r.Request().Host); isInvalid(err) {
		page.Err, err = err, nil
	}
	if err != nil {
		return err
	}
	return r.render(formStatus(page.Err), views.History(r.chrome("History", "inbox"), page))
}

func (s inboxPages) readHistory(r *request) (model.Page[model.HistoryEntry], error) {
	paging, err := r.Paging()
	if err != nil {
		return model.Page[model.HistoryEntry]{}, err
	}
	return s.inboxes.History(r.Ctx, r.User(), paging)
}
