package webhook

import (
	"context"
	"time"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

func scheduleOf(row db.Webhook) rules.RoomSchedule {
	return rules.RoomSchedule{
		Days: rules.Days(row.ReminderDays), At: rules.Clock(row.ReminderMinute), Timezone: row.ReminderTimezone,
		OlderThan: time.Duration(row.ReminderAgeMs) * time.Millisecond,
	}
}

func reminderOf(row db.Webhook) *model.WebhookReminder {
	s := scheduleOf(row)
	if !s.IsSet() {
		return nil
	}
	reminder := &model.WebhookReminder{Days: s.Days.Names(), At: s.At.String(), Timezone: s.Timezone, OlderThan: s.OlderThan}
	if row.IsActive {
		reminder.NextAt = row.ReminderDueAt
	}
	return reminder
}

// applyReminder writes the input's reminder into row, which has its new format already.
func applyReminder(ctx context.Context, tx *db.Tx, row *db.Webhook, in Input, user model.User) (err error) {
	was := scheduleOf(*row)
	s := was
	switch {
	case in.RemovesReminder:
		s = rules.RoomSchedule{}
	case in.Reminder != nil && !row.Format.IsChat():
		return model.Invalid("reminder", "only a webhook to a chat can have a reminder, and this one's content_type is %s", row.Format)
	case in.Reminder != nil:
		if s, err = input.ParseReminder(*in.Reminder, was, user.Timezone); err != nil {
			return err
		}
	case was.IsSet() && !row.Format.IsChat():
		return model.Invalid("content_type", "only a webhook to a chat can have a reminder; remove the reminder to change to %s", row.Format)
	}
	row.ReminderDays, row.ReminderMinute, row.ReminderTimezone, row.ReminderAgeMs = int64(s.Days), int64(s.At), s.Timezone, s.OlderThan.Milliseconds()
	// Saving the same times again must not skip a reminder that is just due.
	if s.Days != was.Days || s.At != was.At || s.Timezone != was.Timezone {
		row.ReminderDueAt = s.Next(tx.Now)
	}
	if was.IsSet() && !s.IsSet() || !row.Format.IsChat() {
		if _, err := dropReminders(ctx, tx, row, tx.Now); err != nil {
			return err
		}
	}
	return model.Wrap(tx.Schedule(db.RoomQueue, int64(row.ID), row.ReminderDueAt), "schedule the reminder of webhook %d", row.ID)
}
