package router

import (
	"strings"

	"belfry/app/input"
	"belfry/app/model"
)

// ReviewsPaging reads ?list=, which must be one of lists, and ?cursor= and ?limit=.
func (r *Request) ReviewsPaging(lists []model.ReviewsList) (paging model.ReviewsPaging, err error) {
	if name := strings.TrimSpace(r.QueryParam("list")); name != "" {
		if paging.List, err = input.Choose("list", name, lists...); err != nil {
			return paging, err
		}
	}
	if paging.After, err = model.ParseReviewsCursor(strings.TrimSpace(r.QueryParam("cursor"))); err != nil {
		return paging, err
	}
	if paging.After.Thread != 0 && paging.List == "" {
		return paging, model.Invalid("list", "say which list the cursor belongs to")
	}
	limit, err := r.limit()
	paging.Limit = int(limit)
	return paging, err
}
