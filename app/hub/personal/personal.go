// Package personal brings people their notifications with their own tokens, so that they
// need no owner's rights and no webhook, and takes what they read back to the forge.
//
// Begin with poll.run in poll.go. A poll has three steps, and each stores what it has done,
// so that the next can go on after a crash:
//
//   - It lists the notifications that have changed. Each becomes a row of token_threads, which
//     is due if its thread has to be read (list.go, and upkeep.go for the forge's other lists).
//   - It reads the history of each due thread, and hands the changes to package ingest (read.go).
//     What counts as news is in telling.go, and what a notification still needs then is in settle.go.
//   - It sends the marks that wait (marks.go).
//
// A row also gives its owner access to its thread, until the forge hides that (check.go, hidden.go).
package personal

import (
	"log/slog"
	"sync"

	"belfry/app/config"
	"belfry/app/hub/access"
	"belfry/app/hub/activity"
	"belfry/app/hub/ingest"
	"belfry/app/hub/live"
	"belfry/app/hub/notify"
	"belfry/db"
)

// Tokens manages and polls people's own tokens.
type Tokens struct {
	db       *db.DB
	cfg      config.Config
	log      *slog.Logger
	keys     access.Keys
	live     *live.Live
	notifier *notify.Notifier
	activity *activity.Activity
	ingester *ingest.Ingester
	polling  sync.Map // model.ConnectionID → *semaphore.Weighted, see pollsPerForge
}

// New makes the service.
func New(database *db.DB, cfg config.Config, log *slog.Logger, keys access.Keys, live *live.Live, notifier *notify.Notifier, actions *activity.Activity, ingester *ingest.Ingester) *Tokens {
	return &Tokens{db: database, cfg: cfg, log: log, keys: keys, live: live, notifier: notifier, activity: actions, ingester: ingester}
}
