package gitlab

import (
	"cmp"
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
)

const (
	// pendingTodos are listed by id, the highest first. The list leaves out those that are snoozed.
	pendingTodos = "/todos?state=pending"
	pagesPerPoll = 5
)

// Poll implements forge.Inbox. It lists no to-do that is done: those are missing from its spans.
func (in *inbox) Poll(ctx context.Context, from forge.Cursor) (forge.Listing, error) {
	c := readCursor(from)
	listedID := c.ListedID
	var listing forge.Listing
	var todos []todo
	for range pagesPerPoll {
		p, err := in.nextTodos(ctx, &c)
		if rest.Is(err, rest.Unchanged) {
			return forge.Listing{Cursor: from, Now: p.now}, nil
		}
		if err != nil {
			return forge.Listing{}, err
		}
		todos = append(todos, p.items...)
		listing.Spans, listing.Now = append(listing.Spans, spanOf(p)...), cmp.Or(listing.Now, p.now)
		if listing.HasMore = c.Walk.Next != 0; !listing.HasMore {
			break
		}
	}
	c.ImportedAt = cmp.Or(c.ImportedAt, listing.Now)
	listing.Notifications = in.notifications(todos, listedID)
	in.joinMentioning(&c, todos, listedID)
	c.trimJoined(listing.Now)
	return c.addTo(listing)
}

// nextTodos reads the page that the cursor is at. It moves the cursor to the next page only if this one has nothing but news.
func (in *inbox) nextTodos(ctx context.Context, c *cursor) (page[todo], error) {
	var unless rest.Version
	if c.Walk.Next == 0 {
		unless = c.Version
	}
	p, err := in.todoPage(ctx, unless, c.Walk.number(), pageSize)
	if err != nil {
		return p, err
	}
	if p.number == 1 {
		c.Version, c.HasOlder = p.version, p.hasNext
	}
	for _, t := range p.items {
		c.NewestID = max(c.NewestID, t.ID)
	}
	hasOnlyNews := !slices.ContainsFunc(p.items, func(t todo) bool { return t.ID <= c.ListedID })
	// An error for a list that never ends would leave the cursor there for good.
	if c.Walk = walkPast(c.Walk, p, hasOnlyNews); c.Walk.Next == 0 || c.Walk.Steps >= maxListPages {
		c.ListedID, c.Walk = c.NewestID, walk{}
	}
	return p, nil
}

func (in *inbox) todoPage(ctx context.Context, unless rest.Version, number, size int) (page[todo], error) {
	p, err := readPage[todo](ctx, in.client.Unless(unless), pendingTodos, number, size)
	p.items = slices.DeleteFunc(p.items, func(t todo) bool { return t.ID <= 0 })
	return p, err
}

// spanOf gives the period that a page covers, if it is known. The spans of two pages
// are never joined, since the list may have shifted between the two requests.
func spanOf(p page[todo]) []forge.Span {
	dated := slices.DeleteFunc(slices.Clone(p.items), func(t todo) bool { return t.CreatedAt.Time == 0 })
	if len(dated) == 0 && (p.number > 1 || p.hasNext) {
		return nil
	}
	var span forge.Span
	if p.number > 1 {
		span.Before = dated[0].date()
	}
	if p.hasNext {
		span.After = dated[len(dated)-1].date()
	}
	return []forge.Span{span}
}

// olderTodos reads the next page of those that Poll does not read again. Every other round
// has shorter pages, so that what lies between two spans in one round is inside one in the next.
func (in *inbox) olderTodos(ctx context.Context, c *cursor) (forge.Listing, error) {
	const shorterBy = 3
	p, err := in.todoPage(ctx, rest.Version{}, max(c.OlderPage, 1)+1, pageSize-c.OlderRounds%2*shorterBy)
	if c.OlderPage = p.number; !p.hasNext {
		c.OlderPage, c.OlderRounds = 0, c.OlderRounds+1
	}
	if err != nil {
		return forge.Listing{}, err
	}
	return forge.Listing{Notifications: in.notifications(p.items, c.ListedID), Spans: spanOf(p), Now: p.now}, nil
}
