package inbox

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// A triage can be undone until later ones have changed this many lines.
const undoLines = 200

// Undoable is someone's latest triage, which is the one that Undo accepts. Its id is zero if there is none.
func (s *Inboxes) Undoable(ctx context.Context, user model.User) (model.Triage, error) {
	return latestTriage(ctx, s.db.Queries, user)
}

func latestTriage(ctx context.Context, q *db.Queries, user model.User) (model.Triage, error) {
	row, err := db.OrZero(q.LatestTriage(ctx, user.ID))
	return model.Triage{ID: row.ID, Action: model.TriageAction(row.Verb), Lines: row.Lines, WakesAt: row.WakesAt},
		model.Wrap(err, "read the latest triage of user %d", user.ID)
}

// Undone is the result of an undo.
type Undone struct {
	model.Triage
	Restored int64        // how many of its lines were put back
	Next     model.Triage // the one that can be undone next
}

// Undo takes back someone's latest triage. The one before it then becomes their latest.
func (s *Inboxes) Undo(ctx context.Context, user model.User, id int64) (undone Undone, err error) {
	ctx = context.WithoutCancel(ctx) // it goes on if the browser leaves
	err = s.db.WriteUntilDone(ctx, func(tx *db.Tx) (bool, error) { return s.undoSome(ctx, tx, user, id, &undone) })
	return undone, model.Wrap(err, "undo the latest action of user %d", user.ID)
}

// undoSome takes back one slice of a triage, and tells whether more may be left.
func (s *Inboxes) undoSome(ctx context.Context, tx *db.Tx, user model.User, id int64, undone *Undone) (more bool, err error) {
	if undone.ID == 0 {
		if undone.Triage, err = latestTriage(ctx, tx.Queries, user); err != nil {
			return false, err
		}
		if id == 0 || undone.ID != id {
			return false, model.Refuse(model.KindNotFound, "only your latest action can be undone, and only once")
		}
	}
	restored, more, err := tx.RevertTriage(ctx, undone.Triage, user.ID, triageSlice)
	if err != nil {
		return false, fmt.Errorf("undo triage %d: %w", id, err)
	}
	undone.Restored += restored
	if !more {
		if err := tx.DeleteTriage(ctx, id); err != nil {
			return false, fmt.Errorf("delete triage %d: %w", id, err)
		}
		if undone.Next, err = latestTriage(ctx, tx.Queries, user); err != nil {
			return false, err
		}
	}
	next, err := db.OrZero(tx.NextSnoozeEnd(ctx))
	if err != nil {
		return false, fmt.Errorf("read when the next snooze ends: %w", err)
	}
	s.live.NudgeInboxes(tx, model.Recipient{UserID: user.ID})
	return more, model.Wrap(tx.Schedule(db.SnoozeQueue, 0, next), "schedule the end of a snooze")
}
