package web

import (
	"net/http"

	"belfry/app/filter"
	"belfry/views"
)

// suggest answers a filter field, which sends its text on each side of the caret.
func (p inboxPages) suggest(r *request) error {
	caret := filter.CaretBetween(r.QueryParam("before"), r.QueryParam("after"))
	suggestions, err := p.inboxes.Suggest(r.Ctx, r.User(), caret, r.QueryParam("personal") != "false")
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.Suggestions(caret, suggestions))
}
