// Package live keeps open pages current: it tells browser tabs when to poll, and knows
// who has which thread open. It keeps all of that in memory and writes nothing.
package live

import (
	"belfry/app/hub/access"
	"belfry/db"
)

// Live knows the open tabs.
type Live struct {
	db      *db.DB
	access  *access.Access
	tabs    tabs
	present presence
}

// New makes the service.
func New(database *db.DB, access *access.Access) *Live { return &Live{db: database, access: access} }
