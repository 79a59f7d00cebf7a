package activity

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// Action is someone doing something to a thread, inside one transaction.
type Action struct {
	Actor model.Person
	// At is when it happened: now for a local action, and by the forge's clock for a forge's.
	At model.Time
	// IsQuiet makes the action store its state but emit no event.
	IsQuiet bool
	// Owner is set if someone's own token brought the action, and not the team's webhook or sync.
	Owner *Owner
	// OnEmit, if set, is called with each event and the number of people who were notified.
	OnEmit func(kind model.EventKind, people int)

	ctx      context.Context
	tx       *db.Tx
	activity *Activity
}

// Subscribe adds a reason for a person to be notified of a thread. Someone who has unsubscribed
// stays unsubscribed.
func (a Action) Subscribe(thread model.Thread, person model.PersonID, reason model.Reason) error {
	if person == 0 || reason == 0 {
		return nil
	}
	return model.Wrap(a.tx.AddParticipant(a.ctx, thread.ID, person, model.Reasons(reason)), "subscribe person %d to thread %d", person, thread.ID)
}

// Save stores a changed thread, and tells its open pages to poll.
func (a Action) Save(thread model.Thread) error {
	a.nudge(thread)
	return model.Wrap(a.tx.SaveThread(a.ctx, thread), "save thread %d", thread.ID)
}

// nudge tells a thread's open pages to poll. Emit does so too, so this is for a change that may announce nothing.
func (a Action) nudge(thread model.Thread) { a.activity.live.NudgeThread(a.tx, thread.ID) }

// nudgeInboxes tells people's open pages that their inbox has changed.
func (a Action) nudgeInboxes(users []model.UserID) {
	a.activity.live.NudgeInboxes(a.tx, model.Map(users, func(user model.UserID) model.Recipient { return model.Recipient{UserID: user} })...)
}
