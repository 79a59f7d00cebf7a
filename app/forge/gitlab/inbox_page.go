package gitlab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"belfry/app/forge/rest"
	"belfry/app/model"
)

const (
	// pageSize is the most that GitLab puts on a page.
	pageSize = 100
	// maxListPages stops a list that never ends.
	maxListPages = 1000
)

// page is one page of a list. It may be short or even empty and still have a
// next, because GitLab removes what the person may not read after it has cut the page.
type page[T any] struct {
	items   []T
	number  int
	hasNext bool
	now     model.Time
	version rest.Version
}

// readPage leaves zero any field that has an unexpected type, so that one odd entry does not lose the list. Path must have a query.
func readPage[T any](ctx context.Context, client rest.Client, path string, number, size int) (page[T], error) {
	var entries []json.RawMessage
	header, err := client.Do(ctx, http.MethodGet, path+rest.Path("&per_page=%d&page=%d", size, number), nil, &entries)
	p := page[T]{
		number: number, now: clock(header), version: rest.Version{ETag: header.Get("ETag")},
		hasNext: header.Get("X-Next-Page") != "" || strings.Contains(header.Get("Link"), `rel="next"`),
	}
	for _, entry := range entries {
		var item T
		fault := json.Unmarshal(entry, &item)
		if _, isOddField := errors.AsType[*json.UnmarshalTypeError](fault); fault == nil || isOddField {
			p.items = append(p.items, item)
		}
	}
	return p, err
}

// readAll joins the pages of a list, and dates them by the first.
func readAll[T any](ctx context.Context, client rest.Client, path string) (all page[T], err error) {
	for number := 1; number <= maxListPages; number++ {
		p, err := readPage[T](ctx, client, path, number, pageSize)
		if err != nil {
			return page[T]{}, err
		}
		all.items, all.now = append(all.items, p.items...), cmp.Or(all.now, p.now)
		if !p.hasNext {
			return all, nil
		}
	}
	return page[T]{}, endless(path)
}

func endless(path string) error {
	list, _, _ := strings.Cut(path, "?")
	return &rest.Error{Fault: rest.Garbled, Call: "GET " + list, Detail: "the list does not end"}
}

// clock is the time of an answer by GitLab's clock, or by ours if a proxy has removed that.
func clock(header http.Header) model.Time {
	return cmp.Or(model.At(rest.Date(header)), model.At(time.Now()))
}
