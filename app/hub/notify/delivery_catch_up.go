package notify

import (
	"context"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// longestCatchUp bounds the hold, so that a catch-up that cannot finish keeps nothing back for ever.
const longestCatchUp = 2 * time.Hour

// HoldForCatchUp holds the mail, push and chat of an event that someone's own token has brought late, so that
// all that they missed leaves as one roll-up.
func (s *Notifier) HoldForCatchUp(ctx context.Context, tx *db.Tx, event model.Event) error {
	err := tx.HoldDeliveriesOf(ctx, db.HoldDeliveriesOfParams{
		ThreadID: event.Thread.ID, UserID: event.OwnerID, EventID: event.ID,
		Cause: model.CauseCatchUp, Detail: "Held until Belfry has caught up with your forge", DueAt: tx.Now.Add(longestCatchUp),
	})
	return model.Wrap(err, "hold the deliveries of event %d", event.ID)
}

// ReleaseHeld ends HoldForCatchUp. The person's hours and pauses still apply.
func (s *Notifier) ReleaseHeld(ctx context.Context, tx *db.Tx, user model.UserID) error {
	return wantRetime(ctx, tx, user)
}
