// Package ingest applies a forge's changes, however they reached Belfry. It finds or creates
// the repository, people and thread that a change describes, and calls the actions of package
// activity. Changes may come twice and in any order: each fact is announced once, and an
// older description does not undo a newer one.
package ingest

import "belfry/app/hub/activity"

// Ingester applies changes.
type Ingester struct{ activity *activity.Activity }

// New makes the service.
func New(activity *activity.Activity) *Ingester { return &Ingester{activity: activity} }
