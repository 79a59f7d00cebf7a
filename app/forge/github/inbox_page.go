package github

import (
	"context"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// place is a page of the list of notifications, which has the newest first.
//
// Pages go by date, since numbered ones skip an entry whenever another leaves the list. Numbers
// are used only where a whole page has one date. Those pages are then read again, from the
// last to the first: entries move only towards the front, so that direction misses none.
type place struct {
	HasRead bool       `json:"has_read,omitzero"`
	Before  model.Time `json:"before,omitzero"`
	Skip    int        `json:"skip,omitzero"` // in pages
	// On the way back, IsReturning is set, and Then is the Before to go on with. Zero means that the list ends.
	IsReturning bool       `json:"returning,omitzero"`
	Then        model.Time `json:"then,omitzero"`
	// Until ends the walk at the first page that reaches back further.
	Until model.Time `json:"until,omitzero"`
}

func (p place) path() string {
	query := url.Values{"per_page": {"50"}} // the most that this list allows
	if p.HasRead {
		query.Set("all", "true")
	}
	if p.Before != 0 {
		query.Set("before", p.Before.String())
	}
	if p.Skip > 0 {
		query.Set("page", strconv.Itoa(p.Skip+1))
	}
	return "/notifications?" + query.Encode()
}

// inboxPage is what was found at a place.
type inboxPage struct {
	place
	header  http.Header
	entries []notification
	// mayLackOlder is set if the request had If-Modified-Since. GitHub does not promise that the answer then has the unmodified too.
	mayLackOlder bool
}

// readPage gives the headers also with the error rest.Unchanged.
func readPage(ctx context.Context, client rest.Client, at place, unless rest.Version) (page inboxPage, err error) {
	page.place, page.mayLackOlder = at, unless.LastModified != ""
	if at.Skip >= maxPages {
		return page, rest.EndlessList("GET /notifications")
	}
	page.header, err = client.Unless(unless).Do(ctx, http.MethodGet, at.path(), nil, &page.entries)
	return page, err
}

func (p inboxPage) isLast() bool { return !rest.HasNextPage(p.header) }

func (p inboxPage) oldest() (oldest model.Time) {
	for _, n := range p.entries {
		oldest = oldest.Earlier(n.UpdatedAt.Time)
	}
	return oldest
}

// next is the place to read after this one, or nil.
func (p inboxPage) next() *place {
	next, oldest := p.place, p.oldest()
	overlap := oldest.Add(time.Second) // The next page may begin in the second in which this one ends.
	switch {
	case p.IsReturning:
	case p.isLast(), oldest != 0 && oldest < p.Until:
		next.IsReturning = true
	case oldest != 0 && (p.Before == 0 || overlap < p.Before):
		next.IsReturning, next.Then = true, overlap
	default:
		next.Skip++
		return &next
	}
	switch {
	case next.Skip > 0:
		next.Skip--
		return &next
	case next.Then != 0:
		return &place{HasRead: p.HasRead, Before: next.Then, Until: p.Until}
	default:
		return nil
	}
}

func (p inboxPage) isOrdered() bool {
	return slices.IsSortedFunc(p.entries, func(a, b notification) int { return b.UpdatedAt.UTC().Compare(a.UpdatedAt.UTC()) })
}

// spans is the period of which the page has every entry, if there is one.
func (p inboxPage) spans(isUnordered bool) []forge.Span {
	span := forge.Span{Before: p.Before, HasRead: p.HasRead}
	switch reachesEnd := p.isLast() && !p.mayLackOlder; {
	case p.Before == 0 && p.Skip == 0 && reachesEnd:
	case isUnordered, p.Skip > 0, !reachesEnd && p.oldest() == 0:
		return nil
	case !reachesEnd:
		span.After = p.oldest()
	}
	return []forge.Span{span}
}

func (p inboxPage) unreadIDs() (ids []string) {
	for _, n := range p.entries {
		if n.Unread {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

// checksum changes with news, and not with reading.
func (p inboxPage) checksum() uint32 {
	var text []byte
	for _, n := range p.entries {
		text = fmt.Appendln(text, n.ID, n.UpdatedAt.Time)
	}
	return crc32.ChecksumIEEE(text)
}
