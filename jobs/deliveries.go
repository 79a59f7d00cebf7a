package jobs

import (
	"context"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/db"
)

// deliveries is the queue of one channel, in which each person is a lane. All
// that a channel brings is deliver, whose error is best a *send.Failure.
func deliveries(notifier *notify.Notifier, channel model.Channel, workers int, deliver func(context.Context, model.Message) error) Queue {
	return Queue{
		Name:    db.ChannelQueue(channel),
		Workers: workers,
		Due: func(ctx context.Context, q *db.Queries, now model.Time) ([]int64, model.Time, error) {
			users, next, err := notifier.DueLanes(ctx, q, channel, now)
			lanes := make([]int64, len(users))
			for i, user := range users {
				lanes[i] = int64(user)
			}
			return lanes, next, err
		},
		NextDue: func(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
			return notifier.LaneDue(ctx, q, model.UserID(lane), channel)
		},
		Drain: func(ctx context.Context, lane Lane) error {
			if notifier.IsAwaitingProbe(channel) {
				return nil
			}
			messages, err := notifier.TakeMessages(ctx, model.UserID(lane.ID), channel)
			for _, message := range messages {
				if err != nil || lane.IsStopping() || !notifier.MayAttempt(channel) {
					break
				}
				err = notifier.RecordAttempt(ctx, message, deliver(ctx, message))
			}
			return err
		},
	}
}
