package gitea

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"belfry/app/forge/rest"
	"belfry/app/model"
)

// position is a place in the list of notifications, which has the newest first. The zero position is its head.
// It goes by date, since page numbers shift whenever a notification changes. Only within one second does it have to count.
type position struct {
	// Before is the latest date to list.
	Before model.Time `json:"before,omitzero"`
	// Passed entries of that date have been read, in pages of PageSize, when the list from there on had Total.
	Passed   int `json:"passed,omitzero"`
	PageSize int `json:"page_size,omitzero"`
	Total    int `json:"total,omitzero"`
}

func (p position) limit() int { return cmp.Or(p.PageSize, pageSize) }

func (p position) pagesPassed() int { return p.Passed / p.limit() }

func (p position) query(isUnreadOnly bool) string {
	query := url.Values{"limit": {strconv.Itoa(p.limit())}, "page": {strconv.Itoa(p.pagesPassed() + 1)}}
	if isUnreadOnly {
		query.Set("status-types", "unread")
	} else {
		query.Set("all", "true")
	}
	if p.Before != 0 {
		query.Set("before", p.Before.String())
	}
	return query.Encode()
}

// inboxPage is what the list has at a position.
type inboxPage struct {
	at      position
	entries []notification
	// total counts the entries that are no later than at.Before.
	total int
	// newest and oldest are the dates of the entries, or zero if there are none.
	newest, oldest model.Time
	// now is by the forge's clock.
	now model.Time
}

func (in inbox) readPage(ctx context.Context, at position, isUnreadOnly bool) (inboxPage, error) {
	page := inboxPage{at: at}
	header, err := in.client.Do(ctx, http.MethodGet, "/notifications?"+at.query(isUnreadOnly), nil, &page.entries)
	if err != nil {
		return page, err
	}
	if page.total, err = strconv.Atoi(header.Get("X-Total-Count")); err != nil {
		return page, garbledList("it has no X-Total-Count header")
	}
	if len(page.entries) > 0 {
		page.newest, page.oldest = page.entries[0].UpdatedAt.Time, page.entries[len(page.entries)-1].UpdatedAt.Time
	}
	if at.Before != 0 && page.newest > at.Before {
		return page, garbledList("it has later entries than were asked for")
	}
	page.now = cmp.Or(model.At(rest.Date(header)), page.newest)
	return page, nil
}

func garbledList(detail string) error {
	return &rest.Error{Fault: rest.Garbled, Call: "GET /notifications", Detail: detail}
}

// next is where to read on, unless the list has no more that is dated from since on.
func (p inboxPage) next(since model.Time) (_ position, hasMore bool) {
	start := p.at.pagesPassed() * p.at.limit()
	end := start + len(p.entries)
	// Each entry that has left the list may have moved another to a page that was already read.
	stillPassed := max(0, p.at.Passed-max(0, p.at.Total-p.total))
	switch {
	case stillPassed < start:
		return position{Before: p.at.Before, Passed: stillPassed, PageSize: p.at.PageSize, Total: p.total}, true
	case p.oldest == 0, p.oldest < since, end >= p.total:
		return position{}, false
	case p.oldest != p.at.Before:
		return position{Before: p.oldest}, true
	case end >= maxPages*pageSize: // A second that never ends must not hold up the rest.
		return position{Before: p.oldest.Add(-time.Second)}, true
	case start > 0 && len(p.entries) < p.at.limit(): // The server's pages have become shorter.
		return position{Before: p.oldest}, true
	default:
		// A server may be set to shorter pages than were asked for.
		return position{Before: p.oldest, Passed: end, PageSize: len(p.entries), Total: p.total}, true
	}
}
