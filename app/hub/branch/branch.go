// Package branch holds what people and the clock do about a failing default branch: taking it,
// telling a team that nobody has, and closing its thread when no further result has come.
// Opening and closing that thread as pushes and results arrive is in package activity.
package branch

import (
	"belfry/app/hub/activity"
	"belfry/db"
)

// Branches is the service.
type Branches struct {
	db       *db.DB
	activity *activity.Activity
}

// New makes the service.
func New(database *db.DB, activity *activity.Activity) *Branches {
	return &Branches{db: database, activity: activity}
}
