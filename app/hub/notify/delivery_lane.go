package notify

import (
	"context"
	"fmt"
	"iter"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// LaneOf is the lane that has a number in a channel's queue.
func (s *Notifier) LaneOf(ctx context.Context, channel model.Channel, id int64) (model.Lane, error) {
	return laneOf(ctx, s.db.Queries, channel, id)
}

func laneOf(ctx context.Context, q *db.Queries, channel model.Channel, id int64) (model.Lane, error) {
	if !rules.ChannelOf(channel).HasDestinations {
		return model.Lane{User: model.UserID(id), Channel: channel}, nil
	}
	row, err := db.OrZero(q.DestinationByID(ctx, model.DestinationID(id)))
	return model.Lane{User: row.UserID, Channel: channel, Destination: model.DestinationID(id)}, model.Wrap(err, "read destination %d", id)
}

// lanesOf gives the lanes in which notifications are planned for a person.
func lanesOf(user model.UserID, settings *db.RecipientSettings) iter.Seq2[*rules.Channel, model.Lane] {
	return func(yield func(*rules.Channel, model.Lane) bool) {
		for channel := range channelsOf(settings) {
			for _, destination := range destinationsOn(channel, settings.Destinations) {
				if !yield(channel, model.Lane{User: user, Channel: channel.Name, Destination: destination}) {
					return
				}
			}
		}
	}
}

// waitingLanes lists the lanes in which something may wait for a person, also by an address that they no longer have.
func waitingLanes(ctx context.Context, q *db.Queries, user model.UserID) (lanes []model.Lane, err error) {
	destinations, err := q.WaitingDestinationsOf(ctx, user)
	if err != nil {
		return nil, fmt.Errorf("list the destinations at which something waits for user %d: %w", user, err)
	}
	for _, channel := range rules.Channels {
		for _, destination := range destinationsOn(channel, destinations) {
			lanes = append(lanes, model.Lane{User: user, Channel: channel.Name, Destination: destination})
		}
	}
	return lanes, nil
}

// A channel without destinations has one lane for each person, which names none.
var noDestination = []model.DestinationID{0}

func destinationsOn(channel *rules.Channel, destinations []model.DestinationID) []model.DestinationID {
	if channel.HasDestinations {
		return destinations
	}
	return noDestination
}

func wakeLane(tx *db.Tx, lane model.Lane) error {
	return model.Wrap(tx.ScheduleLane(lane, tx.Now), "schedule %s", lane)
}
