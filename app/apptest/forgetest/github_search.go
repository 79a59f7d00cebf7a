package forgetest

import (
	"net/http"
	"slices"
	"strings"

	"belfry/app/model"
)

// searchLimit is the most results that GitHub gives for one search, over all its pages.
const searchLimit = 1000

// search refuses a term that it does not know, where GitHub would look for the words.
func (g gitHub) search(header http.Header, r *http.Request, a *Account) any {
	found := backwards(g.shownThreads(func(t *Thread) bool { return t.movedTo == nil }))
	for term := range strings.FieldsSeq(strings.ReplaceAll(r.FormValue("q"), "@me", a.login)) {
		fits := g.searchTerm(term)
		if fits == nil {
			return Fault(http.StatusUnprocessableEntity)
		}
		found = filter(found, fits)
	}
	if r.FormValue("sort") == "updated" {
		slices.SortStableFunc(found, lastUpdatedFirst)
	}
	if r.FormValue("order") == "asc" {
		slices.Reverse(found)
	}
	shown := realPage(g.Forge, header, r, found[:min(len(found), searchLimit)], g.realPageSize(r))
	return object{"total_count": len(found), "incomplete_results": false, "items": each(shown, func(t *Thread) object {
		return with(g.issue(t), object{"score": 1})
	})}
}

func (gitHub) searchTerm(term string) func(*Thread) bool {
	switch term {
	case "is:pr", "type:pr", "is:pull-request":
		return isPull
	case "is:issue", "type:issue":
		return func(t *Thread) bool { return !t.isPull }
	case "is:open", "state:open":
		return func(t *Thread) bool { return t.state == model.Open }
	case "archived:false":
		return func(*Thread) bool { return true }
	}
	switch key, login, _ := strings.Cut(term, ":"); key {
	case "author":
		return func(t *Thread) bool { return t.author() == login }
	case "assignee":
		return func(t *Thread) bool { return slices.Contains(t.assignees, login) }
	case "review-requested":
		return func(t *Thread) bool { return t.awaits(login) }
	case "user-review-requested":
		return func(t *Thread) bool { return slices.Contains(t.awaitedPeople(), login) }
	default:
		return nil
	}
}
