package web

import (
	"net/http"

	"belfry/app/web/router"
	"belfry/views"
)

func (p inboxPages) showInboxRepos(r *request) (err error) {
	page := views.InboxRepos{Find: r.QueryParam("find"), After: r.QueryParam("after")}
	if page.Filter, err = router.ParseInboxSearch(r.QueryParams()); err != nil {
		return err
	}
	if page.InboxRepoPage, err = p.inboxes.InboxRepos(r.Ctx, r.User(), page.Filter.Box, page.Find, page.After); err != nil {
		return err
	}
	return r.render(http.StatusOK, views.InboxRepoList(r.chrome("Filter by repository", views.InInbox), page))
}
