package inbox

import (
	"context"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// TriageRequest asks for an action on the lines of some threads, or on all that a filter picks.
type TriageRequest struct {
	Action  model.TriageAction
	Threads []model.ThreadID
	All     bool
	Filter  model.InboxFilter // only its Through applies to Threads
	Until   string            // the end of a snooze
}

// Triage carries out an action. It passes over lines that the action would not
// change, and threads that have no line or that the person may not read.
func (s *Inboxes) Triage(ctx context.Context, user model.User, in TriageRequest) (model.Triage, error) {
	if in.All == (len(in.Threads) > 0) {
		return model.Triage{}, model.Invalid("thread_ids", "give either these or all: true")
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (triage model.Triage, err error) {
		triage.Action = in.Action
		if in.Action == model.Snooze {
			if triage.WakesAt, err = parseSnoozeEnd(in.Until, tx.Now, user); err != nil {
				return triage, err
			}
		}
		if triage.ID, err = tx.InsertTriage(ctx, user.ID, string(in.Action), triage.WakesAt); err != nil {
			return triage, err
		}
		if in.All {
			triage.Lines, err = tx.PickInView(ctx, triage, db.InboxView{InboxFilter: in.Filter, UserID: user.ID, Now: tx.Now})
		} else {
			triage.Lines, err = tx.PickThreads(ctx, triage, user.ID, in.Threads, in.Filter.Through)
		}
		if err != nil {
			return triage, err
		}
		if triage.Lines == 0 {
			// The action before this one can still be undone.
			return model.Triage{Action: in.Action}, tx.DeleteTriage(ctx, triage.ID)
		}
		if err := tx.DeleteOtherTriages(ctx, user.ID, triage.ID); err != nil {
			return triage, err
		}
		if err := tx.SetTriageLines(ctx, triage.Lines, triage.ID); err != nil {
			return triage, err
		}
		if err := tx.ApplyTriage(ctx, triage, user.ID); err != nil {
			return triage, err
		}
		s.live.NudgeInboxes(tx, model.Recipient{UserID: user.ID})
		return triage, tx.Schedule(db.SnoozeQueue, 0, triage.WakesAt)
	})
}

func parseSnoozeEnd(text string, now model.Time, user model.User) (model.Time, error) {
	until, err := input.ParseUntil("until", text, now, user.Zone())
	if err == nil && until == 0 {
		err = model.Invalid("until", `a snooze needs an end: a time, a duration such as 2h, or "tomorrow"`)
	}
	return until, err
}

// Undoable finds a triage that is still someone's latest.
func (s *Inboxes) Undoable(ctx context.Context, user model.User, id int64) (model.Triage, error) {
	return undoable(ctx, s.db.Queries, user, id)
}

func undoable(ctx context.Context, q *db.Queries, user model.User, id int64) (model.Triage, error) {
	row, err := q.LatestTriage(ctx, user.ID)
	if db.Missing(err) || err == nil && row.ID != id {
		return model.Triage{}, model.Refuse(model.KindNotFound, "only your latest action can be undone, and only once")
	}
	return model.Triage{ID: row.ID, Action: model.TriageAction(row.Verb), Lines: row.Lines, WakesAt: row.WakesAt}, err
}

// Undo takes back someone's latest triage, and counts the lines that it put back.
func (s *Inboxes) Undo(ctx context.Context, user model.User, id int64) (int64, error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (int64, error) {
		if _, err := undoable(ctx, tx.Queries, user, id); err != nil {
			return 0, err
		}
		lines, err := tx.RevertTriage(ctx, id, user.ID)
		if err != nil {
			return 0, err
		}
		if err := tx.DeleteTriage(ctx, id); err != nil {
			return 0, err
		}
		next, err := db.OrZero(tx.NextSnoozeEnd(ctx))
		if err != nil {
			return 0, err
		}
		s.live.NudgeInboxes(tx, model.Recipient{UserID: user.ID})
		return lines, tx.Schedule(db.SnoozeQueue, 0, next)
	})
}

// EndSnoozes brings some of the lines whose snooze is over back to the top of their inboxes, unread.
func (s *Inboxes) EndSnoozes(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		lines, err := tx.LinesToWake(ctx, tx.Now)
		if err != nil {
			return err
		}
		for _, line := range lines {
			newest, err := tx.NewestPosition(ctx, line.UserID)
			if err != nil {
				return err
			}
			s.live.NudgeInboxes(tx, model.Recipient{UserID: line.UserID})
			if err := tx.WakeLine(ctx, newest+1, line.ThreadID, line.UserID); err != nil {
				return err
			}
			if err := tx.UnreadNotification(ctx, line.ThreadID, line.UserID, line.ShownEventID); err != nil {
				return err
			}
		}
		return nil
	})
}
