package gitea

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"belfry/app/forge/rest"
)

const (
	pageSize = 50
	// maxPages stops a list that never ends.
	maxPages = 200
)

// readPages is rest.Walk for lists that may have no links. Take is given
// each page, and says how many items it had and whether to go on.
func readPages[Page any](ctx context.Context, c rest.Client, path string, take func(Page) (items int, wantsMore bool)) error {
	soFar := 0
	for number := 1; number <= maxPages; number++ {
		var page Page
		header, err := c.Do(ctx, http.MethodGet, fmt.Sprintf("%s?limit=%d&page=%d", path, pageSize, number), nil, &page)
		if err != nil {
			return err
		}
		items, wantsMore := take(page)
		soFar += items
		// A server may be set to shorter pages, so a short one need not be the last.
		total, _ := strconv.Atoi(header.Get("X-Total-Count"))
		if !wantsMore || items == 0 || items < pageSize && soFar >= total {
			return nil
		}
	}
	return rest.EndlessList("GET " + path)
}
