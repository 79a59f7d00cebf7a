package notify

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/app/rules"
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
// on each channel. Without such a request nothing is sent.
func (s *Notifier) PlanReminders(ctx context.Context, user model.UserID) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		at, err := NextReminder(ctx, tx.Queries, int64(user))
		if err != nil {
			return err
		}
		if at == 0 || at > tx.Now {
			return nil
		}
		settings, err := settingsWithoutMutes(ctx, tx.Queries, user)
		if err != nil {
			return err
		}
		if err := addReminders(ctx, tx, user, settings); err != nil {
			return fmt.Errorf("plan the reminders of user %d: %w", user, err)
		}
		return model.Wrap(tx.SetRemindAt(ctx, settings.NextReminder(tx.Now), user), "set the next reminder of user %d", user)
	})
}

func addReminders(ctx context.Context, tx *db.Tx, user model.UserID, settings *db.RecipientSettings) error {
	requests, err := tx.RequestsToRemindOf(ctx, user, tx.Now.Add(-settings.RemindAfter))
	if err != nil {
		return fmt.Errorf("list the old review requests: %w", err)
	}
	listed := map[model.ThreadID]bool{}
	for _, request := range requests {
		if listed[request.ThreadID] {
			continue
		}
		listed[request.ThreadID] = true
		d := model.Delivery{IsReminder: true}
		d.Event = model.Event{ID: model.EventID(request.RequestEventID), Thread: model.Thread{ID: request.ThreadID}}
		d.Recipient = model.Recipient{Reason: model.ReasonReviewRequested, IsAddressed: true, Team: request.Team}
		d = planned(d, rules.Decision{Status: model.Sent, Cause: model.CauseReminder}, tx.Now)
		for channel := range channelsOf(settings) {
			d.Channel = channel.Name
			if err := tx.AddDeliveries(ctx, d, db.DeliveryTo{User: user}); err != nil {
				return fmt.Errorf("store a reminder of thread %d: %w", request.ThreadID, err)
			}
		}
	}
	return nil
}
