package github

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

const pagesPerPoll = 4

// lister gathers pages into a listing.
type lister struct {
	inbox
	cursor  cursor
	pages   []inboxPage
	listing forge.Listing
}

// Poll implements forge.Inbox.
func (in inbox) Poll(ctx context.Context, from forge.Cursor) (forge.Listing, error) {
	l := lister{inbox: in, cursor: parseCursor(from)}
	c := &l.cursor
	if c.Backlog == nil {
		switch page, err := l.read(ctx, place{HasRead: true, Until: c.Since}, c.condition()); {
		case rest.Is(err, rest.Unchanged):
			c.Unchanged = min(c.Unchanged+1, trustedAnswers)
		case err != nil:
			return forge.Listing{}, err
		default:
			c.sawNewest(page)
		}
	}
	for c.Backlog != nil && len(l.pages) < pagesPerPoll {
		page, err := l.read(ctx, *c.Backlog, rest.Version{})
		if err != nil {
			return forge.Listing{}, err
		}
		if page.place == (place{}) { // the start of the import
			c.advance(page)
		}
		c.Backlog = page.next()
	}
	l.listing.HasMore = c.Backlog != nil
	return l.finish()
}

// Explore implements forge.Inbox. It goes round the unread notifications, a page at a time.
func (in inbox) Explore(ctx context.Context, from forge.Cursor) (forge.Listing, error) {
	l := lister{inbox: in, cursor: parseCursor(from)}
	if l.cursor.Exploring == nil {
		return forge.Listing{}, nil
	}
	page, err := l.read(ctx, *l.cursor.Exploring, rest.Version{})
	if err != nil {
		return forge.Listing{}, err
	}
	l.cursor.explored(page)
	return l.finish()
}

func (l *lister) read(ctx context.Context, at place, unless rest.Version) (inboxPage, error) {
	page, err := readPage(ctx, l.client, at, unless)
	if len(l.pages) == 0 {
		l.listing.Now = model.At(rest.Date(page.header))
	}
	if seconds, err := strconv.ParseUint(page.header.Get("X-Poll-Interval"), 10, 31); err == nil {
		l.listing.Interval = time.Duration(seconds) * time.Second
	}
	if err == nil {
		l.pages = append(l.pages, page)
		l.cursor.IsUnordered = l.cursor.IsUnordered || !page.isOrdered()
	}
	return page, err
}

func (l *lister) finish() (forge.Listing, error) {
	for _, page := range l.pages {
		for _, n := range page.entries {
			l.listing.Notifications = append(l.listing.Notifications, n.translate(l.url))
		}
		l.listing.Spans = append(l.listing.Spans, page.spans(l.cursor.IsUnordered)...)
	}
	text, err := json.Marshal(l.cursor)
	l.listing.Cursor = forge.Cursor(text)
	return l.listing, err
}
