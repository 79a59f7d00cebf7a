package inbox

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// triageSlice is how many lines one transaction of a triage, or of its undoing, changes.
const triageSlice = 500

// TriageRequest asks for an action on the lines of some threads, or on all that a filter picks.
type TriageRequest struct {
	Action  model.TriageAction
	Threads []model.ThreadID
	All     bool
	Filter  model.InboxFilter // only its Through applies to Threads
	Until   string            // the end of a snooze
	// SparesOnlyUnread lets the action reach one of Threads above Through, once its news has been read.
	SparesOnlyUnread bool
}

// triageMarks lists the actions that someone's own token does on the forge too.
var triageMarks = map[model.TriageAction]model.Mark{model.MarkRead: model.MarkedRead, model.MarkDone: model.MarkedDone}

// Triage carries out an action. It skips lines that the action would not
// change, and threads that have no line or that the person may not read.
func (s *Inboxes) Triage(ctx context.Context, user model.User, in TriageRequest) (model.Triage, error) {
	if in.All == (len(in.Threads) > 0) {
		return model.Triage{}, model.Invalid("thread_ids", "give either these or all: true")
	}
	triage, now := model.Triage{Action: in.Action}, s.db.Now()
	var err error
	if in.Action == model.Snooze {
		if triage.WakesAt, err = parseSnoozeEnd(in.Until, now, user); err != nil {
			return triage, err
		}
	}
	picked := db.PickedThreads{Threads: in.Threads, Through: in.Filter.Through, SparesOnlyUnread: in.SparesOnlyUnread}
	if in.All {
		// The lines are found outside the writer. One that has news before its slice comes is above Through, and is spared.
		picked = db.PickedThreads{}
		if picked.Threads, picked.Through, err = s.db.LinesToTriage(ctx, in.Action, s.inboxView(user, in.Filter)); err != nil {
			return triage, fmt.Errorf("list the lines to triage for user %d: %w", user.ID, err)
		}
	}
	ctx = context.WithoutCancel(ctx) // it goes on if the browser leaves
	for slice := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(picked.Threads))), triageSlice) {
		picked.Threads = slice
		if err := s.db.Write(ctx, func(tx *db.Tx) error { return s.triageSome(ctx, tx, user.ID, &triage, picked) }); err != nil {
			return triage, err
		}
	}
	if in.All {
		triage.Spared = 0
	}
	if triage.Lines == 0 {
		triage.WakesAt = 0
	}
	return triage, nil
}

// triageSome carries out a triage on some of its threads, and adds them to its counts. It is recorded once it changes a line.
func (s *Inboxes) triageSome(ctx context.Context, tx *db.Tx, user model.UserID, triage *model.Triage, picked db.PickedThreads) (err error) {
	if triage.ID == 0 {
		if triage.ID, err = tx.InsertTriage(ctx, user, string(triage.Action), triage.WakesAt); err != nil {
			return fmt.Errorf("record a triage for user %d: %w", user, err)
		}
	}
	if isKept, err := tx.HasTriage(ctx, triage.ID); err != nil || !isKept { // It has been undone meanwhile.
		return model.Wrap(err, "look for triage %d", triage.ID)
	}
	lines, spared, err := tx.PickThreads(ctx, *triage, user, picked)
	if err != nil {
		return fmt.Errorf("pick the lines to triage for user %d: %w", user, err)
	}
	triage.Lines, triage.Spared = triage.Lines+lines, triage.Spared+spared
	if triage.Lines == 0 {
		id := triage.ID
		triage.ID = 0
		return model.Wrap(tx.DeleteTriage(ctx, id), "delete empty triage %d", id)
	}
	if err := tx.SetTriageLines(ctx, triage.Lines, triage.ID); err != nil {
		return fmt.Errorf("save the line count of triage %d: %w", triage.ID, err)
	}
	if err := tx.TrimTriages(ctx, user, undoLines); err != nil {
		return fmt.Errorf("delete the old triages of user %d: %w", user, err)
	}
	if err := tx.ApplyTriage(ctx, *triage, user, picked.Threads); err != nil {
		return fmt.Errorf("apply triage %d: %w", triage.ID, err)
	}
	if mark := triageMarks[triage.Action]; mark != "" && access.MayUseOwnToken(ctx) {
		if err := tx.QueueTriageMarks(ctx, user, mark, triage.ID, picked.Threads); err != nil {
			return fmt.Errorf("queue the marks of triage %d: %w", triage.ID, err)
		}
	}
	s.live.NudgeInboxes(tx, model.Recipient{UserID: user})
	return model.Wrap(tx.Schedule(db.SnoozeQueue, 0, triage.WakesAt), "schedule the end of a snooze")
}

func parseSnoozeEnd(text string, now model.Time, user model.User) (model.Time, error) {
	until, err := input.ParseUntil("until", text, now, user.Zone())
	if err != nil {
		return 0, err
	}
	if until == 0 {
		return 0, model.Invalid("until", `a snooze needs an end: a time, a duration such as 2h, or "tomorrow"`)
	}
	return until, nil
}

// EndSnoozes takes one batch of lines whose snooze is over, and moves each to the top of its inbox, unread.
func (s *Inboxes) EndSnoozes(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		lines, err := tx.LinesToWake(ctx, tx.Now)
		if err != nil {
			return fmt.Errorf("list the lines whose snooze is over: %w", err)
		}
		for _, line := range lines {
			newest, err := tx.NewestPosition(ctx, line.UserID)
			if err != nil {
				return fmt.Errorf("read the newest inbox position of user %d: %w", line.UserID, err)
			}
			s.live.NudgeInboxes(tx, model.Recipient{UserID: line.UserID})
			if err := tx.WakeLine(ctx, newest+1, line.ThreadID, line.UserID); err != nil {
				return fmt.Errorf("end the snooze of thread %d for user %d: %w", line.ThreadID, line.UserID, err)
			}
			if err := tx.UnreadNotification(ctx, line.ThreadID, line.UserID, line.ShownEventID); err != nil {
				return fmt.Errorf("mark thread %d unread for user %d: %w", line.ThreadID, line.UserID, err)
			}
		}
		return nil
	})
}
