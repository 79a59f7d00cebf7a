package notify

import (
	"context"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// planReminders writes, if it is time, a delivery for each review request that
// has waited too long. They go through the decision like any other, and leave
// as one message. With no such request there is none.
func (s *Notifier) planReminders(ctx context.Context, tx *db.Tx, user model.UserID, l *db.RecipientSettings) error {
	if at, err := tx.RemindAt(ctx, user); err != nil || at > tx.Now {
		return err
	}
	requests, err := tx.RequestsToRemindOf(ctx, user, tx.Now.Add(-l.RemindAfter))
	if err != nil {
		return err
	}
	listed := map[model.ThreadID]bool{}
	for _, request := range requests {
		if listed[request.ThreadID] {
			continue
		}
		listed[request.ThreadID] = true
		d := model.Delivery{IsReminder: true}
		d.Event = model.Event{ID: model.EventID(request.Announcement), Thread: model.Thread{ID: request.ThreadID}}
		d.Recipient = model.Recipient{Reason: model.ReasonReviewRequested, IsAddressed: true, Team: request.Team}
		d = planned(d, rules.Decision{Status: model.Sent, Cause: model.CauseReminder}, tx.Now)
		for _, d.Channel = range channelsOf(l) {
			if err := tx.AddDeliveries(ctx, d, []model.UserID{user}); err != nil {
				return err
			}
		}
	}
	return tx.SetRemindAt(ctx, l.NextReminder(tx.Now), user)
}
