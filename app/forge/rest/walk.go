package rest

import (
	"context"
	"net/http"
	"strings"
)

// Walk follows a list's Link headers, and gives each page to read for as long as that wants more.
// Unlike List it names no page of its own, which lists that go by a cursor refuse, and a page need not be an array.
func Walk[Page any](ctx context.Context, c Client, path string, read func(Page) (wantsMore bool)) error {
	list, _, _ := strings.Cut(path, "?")
	for range maxPages {
		var page Page
		header, err := c.Do(ctx, http.MethodGet, path, nil, &page)
		if err != nil || !read(page) {
			return err
		}
		query, isLinked := nextQuery(header)
		if !isLinked {
			return nil
		}
		path = list + "?" + query
	}
	return EndlessList("GET " + list)
}
