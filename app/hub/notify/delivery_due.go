package notify

import (
	"context"
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// A sweep queues a limited number of lanes and comes back for more. Otherwise a large backlog
// that is released at once would fill the queue and block the database's one writer.
const (
	lanesPerSweep = 500
	lanesPerProbe = 8
	sweepAgain    = 500 * time.Millisecond
)

// DueLanes is a channel's sweep: who has something due at now, and when to look again.
func (s *Notifier) DueLanes(ctx context.Context, q *db.Queries, channel model.Channel, now model.Time) ([]model.UserID, model.Time, error) {
	toRetime, err := q.LanesToRetime(ctx, channel, lanesPerSweep)
	if err != nil {
		return nil, 0, fmt.Errorf("list whose %s is to be retimed: %w", channel, err)
	}
	toSend, next, err := s.lanesToSend(ctx, q, channel, now)
	return append(toRetime, toSend...), next, err
}

func (s *Notifier) lanesToSend(ctx context.Context, q *db.Queries, channel model.Channel, now model.Time) ([]model.UserID, model.Time, error) {
	limit := lanesPerSweep
	if probeAt := s.Outage(channel).ProbeAt; probeAt > now {
		return nil, probeAt, nil
	} else if probeAt != 0 {
		limit = lanesPerProbe
	}
	users, err := q.DueDeliveryLanes(ctx, channel, now, int64(limit))
	if err != nil {
		return nil, 0, fmt.Errorf("list who has %s due: %w", channel, err)
	}
	if len(users) == limit {
		return users, now.Add(sweepAgain), nil
	}
	next, err := db.OrZero(q.NextDeliveryDue(ctx, channel, now))
	return users, next, model.Wrap(err, "find the next %s that is due", channel)
}

// LaneDue is when one person's channel next has work, or none.
func (s *Notifier) LaneDue(ctx context.Context, q *db.Queries, user model.UserID, channel model.Channel) (model.Time, error) {
	if retime, err := retimeOf(ctx, q, user, channel); err != nil || retime != 0 {
		return model.LongAgo, err
	}
	due, err := db.OrZero(q.DeliveryLaneDue(ctx, user, string(channel)))
	return s.Outage(channel).delay(due), model.Wrap(err, "find the next %s of user %d", channel, user)
}
