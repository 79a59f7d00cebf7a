// Package live keeps open pages current: it tells browser tabs when to poll, and knows
// who has which thread open. It keeps all of that in memory and writes nothing.
//
// Begin with Pulse in pulse.go, which answers the poll of a thread's page. A page may also hold
// a socket, which is a Tab (tab.go). The socket carries no content: it only says "poll now",
// after another service has called NudgeThread or NudgeInboxes.
package live

import (
	"belfry/app/hub/access"
	"belfry/db"
)

// Live knows the open tabs.
type Live struct {
	db       *db.DB
	access   *access.Access
	tabs     tabRegistry
	presence presence
}

// New makes the service.
func New(database *db.DB, access *access.Access) *Live { return &Live{db: database, access: access} }
