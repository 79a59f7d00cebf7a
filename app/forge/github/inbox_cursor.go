package github

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

const (
	// listingDelay is how long after its date a notification may first be listed.
	listingDelay = 30 * time.Second
	// trustedAnswers is how many times in a row "304 Not Modified" is believed while something is unread.
	trustedAnswers = 4
)

// cursor is what a forge.Cursor holds.
type cursor struct {
	// Since is the time before which every change has been listed, or will be by Backlog.
	Since model.Time `json:"since,omitzero"`
	// Backlog is the rest of an import or a catch-up, and Exploring is where Explore goes on. Either is nil if there is nothing to read.
	Backlog   *place `json:"backlog,omitzero"`
	Exploring *place `json:"exploring,omitzero"`
	// IsUnordered is set once a page was not in the order of its dates. GitHub can move a notification's
	// date and leave it in its place. A part of such a list proves nothing about those that it lacks.
	IsUnordered bool `json:"unordered,omitzero"`

	// These describe the newest page, as it was last read.
	Version   rest.Version `json:"version,omitzero"`
	Checksum  uint32       `json:"checksum,omitzero"`
	UnreadIDs []string     `json:"unread,omitzero"`
	// Unchanged counts the answers "304 Not Modified" since then.
	Unchanged int `json:"unchanged,omitzero"`
	// MissesReads is set once the page has kept its version although something on it was read.
	MissesReads bool `json:"misses_reads,omitzero"`
}

// parseCursor takes a cursor that it cannot read for none, which starts an import.
func parseCursor(text forge.Cursor) cursor {
	var c cursor
	if json.Unmarshal([]byte(text), &c) != nil {
		return cursor{Backlog: &place{}}
	}
	return c
}

// condition is the version that the newest page must have lost to be worth reading.
//
// Reading a notification on GitHub does not move Last-Modified, and GitHub does not promise that it
// changes the ETag. So while anything is unread, the page is now and then read without a
// condition, and always if that has once shown a read that the version hid.
func (c *cursor) condition() rest.Version {
	if len(c.UnreadIDs) > 0 && (c.MissesReads || c.Unchanged >= trustedAnswers) {
		return rest.Version{}
	}
	return c.Version
}

// versionOf prefers the ETag, unless it is the empty W/"" that GitHub has been seen to give every page of this list.
func versionOf(header http.Header) rest.Version {
	version := rest.VersionOf(header)
	if strings.Trim(strings.TrimPrefix(version.ETag, "W/"), `"`) == "" {
		return rest.Version{LastModified: version.LastModified}
	}
	return rest.Version{ETag: version.ETag}
}

// sawNewest records the newest page, and plans what else has to be read.
func (c *cursor) sawNewest(page inboxPage) {
	version, unread, hasNews := versionOf(page.header), page.unreadIDs(), page.checksum() != c.Checksum
	if version == c.Version && !hasNews && !slices.Equal(unread, c.UnreadIDs) {
		c.MissesReads = true
	}
	if hasNews {
		c.Backlog = page.next()
	}
	if (hasNews || c.Version == rest.Version{}) && !page.isLast() && c.Exploring == nil {
		c.Exploring = &place{}
	}
	c.Version, c.UnreadIDs, c.Unchanged = version, unread, 0
	c.advance(page)
}

// advance records that a listing has begun with this page.
func (c *cursor) advance(first inboxPage) {
	c.Checksum = first.checksum()
	if now := model.At(rest.Date(first.header)); now != 0 {
		c.Since = now.Add(-listingDelay)
	} else if len(first.entries) > 0 {
		c.Since = first.entries[0].UpdatedAt.Time
	}
}

// explored moves Explore on from this page. It starts again at the top, unless the newest page has all that is unread.
func (c *cursor) explored(page inboxPage) {
	next := page.next()
	isOnNewestPage := func(id string) bool { return slices.Contains(c.UnreadIDs, id) }
	switch {
	case next == nil && page.Before == 0 && len(slices.DeleteFunc(page.unreadIDs(), isOnNewestPage)) == 0:
	case next == nil:
		next = &place{}
	case !next.HasRead && (c.IsUnordered || next.Skip > 0):
		// No span will show what has been read, so the list has to.
		next = &place{HasRead: true, Before: next.Before}
	}
	c.Exploring = next
}
