package notify

import (
	"context"
	"fmt"
	"time"

	"belfry/app/chat"
	"belfry/app/model"
	"belfry/db"
)

func laneOfDestination(row db.Destination) model.Lane {
	return model.Lane{User: row.UserID, Channel: model.Chat, Destination: row.ID}
}

// outageOfDestination is what keeps a destination's lane waiting: its breaker, or its service's rate limit.
// One that is off waits for neither, since its deliveries are only skipped.
func outageOfDestination(row db.Destination) Outage {
	if !row.IsActive {
		return Outage{}
	}
	outage := Outage{ProbeAt: max(row.ProbeAt, chat.Of(row.Kind).Pace.Next(row.BurstFreeAt))}
	if row.ProbeAt != 0 {
		outage.Since, outage.Summary = row.FirstFailedAt, row.Problem
	}
	return outage
}

// startAfresh closes a destination's breaker, ends its notice, and has its lane look at what waits.
func startAfresh(ctx context.Context, tx *db.Tx, row *db.Destination) error {
	row.DisabledBecause, row.Failures, row.FirstFailedAt, row.Denials, row.ProbeAt = "", 0, 0, 0, 0
	if err := tx.DeleteNotices(ctx, destinationTopic(row.ID)); err != nil {
		return fmt.Errorf("end the notice of destination %d: %w", row.ID, err)
	}
	return wakeLane(tx, laneOfDestination(*row))
}

func destinationTopic(id model.DestinationID) string { return "destination:" + id.String() }

// faultOfDestinations is the fault of one person's chat channel: the least of those of their destinations that are on.
func (s *Notifier) faultOfDestinations(ctx context.Context, user model.UserID) (fault model.ChannelFault, err error) {
	rows, err := s.db.DestinationsOf(ctx, user)
	for _, row := range rows {
		if !row.IsActive {
			continue
		}
		switch outage, now := outageOfDestination(row), s.db.Now(); {
		case outage.Since == 0 && outage.ProbeAt.Sub(now) > time.Minute: // A shorter wait is the service's usual pace.
			fault = model.ChannelFault{LimitedUntil: fault.LimitedUntil.Earlier(outage.ProbeAt)}
		case outage.Since == 0 || now.Sub(row.FailedAt) > faultLifetime:
			return model.ChannelFault{}, nil
		case fault.LimitedUntil == 0:
			fault = model.ChannelFault{Failures: row.Failures, Problem: row.Problem, DownSince: outage.Since}
		}
	}
	return fault, model.Wrap(err, "list the destinations of user %d", user)
}
