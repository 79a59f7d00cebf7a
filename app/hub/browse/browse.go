// Package browse reads repositories and threads for their pages, whether they are local
// or on a connected forge. It changes nothing.
//
// There is a file for each page: directory.go for the list of repositories, repo.go for one
// repository and thread.go for one thread, with its timeline in timeline.go.
// Begin with RepoOverview in repo.go, the simplest.
package browse

import (
	"belfry/app/hub/access"
	"belfry/app/hub/inbox"
	"belfry/app/hub/live"
	"belfry/db"
)

// Catalog lists and describes the repositories and threads that someone may read.
type Catalog struct {
	db      *db.DB
	access  *access.Access
	live    *live.Live
	inboxes *inbox.Inboxes
}

// New makes the service.
func New(database *db.DB, access *access.Access, live *live.Live, inboxes *inbox.Inboxes) *Catalog {
	return &Catalog{db: database, access: access, live: live, inboxes: inboxes}
}
