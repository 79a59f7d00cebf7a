// Package local manages the organizations, repositories and threads that live in Belfry
// itself. It checks input and permissions, and then calls the actions of package activity.
//
// Begin with onThread in action.go, which finds a thread and checks the caller's permission for
// most use cases, and then read a short one such as Comment. Organizations, teams and
// repositories cause no events, and are changed directly, in the org and repo files.
package local

import (
	"belfry/app/hub/access"
	"belfry/app/hub/activity"
	"belfry/db"
)

// Local changes local organizations, repositories and threads.
type Local struct {
	db       *db.DB
	access   *access.Access
	activity *activity.Activity
}

// New makes the service.
func New(database *db.DB, access *access.Access, activity *activity.Activity) *Local {
	return &Local{db: database, access: access, activity: activity}
}
