package jobs

import (
	"context"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/db"
)

// Reminders is the queue that plans reminders of old review requests. Each person is a lane.
// The channels' own queues then send them.
func Reminders(notifier *notify.Notifier) Queue {
	return Queue{
		Name:    db.ReminderQueue,
		Workers: 1, // all its work is a write, and there is one writer
		Due:     notify.DueReminders,
		NextDue: notify.NextReminder,
		Drain:   func(ctx context.Context, lane Lane) error { return notifier.PlanReminders(ctx, model.UserID(lane.ID)) },
	}
}
