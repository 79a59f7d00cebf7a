package gitlab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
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
	total   int // of the whole list. GitLab does not count beyond 10,000, and then this is zero
	now     model.Time
	version rest.Version
}

// readPage leaves zero any field that has an unexpected type, so that one odd entry does not lose the list. Path must have a query.
func readPage[T any](ctx context.Context, client rest.Client, path string, number, size int) (page[T], error) {
	var entries []json.RawMessage
	header, err := client.Do(ctx, http.MethodGet, path+rest.Path("&per_page=%d&page=%d", size, number), nil, &entries)
	p := page[T]{
		number: number, now: clock(header), version: rest.Version{ETag: header.Get("ETag")},
		hasNext: rest.HasNextPage(header),
	}
	p.total, _ = strconv.Atoi(header.Get("X-Total"))
	for _, entry := range entries {
		var item T
		fault := json.Unmarshal(entry, &item)
		if _, isOddField := errors.AsType[*json.UnmarshalTypeError](fault); fault == nil || isOddField {
			p.items = append(p.items, item)
		}
	}
	return p, err
}

// walk is a way through a list's pages that skips no entry. When one leaves the list, the later ones move up, and the first
// of the next page lands on a page that has been read. So if the list has shrunk, the walk goes back far enough to see it.
type walk struct {
	// Next is the number of the page to read. It is zero before the first page, and after the last.
	Next  int `json:"next,omitzero"`
	Total int `json:"total,omitzero"`
	Steps int `json:"steps,omitzero"`
}

func (w walk) number() int { return max(w.Next, 1) }

// walkPast gives the walk as it stands after a page.
func walkPast[T any](w walk, p page[T], wantsMore bool) walk {
	next := walk{Next: p.number + 1, Total: p.total, Steps: w.Steps + 1}
	if lost := w.Total - p.total; lost > 0 && p.number > 1 {
		next.Next = max(1, p.number-(lost+pageSize-1)/pageSize)
	} else if !p.hasNext || !wantsMore {
		return walk{}
	}
	return next
}

// readUntil joins the pages of a list, up to one with an entry that isFarEnough, and dates them by the first.
func readUntil[T any](ctx context.Context, client rest.Client, path string, isFarEnough func(T) bool) (page[T], error) {
	var w walk
	var now model.Time
	var pages [][]T
	for w.Steps < maxListPages {
		p, err := readPage[T](ctx, client, path, w.number(), pageSize)
		if err != nil {
			return page[T]{}, err
		}
		pages, now = append(pages[:p.number-1], p.items), cmp.Or(now, p.now)
		if w = walkPast(w, p, !slices.ContainsFunc(p.items, isFarEnough)); w.Next == 0 {
			return page[T]{items: slices.Concat(pages...), hasNext: p.hasNext, now: now}, nil
		}
	}
	return page[T]{}, rest.EndlessList("GET " + path)
}

// clock is the time of an answer by GitLab's clock, or by ours if a proxy has removed that.
func clock(header http.Header) model.Time {
	return cmp.Or(model.At(rest.Date(header)), model.At(time.Now()))
}
