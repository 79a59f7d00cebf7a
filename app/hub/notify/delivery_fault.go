package notify

import (
	"context"
	"time"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// Nothing is tried while nothing waits, so an older failure says little about the channel as it is now.
const faultLifetime = 24 * time.Hour

// ChannelFault is how a channel's latest attempts have failed, if they have. It is stored, so that
// every page says the same of the channel, also after a restart.
func (s *Notifier) ChannelFault(ctx context.Context, channel model.Channel) (model.ChannelFault, error) {
	if !s.CanSend(channel) {
		return model.ChannelFault{}, nil
	}
	row, err := db.OrZero(s.db.ChannelFaultSince(ctx, channel, s.db.Now().Add(-faultLifetime)))
	return model.ChannelFault{Failures: row.Failures, Problem: row.Problem, DownSince: row.DownSince},
		model.Wrap(err, "read the fault of the %s channel", channel)
}

func recordFault(ctx context.Context, tx *db.Tx, channel model.Channel, failure *send.Failure) error {
	if failure == nil {
		return model.Wrap(tx.EndChannelFault(ctx, channel), "end the fault of the %s channel", channel)
	}
	var downSince model.Time
	if failure.Remedy == send.AwaitServer {
		downSince = tx.Now
	}
	return model.Wrap(tx.RecordChannelFault(ctx, channel, failure.Reason, tx.Now, downSince), "record the fault of the %s channel", channel)
}
