package activity

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// Action is someone doing something to a thread, inside one transaction.
type Action struct {
	Actor model.Person
	// At is when it happened: now, or by the forge's clock.
	At model.Time
	// IsQuiet brings the state up to date and tells nobody.
	IsQuiet bool
	// OnEmit, if set, learns of each event and how many people heard of it.
	OnEmit func(kind model.EventKind, people int)

	ctx      context.Context
	tx       *db.Tx
	activity *Activity
}

// isNews reads the result of a query that records an announcement: it is news if that added a row.
func isNews(added int64, err error) (bool, error) {
	if err != nil {
		return false, fmt.Errorf("record the announcement: %w", err)
	}
	return added > 0, nil
}

// Subscribe gives a person a reason to hear of a thread. It does not undo an unsubscribe.
func (a Action) Subscribe(thread model.Thread, person model.PersonID, reason model.Reason) error {
	if person == 0 || reason == 0 {
		return nil
	}
	return a.tx.AddParticipant(a.ctx, thread.ID, person, model.Reasons(reason))
}

// Save stores a changed thread, and has its open pages look again.
func (a Action) Save(thread model.Thread) error {
	a.activity.live.NudgeThread(a.tx, thread.ID)
	return a.tx.SaveThread(a.ctx, thread)
}
