// Package paths reads the paths that pull requests change from their forges. Whoever needs them calls
// db.Tx.WantPaths, and activity.Action.ReceivePaths does what follows once they have come.
//
// Begin with ReadPaths in read.go. token.go chooses the token, and outcome.go records how a read went.
// list.go serves the reading pane.
package paths

import (
	"log/slog"
	"sync"

	"belfry/app/config"
	"belfry/app/hub/access"
	"belfry/app/hub/activity"
	"belfry/app/hub/connection"
	"belfry/db"
)

// PathReader reads and stores the paths of pull requests.
type PathReader struct {
	db       *db.DB
	cfg      config.Config
	log      *slog.Logger
	keys     access.Keys
	activity *activity.Activity
	forges   *connection.Forges
	quotas   sync.Map // tokenID → *quota
}

// New makes the service.
func New(database *db.DB, cfg config.Config, log *slog.Logger, keys access.Keys, actions *activity.Activity, forges *connection.Forges) *PathReader {
	return &PathReader{db: database, cfg: cfg, log: log, keys: keys, activity: actions, forges: forges}
}
