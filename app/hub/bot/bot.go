// Package bot lets administrators mark accounts as bots, where a forge does not say so itself.
//
// A mark sets people.is_bot, which is all that the rest of Belfry reads. A mark for a login that
// has not been seen waits until package ingest meets it. lines.go brings the inboxes up to date.
package bot

import (
	"belfry/app/hub/live"
	"belfry/db"
)

// Bots keeps the marks.
type Bots struct {
	db   *db.DB
	live *live.Live
}

// New makes the service.
func New(database *db.DB, live *live.Live) *Bots { return &Bots{db: database, live: live} }
