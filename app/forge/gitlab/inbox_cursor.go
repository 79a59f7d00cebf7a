package gitlab

import (
	"encoding/json"
	"fmt"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// cursor is what a forge.Cursor holds.
type cursor struct {
	ImportedAt model.Time `json:"imported_at"`

	// Poll has listed all the to-dos up to the id ListedID. While it walks
	// through the newer ones over several calls, NewestID is the highest that it has seen.
	ListedID int64 `json:"listed_id,omitzero"`
	NewestID int64 `json:"newest_id,omitzero"`
	Walk     walk  `json:"walk,omitzero"`
	// Version is that of the first page of to-dos, and HasOlder says that there is a second.
	Version  rest.Version `json:"version,omitzero"`
	HasOlder bool         `json:"has_older,omitzero"`

	// Turn is the index of what Explore reads next.
	Turn int `json:"turn,omitzero"`
	// Places are by the name of a followedList.
	Places map[string]place `json:"places,omitzero"`
	// Joined are in the order in which Explore will read them. It has seen the person's comments up to CommentedAt.
	Joined      []joinedThread `json:"joined,omitzero"`
	CommentedAt model.Time     `json:"commented_at,omitzero"`
	// OlderPage is the last page that Explore read of the older to-dos, and OlderRounds how often it has reached their end.
	OlderPage   int `json:"older_page,omitzero"`
	OlderRounds int `json:"older_rounds,omitzero"`
}

// place is how far a list of threads has been read, in the order of their updates.
type place struct {
	After model.Time `json:"after"`
	// Pages is how many pages from After on have been read.
	Pages int `json:"pages,omitzero"`
}

// readCursor starts over if it cannot read the text, which only lists again what is known.
func readCursor(text forge.Cursor) cursor {
	var c cursor
	if json.Unmarshal([]byte(text), &c) != nil {
		return cursor{}
	}
	return c
}

// start is the earliest update of a followed thread that can hold news.
func (c cursor) start() model.Time { return c.ImportedAt.Add(-settlingTime) }

// addTo ends a listing with the cursor.
func (c cursor) addTo(listing forge.Listing) (forge.Listing, error) {
	text, err := json.Marshal(c)
	if err != nil {
		return forge.Listing{}, fmt.Errorf("write the cursor: %w", err)
	}
	listing.Cursor = forge.Cursor(text)
	return listing, nil
}
