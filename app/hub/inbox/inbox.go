// Package inbox is what a person sees of their notifications: the lines of the inbox and
// their triage, Reviews, and the history. It also holds what they watch and subscribe to.
package inbox

import (
	"belfry/app/config"
	"belfry/app/hub/access"
	"belfry/app/hub/live"
	"belfry/app/hub/notify"
	"belfry/db"
)

// Inboxes reads and changes people's inboxes.
type Inboxes struct {
	db       *db.DB
	cfg      config.Config
	access   *access.Access
	live     *live.Live
	notifier *notify.Notifier
	badges   db.Badges
}

// New makes the service.
func New(database *db.DB, cfg config.Config, access *access.Access, live *live.Live, notifier *notify.Notifier) *Inboxes {
	return &Inboxes{db: database, cfg: cfg, access: access, live: live, notifier: notifier}
}
