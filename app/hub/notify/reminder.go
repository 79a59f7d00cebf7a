package notify

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// DueReminders lists the people whose reminder is due at now, and says when the next one is.
func DueReminders(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error) {
	users, err := q.DueReminders(ctx, now)
	if err != nil {
		return nil, 0, fmt.Errorf("list the reminders that are due: %w", err)
	}
	next, err = db.OrZero(q.NextReminder(ctx, now))
	return model.Map(users, func(user model.UserID) int64 { return int64(user) }), next, model.Wrap(err, "find the next reminder")
}

// NextReminder is when one person is next reminded, or none if they want no reminders.
func NextReminder(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
	at, err := db.OrZero(q.RemindAt(ctx, model.UserID(lane)))
	return at, model.Wrap(err, "read when user %d is next reminded", lane)
}

// PlanReminders writes, if it is time, a delivery for each review request that has waited
// too long. They go through the decision like any other, and are sent as one message
// in each lane. Without such a request nothing is sent.
func (s *Notifier) PlanReminders(ctx context.Context, user model.UserID) error {
	// There may be thousands, so they are found outside the writer. The lane checks each again before it sends.
	now := s.db.Now()
	at, err := NextReminder(ctx, s.db.Queries, int64(user))
	if err != nil || at == 0 || at > now {
		return err
	}
	reminders, err := s.oldRequests(ctx, user, now)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if still, err := NextReminder(ctx, tx.Queries, int64(user)); err != nil || still != at {
			return err // They have changed their settings meanwhile.
		}
		settings, err := settingsWithoutMutes(ctx, tx.Queries, user)
		if err != nil {
			return err
		}
		for _, lane := range lanesOf(user, settings) {
			if err := tx.AddReminders(ctx, lane, at, reminders); err != nil {
				return fmt.Errorf("store the reminders of user %d: %w", user, err)
			}
		}
		return model.Wrap(tx.SetRemindAt(ctx, settings.NextReminder(tx.Now), user), "set the next reminder of user %d", user)
	})
}

// oldRequests has each pull request once, as a direct request if it is one.
func (s *Notifier) oldRequests(ctx context.Context, user model.UserID, now model.Time) (reminders []db.Reminder, err error) {
	settings, err := settingsWithoutMutes(ctx, s.db.Queries, user)
	if err != nil {
		return nil, err
	}
	requests, err := s.db.RequestsToRemindOf(ctx, user, now.Add(-settings.RemindAfter))
	if err != nil {
		return nil, fmt.Errorf("list the old review requests of user %d: %w", user, err)
	}
	listed := map[model.ThreadID]bool{}
	for _, request := range requests {
		if !listed[request.ThreadID] {
			reminders = append(reminders, db.Reminder{Thread: int64(request.ThreadID), Event: request.RequestEventID, Team: request.Team})
		}
		listed[request.ThreadID] = true
	}
	return reminders, nil
}
