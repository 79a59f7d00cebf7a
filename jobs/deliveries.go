package jobs

import (
	"context"
	"fmt"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// Sender sends messages on one channel. It returns a *send.Failure to say whether
// a retry can help; any other error is retried.
type Sender interface {
	Send(ctx context.Context, message model.Message) error
}

// SenderFunc lets a function be a Sender.
type SenderFunc func(context.Context, model.Message) error

// Send calls the function.
func (f SenderFunc) Send(ctx context.Context, message model.Message) error { return f(ctx, message) }

// Outlet is a channel's sender, and how many lanes it sends for at once.
type Outlet struct {
	Sender  Sender
	Workers int
	Spare   int // see Queue.Spare
}

// Deliveries makes a queue for each row of rules.Channels.
// The queue of a channel that is not configured runs too, to log that it is not.
func Deliveries(notifier *notify.Notifier, outlets map[model.Channel]Outlet) ([]Queue, error) {
	queues := make([]Queue, len(rules.Channels))
	for i, channel := range rules.Channels {
		outlet, found := outlets[channel.Name]
		if !found {
			return nil, fmt.Errorf("the channel %s has no sender", channel.Name)
		}
		queues[i] = channelQueue(notifier, channel.Name, outlet)
	}
	return queues, nil
}

func channelQueue(notifier *notify.Notifier, channel model.Channel, outlet Outlet) Queue {
	return Queue{
		Name:    db.ChannelQueue(channel),
		Workers: outlet.Workers,
		Spare:   outlet.Spare,
		Due: func(ctx context.Context, q *db.Queries, now model.Time) ([]int64, model.Time, error) {
			return notifier.DueLanes(ctx, q, channel, now)
		},
		NextDue: func(ctx context.Context, q *db.Queries, id int64) (model.Time, error) {
			return notifier.LaneDue(ctx, q, channel, id)
		},
		Drain: func(ctx context.Context, run Lane) error {
			lane, err := notifier.LaneOf(ctx, channel, run.ID)
			if err != nil {
				return err
			}
			if err := notifier.RetimeLane(ctx, lane); err != nil {
				return err
			}
			messages, err := notifier.TakeMessages(ctx, lane)
			if err != nil {
				return err
			}
			for _, message := range messages {
				if run.IsStopping() {
					break
				}
				if may, err := notifier.MayAttempt(ctx, lane); err != nil || !may {
					return err
				}
				if err := notifier.RecordAttempt(ctx, message, outlet.Sender.Send(ctx, message)); err != nil {
					return err
				}
			}
			return nil
		},
	}
}
