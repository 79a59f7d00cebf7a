package jobs

import (
	"context"

	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/db"
)

// A lane whose endpoint hangs uses little more than one socket, so thousands of lanes can run at once.
const webhookLanes = 4096

// Webhooks is the queue in which each webhook is a lane.
func Webhooks(webhooks *webhook.Endpoints) Queue {
	requests, bytes := &sharedBound{limit: sharedRequests}, &sharedBound{limit: sharedBytes}
	return Queue{
		Name:    db.WebhookQueue,
		Workers: webhookLanes,
		Due:     webhook.DueLanes,
		NextDue: webhook.LaneDue,
		Drain: func(ctx context.Context, lane Lane) error {
			run := webhookRun{
				webhooks: webhooks, lane: lane, target: webhook.Target{ID: model.WebhookID(lane.ID)}, claimed: map[int64]bool{}, mayHaveMore: true,
				requests: requests, bytes: bytes, standing: unproven,
				tasks: make(chan readyTask, webhookInFlight), attempted: make(chan webhookAttempt, webhookInFlight), recorded: make(chan error, 1),
			}
			defer close(run.tasks)
			defer run.discardReadAhead()
			return run.drain(ctx)
		},
	}
}

// WebhookWaits is the queue that sends the events whose paths have not come in time. It has one lane.
func WebhookWaits(webhooks *webhook.Endpoints) Queue {
	return oneLane(db.WebhookWaitQueue, webhook.NextWaitEnd, webhooks.EndWebhookWaits)
}

// RoomReminders is the queue that puts the reminders of chat webhooks together. Each webhook is a lane,
// and its lane in Webhooks then sends the message.
func RoomReminders(webhooks *webhook.Endpoints) Queue {
	return Queue{
		Name:    db.RoomQueue,
		Workers: 1, // many fall due in the same minute, and must leave the pages their readers
		Due:     webhook.DueReminders,
		NextDue: webhook.ReminderDue,
		Drain: func(ctx context.Context, lane Lane) error {
			return webhooks.PlanWebhookReminder(ctx, model.WebhookID(lane.ID))
		},
	}
}

// Orphans is the queue that tells of webhooks whose creator no longer administers them. It has one lane.
func Orphans(webhooks *webhook.Endpoints) Queue {
	return oneLane(db.OrphanQueue, webhooks.OrphansDue, webhooks.NoticeOrphans)
}
