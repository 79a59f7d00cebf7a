package webhook

import (
	"context"
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/app/payload"
	"belfry/app/rules"
	"belfry/db"
)

const (
	// reminderLasts is how late a reminder may still be put together, and how long it may then wait to be delivered.
	reminderLasts = 12 * time.Hour
	// pathRecheck is how often a reminder that waits for changed paths looks again.
	pathRecheck = 30 * time.Second
)

// DueReminders lists the webhooks whose reminder is due at now, and the next time at which any is.
func DueReminders(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error) {
	ids, err := q.DueWebhookReminders(ctx, now)
	if err != nil {
		return nil, 0, fmt.Errorf("list the webhooks whose reminder is due: %w", err)
	}
	next, err = db.OrZero(q.NextWebhookReminder(ctx, now))
	return model.Map(ids, func(id model.WebhookID) int64 { return int64(id) }), next, model.Wrap(err, "look for the next reminder of a webhook")
}

// ReminderDue is when one webhook's reminder is next due, if ever.
func ReminderDue(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
	row, err := db.OrZero(q.WebhookByID(ctx, model.WebhookID(lane)))
	return row.ReminderDueAt, model.Wrap(err, "read when the reminder of webhook %d is due", lane)
}

// PlanWebhookReminder queues a webhook's reminder if it is due. The transaction that does so also
// moves the due time on, so a restart neither repeats nor loses it.
func (e *Endpoints) PlanWebhookReminder(ctx context.Context, id model.WebhookID) error {
	now := e.db.Now()
	seen, err := db.OrZero(e.db.WebhookByID(ctx, id))
	if err != nil || seen.ReminderDueAt == 0 || seen.ReminderDueAt > now {
		return model.Wrap(err, "read webhook %d", id)
	}
	schedule := scheduleOf(seen)
	var list waitingList
	chosenAt := schedule.Next(now.Add(-reminderLasts))
	if seen.IsActive && chosenAt <= now {
		if list, err = e.readWaiting(ctx, seen, now); err != nil {
			return err
		}
	}
	return e.db.Write(ctx, func(tx *db.Tx) error {
		row, err := db.OrZero(tx.WebhookByID(ctx, id))
		// If its settings have changed since the list was read, the lane runs again.
		if err != nil || row.ReminderDueAt != seen.ReminderDueAt || scheduleOf(row) != schedule || row.Filter != seen.Filter || row.IsActive != seen.IsActive {
			return model.Wrap(err, "read webhook %d", id)
		}
		areComing, err := hurryPaths(ctx, tx, list.withoutPaths...)
		if err != nil {
			return err
		}
		if areComing && now < chosenAt.Add(model.WebhookPathWait) {
			row.ReminderDueAt = now.Add(pathRecheck)
		} else {
			row.ReminderDueAt = schedule.Next(now)
			if _, err := e.replaceReminder(ctx, tx, &row, list, tx.Now); err != nil {
				return err
			}
		}
		return model.Wrap(tx.SaveWebhook(ctx, row), "save the next reminder of webhook %d", id)
	})
}

// SendWebhookReminder sends a webhook's reminder now, and leaves the next one as it is. It returns nil if nothing waits.
func (e *Endpoints) SendWebhookReminder(ctx context.Context, user model.User, id model.WebhookID) (sent *model.WebhookDelivery, err error) {
	seen, err := webhookFor(ctx, e.db.Queries, user, id)
	if err != nil {
		return nil, err
	}
	if err := checkCanRemind(seen); err != nil {
		return nil, err
	}
	list, err := e.readWaiting(ctx, seen, e.db.Now())
	if err != nil {
		return nil, err
	}
	err = e.withWebhook(ctx, user, id, func(tx *db.Tx, row db.Webhook) error {
		if err := checkCanRemind(row); err != nil {
			return err
		}
		if _, err := hurryPaths(ctx, tx, list.withoutPaths...); err != nil {
			return err
		}
		if sent, err = e.replaceReminder(ctx, tx, &row, list, atOnce); err != nil {
			return err
		}
		return model.Wrap(tx.SaveWebhook(ctx, row), "save webhook %d", id)
	})
	return sent, err
}

func checkCanRemind(row db.Webhook) error {
	switch {
	case !scheduleOf(row).IsSet():
		return model.Refuse(model.KindInvalid, "this webhook has no reminder")
	case !row.IsActive:
		return model.Refuse(model.KindInvalid, "the webhook is switched off: switch it on, then send the reminder")
	default:
		return nil
	}
}

// replaceReminder drops the reminder that still waits to be delivered, and queues the list unless it is empty.
func (e *Endpoints) replaceReminder(ctx context.Context, tx *db.Tx, row *db.Webhook, list waitingList, due model.Time) (*model.WebhookDelivery, error) {
	if _, err := dropReminders(ctx, tx, row, tx.Now); err != nil || list.total == 0 {
		return nil, err
	}
	hook, err := e.LoadWebhook(ctx, tx.Queries, *row)
	if err != nil {
		return nil, err
	}
	envelope, discreet := payload.Reminder(hook.Owner, list.first, list.total, tx.Now, model.Zone(row.ReminderTimezone)), ""
	if list.hasPrivate {
		discreet = rules.RoomHeading(list.total, "")
	}
	payloadID, err := tx.InsertWebhookPayload(ctx, payloadRow(envelope, discreet, model.Thread{}))
	if err != nil {
		return nil, fmt.Errorf("store the reminder of webhook %d: %w", row.ID, err)
	}
	delivery, err := queueAndWake(ctx, tx, hook, pendingDelivery(tx, row.ID, payloadID, model.RoomReminder, due))
	return &delivery, err
}

// dropOldReminders ends the reminders that are too old to send, and tells whether the one that has been read may be sent.
// It may not if anything was dropped, here or by the queue of room reminders since that read.
func (e *Endpoints) dropOldReminders(ctx context.Context, id model.WebhookID, delivery int64) (maySend bool, err error) {
	return db.Writing(ctx, e.db, func(tx *db.Tx) (bool, error) {
		row, err := db.OrZero(tx.WebhookByID(ctx, id))
		if err != nil {
			return false, fmt.Errorf("read webhook %d: %w", id, err)
		}
		wasDropped, err := dropReminders(ctx, tx, &row, tx.Now.Add(-reminderLasts))
		if err != nil {
			return false, err
		}
		if wasDropped {
			return false, model.Wrap(tx.SaveWebhook(ctx, row), "save webhook %d", id)
		}
		logged, err := db.OrZero(tx.LoggedWebhookDelivery(ctx, delivery))
		return logged.WebhookDelivery.Status == model.WebhookPending, model.Wrap(err, "read reminder %d", delivery)
	})
}

// dropReminders ends a webhook's undelivered reminders that were queued by a time, and tells whether there were any. The caller saves row.
func dropReminders(ctx context.Context, tx *db.Tx, row *db.Webhook, queuedBy model.Time) (bool, error) {
	count, err := tx.DropWebhookReminders(ctx, tx.Now, row.ID, queuedBy)
	if err != nil || count == 0 {
		return false, model.Wrap(err, "drop the waiting reminders of webhook %d", row.ID)
	}
	// The days until the next message are not time spent failing. For an open breaker, updateHealth leaves them out.
	due, err := LaneDue(ctx, tx.Queries, int64(row.ID))
	if due == 0 && row.ProbeAt == 0 {
		row.FirstFailedAt = 0
	}
	return true, err
}
