package db

import (
	"context"
	"database/sql"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
)

// DeliveryTo is what sets one delivery apart from the others that are written with it.
type DeliveryTo struct {
	User        model.UserID        `json:"u"`
	Destination model.DestinationID `json:"to,omitempty"`
	Detail      string              `json:"d,omitempty"` // in place of theirs
	FollowedBy  string              `json:"f,omitempty"`
}

const (
	deliveryColumns = `(
    user_id, destination_id, detail, followed_by, thread_id, event_id, channel, reason, is_addressed, team, is_reminder, status, cause, created_at, due_at, finished_at
)`
	sameDeliveries = `, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM json_each(?)`

	insertDeliveries = "\nINSERT INTO deliveries " + deliveryColumns + ` SELECT value, NULL, ?, ''` + sameDeliveries
	// Taking each row apart is slower, so this is only for those that name a rule or a destination.
	insertDetailedDeliveries = "\nINSERT INTO deliveries " + deliveryColumns + ` SELECT value ->> 'u', value ->> 'to', coalesce(value ->> 'd', ?), coalesce(value ->> 'f', '')` + sameDeliveries
)

// AddDeliveries writes the same delivery for several people, and tells their lanes.
func (tx *Tx) AddDeliveries(ctx context.Context, d model.Delivery, to ...DeliveryTo) error {
	var statement, rows string
	if slices.ContainsFunc(to, func(one DeliveryTo) bool { return one != DeliveryTo{User: one.User} }) {
		statement, rows = insertDetailedDeliveries, jsonArray(to)
	} else {
		statement, rows = insertDeliveries, jsonArray(model.Map(to, func(one DeliveryTo) model.UserID { return one.User }))
	}
	_, err := tx.db.ExecContext(ctx, statement,
		d.Detail, d.Event.Thread.ID, d.Event.ID, d.Channel, d.Reason, d.IsAddressed, d.Team, d.IsReminder,
		d.Status, d.Cause, tx.Now, d.DueAt, d.FinishedAt, rows)
	if err != nil {
		return err
	}
	if d.DueAt == 0 || d.DueAt > tx.Now {
		to = to[:1] // nothing is due yet, so one alarm is enough: its sweep finds every lane
	}
	var probes map[model.DestinationID]model.Time
	if d.DueAt != 0 && d.DueAt <= tx.Now && to[0].Destination != 0 {
		if probes, err = tx.nextProbes(ctx, to); err != nil {
			return err
		}
	}
	for _, one := range to {
		// A job for a destination that is down could send nothing, and would stand in the way of those that can.
		at := max(d.DueAt, probes[one.Destination])
		if err := tx.ScheduleLane(model.Lane{User: one.User, Channel: d.Channel, Destination: one.Destination}, at); err != nil {
			return err
		}
	}
	return nil
}

const selectProbes = `
SELECT t.id, t.probe_at FROM json_each(?) j CROSS JOIN destinations t ON t.id = j.value WHERE t.probe_at IS NOT NULL`

// nextProbes says when each of the destinations whose breaker is open will next be tried.
func (q *Queries) nextProbes(ctx context.Context, to []DeliveryTo) (map[model.DestinationID]model.Time, error) {
	probes := map[model.DestinationID]model.Time{}
	ids := jsonArray(model.Map(to, func(one DeliveryTo) model.DestinationID { return one.Destination }))
	return probes, q.eachRow(ctx, selectProbes, []any{ids}, func(rows *sql.Rows) error {
		var id model.DestinationID
		var at model.Time
		err := rows.Scan(&id, &at)
		probes[id] = at
		return err
	})
}

// Reminder is a review request that has waited too long.
type Reminder struct {
	Thread int64  `json:"t"`
	Event  int64  `json:"e,omitempty"` // none if Belfry never announced the request
	Team   string `json:"m"`
}

// It leaves out a thread or an event that has been deleted since the reminders were listed, and a thread
// whose last reminder still waits in the lane or has left since these fell due. A hold often ends at that
// very moment, and the lane may send what it held before these are written.
const insertReminders = "\nINSERT INTO deliveries " + deliveryColumns + `
SELECT @user, @destination, @detail, '', t.id, (SELECT e.id FROM events e WHERE e.id = r.value ->> 'e'), @channel, @reason, 1, r.value ->> 'm', 1, 'pending', @cause, @now, @now, NULL
FROM json_each(@reminders) r CROSS JOIN threads t ON t.id = r.value ->> 't'
WHERE NOT EXISTS (
    SELECT 1 FROM deliveries d INDEXED BY deliveries_thread
    WHERE d.thread_id = t.id AND d.user_id = @user AND d.channel = @channel AND d.destination_id IS @destination AND d.is_reminder
      AND (d.due_at IS NOT NULL OR d.status = 'sent' AND d.finished_at >= @fell_due)
)`

// AddReminders writes a delivery for each reminder, all due now, and tells their lane.
func (tx *Tx) AddReminders(ctx context.Context, lane model.Lane, fellDue model.Time, reminders []Reminder) error {
	added, err := tx.affected(ctx, insertReminders,
		sql.Named("user", lane.User), sql.Named("channel", lane.Channel), sql.Named("destination", lane.Destination), sql.Named("detail", rules.OnItsWay),
		sql.Named("reason", model.ReasonReviewRequested), sql.Named("cause", model.CauseReminder), sql.Named("now", tx.Now), sql.Named("fell_due", fellDue),
		sql.Named("reminders", jsonArray(reminders)))
	if err != nil || added == 0 {
		return err
	}
	return tx.ScheduleLane(lane, tx.Now)
}

// WaitingOnThreads reads what waits in a lane for some threads.
func (q *Queries) WaitingOnThreads(ctx context.Context, lane model.Lane, threads []model.ThreadID) ([]WaitingDeliveriesRow, error) {
	return q.WaitingDeliveries(ctx, jsonArray(threads), lane.User, lane.Channel, lane.Destination)
}

// ThreadsOfLane gives the thread of each of a lane's rows that is due by a time, the longest due first.
func (q *Queries) ThreadsOfLane(ctx context.Context, lane model.Lane, dueBy model.Time, limit int64) ([]model.ThreadID, error) {
	if lane.Destination != 0 {
		return q.ThreadsOfDestination(ctx, lane.Destination, dueBy, limit)
	}
	return q.ThreadsOfChannel(ctx, lane.User, string(lane.Channel), dueBy, limit)
}

// FirstDue is when the first of a lane's rows is due, or none if nothing waits there.
func (q *Queries) FirstDue(ctx context.Context, lane model.Lane) (model.Time, error) {
	if lane.Destination != 0 {
		return OrZero(q.DestinationDue(ctx, lane.Destination))
	}
	return OrZero(q.ChannelDue(ctx, lane.User, string(lane.Channel)))
}

// ScheduleLane is Schedule for a lane of deliveries.
func (tx *Tx) ScheduleLane(lane model.Lane, at model.Time) error {
	return tx.Schedule(ChannelQueue(lane.Channel), lane.ID(), at)
}

// Model is the delivery of event.
func (d Delivery) Model(event model.Event) model.Delivery {
	return model.Delivery{
		ID: d.ID,
		Notification: model.Notification{
			Event:     event,
			Recipient: model.Recipient{UserID: d.UserID, Reason: d.Reason, IsAddressed: d.IsAddressed, Team: d.Team, FollowedBy: d.FollowedBy},
		},
		Channel: d.Channel, Destination: d.DestinationID, IsReminder: d.IsReminder, Status: d.Status, Cause: d.Cause, Detail: d.Detail,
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
