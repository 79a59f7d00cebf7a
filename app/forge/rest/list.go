package rest

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// maxPages stops a forge whose pages never end.
const maxPages = 1000

var nextLink = regexp.MustCompile(`<([^>]*)>\s*;\s*rel="?next\b`)

// nextQuery is the query in the Link header that leads to the next page. The rest of that
// link is the address that the forge believes it has, which may not be the connection's.
func nextQuery(header http.Header) (query string, isLinked bool) {
	match := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ","))
	if match == nil {
		return "", false
	}
	_, query, _ = strings.Cut(match[1], "?")
	return query, true
}

// HasNextPage tells whether an answer's headers name a next page, by a link or as GitLab does.
func HasNextPage(header http.Header) bool {
	_, isLinked := nextQuery(header)
	return isLinked || header.Get("X-Next-Page") != ""
}

// List reads every page of a list. It gives all of it or an error, never a part.
func List[T any](ctx context.Context, c Client, path string) ([]T, error) {
	path, first, _ := strings.Cut(path, "?")
	query, err := url.ParseQuery(first)
	if err != nil {
		return nil, err
	}
	query.Set("page", "1")
	query.Set("per_page", "100") // GitHub and GitLab
	query.Set("limit", "50")     // Gitea

	var all []T
	for range maxPages {
		var page []T
		header, err := c.Do(ctx, http.MethodGet, path+"?"+query.Encode(), nil, &page)
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		if query = nextPage(query, header, len(page), len(all)); query == nil {
			return all, nil
		}
	}
	return nil, EndlessList("GET " + path)
}

// nextPage is the query of the page after this one, or nil.
func nextPage(query url.Values, header http.Header, onPage, soFar int) url.Values {
	if raw, isLinked := nextQuery(header); isLinked {
		next, _ := url.ParseQuery(raw)
		return next
	}
	if page := header.Get("X-Next-Page"); page != "" { // GitLab's
		query.Set("page", page)
		return query
	}
	// Many of Gitea's lists have a count and no links.
	if total, _ := strconv.Atoi(header.Get("X-Total-Count")); onPage > 0 && soFar < total {
		page, _ := strconv.Atoi(query.Get("page"))
		query.Set("page", strconv.Itoa(page+1))
		return query
	}
	return nil
}
