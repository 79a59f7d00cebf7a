// Package ingest applies a forge's changes, whether a webhook brought them or a catch-up read
// them from the forge's API. It finds or creates the repository, people and thread that a
// change describes, and calls the actions of package activity.
//
// Begin with Ingester.Apply in apply.go, which lists the steps that a change goes through.
// The Resolver, in the resolve files, turns the forge's ids and names into Belfry's rows.
// The other files each handle one kind of change or one of the rules below.
//
// A change says what happened ("Bob was asked for a review") and also carries a description:
// the repository and the thread as they stood at that moment. Forges redeliver webhooks and
// send them out of order, and a catch-up reads again what a webhook has already brought. So:
//
//   - Each fact is announced once, however often it arrives.
//   - An older description does not overwrite a newer one (thread.go, resolve_repo.go). What
//     happened is still announced: a comment that arrives late is still a new comment.
//   - Older and newer are decided by the forge's dates, which count whole seconds and may be
//     wrong. A date in the future is corrected first (dates.go).
//   - A late change does not bring back what was deleted (delete.go).
//   - An older text does not overwrite the excerpt of a newer one (excerpt.go).
//   - Whatever takes access away applies at once, whatever its date (restrict.go).
//   - What a person's own token brings is theirs alone, until the team brings it too (owner.go).
package ingest

import "belfry/app/hub/activity"

// Ingester applies changes.
type Ingester struct{ activity *activity.Activity }

// New makes the service.
func New(activity *activity.Activity) *Ingester { return &Ingester{activity: activity} }
