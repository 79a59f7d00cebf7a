package notify

import (
	"context"
	"fmt"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// A sweep queues a limited number of lanes and comes back for more. Otherwise a large backlog
// that is released at once would fill the queue and block the database's one writer.
const (
	lanesPerSweep = 500
	lanesPerProbe = 8
	sweepAgain    = 500 * time.Millisecond
)

// DueLanes is a channel's sweep: which lanes have something due at now, and when to look again.
func (s *Notifier) DueLanes(ctx context.Context, q *db.Queries, channel model.Channel, now model.Time) (lanes []int64, next model.Time, err error) {
	toRetime, err := q.LanesToRetime(ctx, channel, lanesPerSweep)
	if err != nil {
		return nil, 0, fmt.Errorf("list whose %s is to be retimed: %w", channel, err)
	}
	if rules.ChannelOf(channel).HasDestinations {
		lanes, next, err = dueDestinations(ctx, q, now)
	} else {
		lanes, next, err = s.duePeople(ctx, q, channel, now)
	}
	return append(toRetime, lanes...), next, err
}

// dueDestinations reads one row of each destination, so that the backlog of one that is down costs the others nothing.
func dueDestinations(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error) {
	rows, err := q.DestinationsWithWork(ctx)
	for _, row := range rows {
		if due := outageOfDestination(row.Destination).delay(model.Time(row.FirstDue)); due <= now {
			lanes = append(lanes, int64(row.Destination.ID))
		} else {
			next = next.Earlier(due)
		}
	}
	return lanes, next, model.Wrap(err, "list the destinations at which something waits")
}

func (s *Notifier) duePeople(ctx context.Context, q *db.Queries, channel model.Channel, now model.Time) ([]int64, model.Time, error) {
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
	lanes := model.Map(users, func(user model.UserID) int64 { return int64(user) })
	if len(lanes) == limit {
		return lanes, now.Add(sweepAgain), nil
	}
	next, err := db.OrZero(q.NextDeliveryDue(ctx, channel, now))
	return lanes, next, model.Wrap(err, "find the next %s that is due", channel)
}

// LaneDue is when a lane of a channel's queue next has work, or none.
func (s *Notifier) LaneDue(ctx context.Context, q *db.Queries, channel model.Channel, id int64) (model.Time, error) {
	lane, err := laneOf(ctx, q, channel, id)
	if err != nil {
		return 0, err
	}
	if retime, err := retimeOf(ctx, q, lane); err != nil || retime != 0 {
		return model.LongAgo, err
	}
	due, err := q.FirstDue(ctx, lane)
	if err != nil || due == 0 {
		return 0, model.Wrap(err, "find what is next due for %s", lane)
	}
	outage, err := s.laneOutage(ctx, q, lane)
	return outage.delay(due), err
}
