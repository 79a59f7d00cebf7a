package gitea

import (
	"context"
	"encoding/json"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
)

const (
	pagesPerPoll = 4
	// commitLag is how long after its date a change may become visible.
	commitLag = 5 * time.Second
	// setBackReach is how far back a poll looks once it finds the forge's clock set back. Explore finds what is older.
	setBackReach = time.Hour
)

// cursor is what a forge.Cursor holds. Its times are by the forge's clock.
type cursor struct {
	// Since is the earliest date that a change can have which the last scan did not see.
	Since model.Time `json:"since,omitzero"`
	// ScannedAt is when the last scan began, and Newest the date of the first entry then.
	ScannedAt model.Time `json:"scanned_at,omitzero"`
	Newest    model.Time `json:"newest,omitzero"`
	// Scan is set while one is unfinished.
	Scan *scan `json:"scan,omitzero"`
	// IsLong is set if the list has more than the page that every poll reads. Explored is how far Explore has got in it.
	IsLong   bool     `json:"long,omitzero"`
	Explored position `json:"explored,omitzero"`
}

// scan reads the list from its head back to a date. What changes meanwhile moves to the head, where the next scan finds it.
type scan struct {
	At           position   `json:"at,omitzero"`
	Since        model.Time `json:"since,omitzero"`
	IsUnreadOnly bool       `json:"unread_only,omitzero"`
	// PriorNewest is the cursor's Newest from before this scan.
	PriorNewest model.Time `json:"prior_newest,omitzero"`
	// HasCounted is set once one second has taken several pages.
	HasCounted bool `json:"counted,omitzero"`
}

// readCursor starts an import if there is no cursor that it can read.
func readCursor(text forge.Cursor) (c cursor) {
	if json.Unmarshal([]byte(text), &c) != nil {
		return cursor{Scan: &scan{IsUnreadOnly: true}}
	}
	return c
}

func (c *cursor) text() (forge.Cursor, error) {
	text, err := json.Marshal(c)
	return forge.Cursor(text), err
}

// Poll implements forge.Inbox. It always reads a whole first page, and does not ask for only what has
// changed, because losing access to a thread and deleting one change no date.
func (in inbox) Poll(ctx context.Context, from forge.Cursor) (listing forge.Listing, err error) {
	c := readCursor(from)
	isNewScan := c.Scan == nil || c.ScannedAt == 0
	if c.Scan == nil {
		c.Scan = &scan{Since: c.Since, PriorNewest: c.Newest}
	}
	for i := 0; i < pagesPerPoll && c.Scan != nil; i++ {
		page, err := in.readPage(ctx, c.Scan.At, c.Scan.IsUnreadOnly)
		if err != nil {
			return forge.Listing{}, err
		}
		if i == 0 {
			listing.Now = page.now
		}
		if i == 0 && isNewScan {
			c.begin(page)
		}
		page.addTo(&listing, func(n notification) bool { return n.IsUnread || n.UpdatedAt.Time >= c.Scan.Since })
		// Only the head is complete: further down, a missing entry may have moved up. If
		// the clock was set back, one may also have moved down.
		if page.at == (position{}) && c.Scan.PriorNewest <= page.now {
			listing.Spans = append(listing.Spans, page.span())
		}
		c.Scan = c.Scan.after(page, c.ScannedAt)
	}
	listing.HasMore = c.Scan != nil
	listing.Cursor, err = c.text()
	return listing, err
}

// begin notes, from the first page of a scan, where the next scan will have to go back to.
func (c *cursor) begin(head inboxPage) {
	if head.now < c.ScannedAt.Add(-commitLag) {
		c.Scan.Since = min(c.Scan.Since, head.now.Add(-setBackReach))
	}
	since := head.now.Add(-commitLag)
	if !c.Scan.IsUnreadOnly {
		// The time in a header may be a proxy's, and ahead of the clock that dates the entries.
		since = min(since, max(c.Since, head.newest.Add(time.Second)))
	}
	c.Since, c.ScannedAt, c.Newest, c.IsLong = max(0, since), head.now, head.newest, head.total > len(head.entries)
}

// after is the scan once it has read a page, or nil if that was its last.
func (s scan) after(page inboxPage, began model.Time) *scan {
	next, hasMore := page.next(s.Since)
	s.HasCounted = s.HasCounted || page.at.Passed > 0
	switch {
	case hasMore && began < page.oldest && page.oldest <= s.PriorNewest:
		// The rest of what is dated in the future was there before the clock was set back.
		s.At = position{Before: began}
	case hasMore:
		s.At = next
	case s.HasCounted && !s.IsUnreadOnly:
		// A database may order the entries of one second differently for each page, and so leave some
		// out. After "mark all read" the list of the unread is short, and settles which they are.
		s.At, s.IsUnreadOnly = position{}, true
	default:
		return nil
	}
	return &s
}

// Explore implements forge.Inbox. It goes round the whole list, a page at a time, for what has become hidden or visible again.
func (in inbox) Explore(ctx context.Context, from forge.Cursor) (forge.Listing, error) {
	c := readCursor(from)
	if !c.IsLong {
		return forge.Listing{}, nil
	}
	page, err := in.readPage(ctx, c.Explored, false)
	if err != nil {
		return forge.Listing{}, err
	}
	listing := forge.Listing{Now: page.now}
	page.addTo(&listing, func(n notification) bool { return n.IsUnread })
	c.Explored, _ = page.next(0)
	listing.Cursor, err = c.text()
	return listing, err
}

// addTo lists the entries that are wanted, and all that are hidden.
func (p inboxPage) addTo(listing *forge.Listing, isWanted func(notification) bool) {
	for _, n := range p.entries {
		if n.Repo == nil {
			listing.HiddenIDs = append(listing.HiddenIDs, n.id())
		} else if isWanted(n) {
			listing.Notifications = append(listing.Notifications, n.notification())
		}
	}
}

// span is the period that the first page has in full. Its last second may go on in the next page.
func (p inboxPage) span() forge.Span {
	if len(p.entries) >= p.total {
		return forge.Span{}
	}
	return forge.Span{After: p.oldest}
}
