package db

import (
	"context"

	"belfry/app/model"
)

const insertDeliveries = `
INSERT INTO deliveries (
    user_id, thread_id, event_id, channel, reason, is_addressed, team, is_reminder, status, cause, detail, created_at, due_at, finished_at
) SELECT value, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM json_each(?)`

// AddDeliveries writes the same delivery for each of the users, and tells their lanes.
func (tx *Tx) AddDeliveries(ctx context.Context, d model.Delivery, users []model.UserID) error {
	_, err := tx.db.ExecContext(ctx, insertDeliveries,
		d.Event.Thread.ID, d.Event.ID, d.Channel, d.Reason, d.IsAddressed, d.Team, d.IsReminder,
		d.Status, d.Cause, d.Detail, tx.Now, d.DueAt, d.FinishedAt, jsonArray(users))
	if err != nil {
		return err
	}
	if d.DueAt == 0 || d.DueAt > tx.Now {
		users = users[:1] // nothing is due yet, so one alarm is enough: its sweep finds every lane
	}
	for _, user := range users {
		if err := tx.Schedule(ChannelQueue(d.Channel), int64(user), d.DueAt); err != nil {
			return err
		}
	}
	return nil
}

// Model is the delivery of event.
func (d Delivery) Model(event model.Event) model.Delivery {
	return model.Delivery{
		ID: d.ID,
		Notification: model.Notification{
			Event:     event,
			Recipient: model.Recipient{UserID: d.UserID, Reason: d.Reason, IsAddressed: d.IsAddressed, Team: d.Team},
		},
		Channel: d.Channel, IsReminder: d.IsReminder, Status: d.Status, Cause: d.Cause, Detail: d.Detail,
		DueAt: d.DueAt, Attempts: int(d.Attempts), CreatedAt: d.CreatedAt, FinishedAt: d.FinishedAt,
	}
}

// DeliveryEvent loads the event that a delivery tells of. For the reminder of a
// request that was made before Belfry was listening, it builds an event from the request.
func (q *Queries) DeliveryEvent(ctx context.Context, d Delivery) (event model.Event, err error) {
	if d.EventID != 0 {
		return q.Event(ctx, d.EventID)
	}
	request, err := q.OpenRequestOrigin(ctx, d.ThreadID, d.UserID)
	if Missing(err) {
		request.ChangedAt = d.CreatedAt
	} else if err != nil {
		return event, err
	}
	event = model.Event{Kind: model.ReviewRequested, HappenedAt: request.ChangedAt, CreatedAt: request.ChangedAt}
	if event.Actor, err = q.Person(ctx, request.ActorID); err != nil {
		return event, err
	}
	event.Thread, err = q.Thread(ctx, d.ThreadID)
	return event, err
}
