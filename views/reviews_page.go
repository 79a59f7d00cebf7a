package views

import (
	"net/url"
	"strconv"

	"belfry/app/model"
)

// ReviewsPage is the first page of every list of Reviews, or any page of one.
type ReviewsPage struct {
	model.ReviewsFound
	Paging    model.ReviewsPaging
	Search    Search
	AwayUntil model.Time
}

var reviewsLists = map[model.ReviewsList]struct{ id, title string }{
	model.ListRedBranches:  {"red-branches", "Failing branches"},
	model.ListRequests:     {"requests", "Asked to review"},
	model.ListChanged:      {"changed", "Changed since you asked for changes"},
	model.ListDrafts:       {"drafts", "Still drafts"},
	model.ListMuted:        {"muted-requests", "By muted bots, asked to review"},
	model.ListMutedChanged: {"muted-changed", "By muted bots, changed since you asked for changes"},
	model.ListOnMe:         {"on-you", "Your pull requests that wait on you"},
	model.ListOnOthers:     {"on-others", "Your pull requests that wait on others"},
}

// entries counts all lists, on all their pages.
func (p ReviewsPage) entries() int { return p.Total(model.ReviewsListsOfPage...) }

// url draws the same page again.
func (p ReviewsPage) url() string { return p.listURL(p.Paging.List, p.Paging.After) }

func (p ReviewsPage) listURL(list model.ReviewsList, after model.ReviewsPlace) string {
	query := url.Values{}
	for name, value := range map[string]string{"filter": p.Search.Text, "list": string(list), "cursor": after.Cursor()} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if p.Paging.Limit != model.DefaultPageSize {
		query.Set("limit", strconv.Itoa(p.Paging.Limit))
	}
	return withQuery("/reviews", query)
}

func (p ReviewsPage) thatFits() string {
	if p.Search.Text == "" {
		return ""
	}
	return " that fits this filter"
}

func (p ReviewsPage) part(list model.ReviewsList) ListPart {
	part := p.Parts[list]
	return ListPart{Total: part.Total, Before: part.Before, Shown: part.Shown, FirstURL: p.listURL(list, model.ReviewsPlace{}), NextURL: p.listURL(list, part.Next)}
}
