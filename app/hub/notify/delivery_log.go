package notify

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// Deliveries lists what happened to someone's notifications on each channel,
// newest first: those of one thread, or with no thread, all that they may read.
func (s *Notifier) Deliveries(ctx context.Context, user model.User, thread model.ThreadID, paging model.Paging) (model.Page[model.Delivery], error) {
	rows, err := s.deliveryRows(ctx, user.ID, thread, paging)
	if err != nil {
		return model.Page[model.Delivery]{}, err
	}
	var waiting map[model.DeliveryID]model.Delivery
	if open := slices.DeleteFunc(slices.Clone(rows), func(row db.Delivery) bool { return row.DueAt == 0 }); len(open) > 0 {
		if waiting, err = s.waitingNow(ctx, user.ID, model.Map(open, func(row db.Delivery) model.ThreadID { return row.ThreadID })); err != nil {
			return model.Page[model.Delivery]{}, err
		}
	}
	var deliveries []model.Delivery
	for _, row := range rows {
		if d, waits := waiting[row.ID]; waits {
			deliveries = append(deliveries, d)
			continue
		}
		event, err := s.db.DeliveryEvent(ctx, row)
		if db.Missing(err) { // its thread was deleted just now
			continue
		} else if err != nil {
			return model.Page[model.Delivery]{}, fmt.Errorf("read the event of delivery %d: %w", row.ID, err)
		}
		deliveries = append(deliveries, row.Model(event))
	}
	err = s.nameDestinations(ctx, user.ID, deliveries)
	return model.NewPage(deliveries, paging, func(d model.Delivery) int64 { return int64(d.ID) }), err
}

func (s *Notifier) nameDestinations(ctx context.Context, user model.UserID, deliveries []model.Delivery) error {
	rows, err := s.db.DestinationNames(ctx, user)
	names := map[model.DestinationID]string{}
	for _, row := range rows {
		names[row.ID] = row.Name
	}
	for i, d := range deliveries {
		deliveries[i].DestinationName = names[d.Destination]
	}
	return model.Wrap(err, "name the destinations of user %d", user)
}

func (s *Notifier) deliveryRows(ctx context.Context, user model.UserID, thread model.ThreadID, paging model.Paging) (rows []db.Delivery, err error) {
	before, size := model.DeliveryID(paging.Before), paging.Limit+1
	if thread == 0 {
		rows, err = s.db.DeliveryLog(ctx, size, user, before)
	} else {
		rows, err = s.db.ThreadDeliveryLog(ctx, thread, user, before, size)
	}
	return rows, model.Wrap(err, "read the delivery log of user %d", user)
}

// HeldCount is how many of someone's notifications are held, and will be sent when the hold ends.
func (s *Notifier) HeldCount(ctx context.Context, user model.User) (int, error) {
	waiting, err := s.waitingNow(ctx, user.ID, nil)
	events := map[model.EventID]bool{}
	for _, d := range waiting {
		if d.Status == model.Held {
			events[d.Event.ID] = true
		}
	}
	return len(events), err
}

// LatestFailures says, for each channel on which someone's last message failed for good, why it did.
// It leaves out the destinations, each of which keeps its own last failure.
func (s *Notifier) LatestFailures(ctx context.Context, user model.User) (map[model.Channel]string, error) {
	settings, err := settingsWithoutMutes(ctx, s.db.Queries, user.ID)
	if err != nil {
		return nil, err
	}
	failures := map[model.Channel]string{}
	for channel := range channelsOf(settings) {
		if channel.HasDestinations {
			continue
		}
		latest, err := db.OrZero(s.db.LatestAttemptedDelivery(ctx, user.ID, channel.Name))
		if err != nil {
			return nil, fmt.Errorf("read the last %s of user %d: %w", channel.Word, user.ID, err)
		}
		if latest.Status == model.Failed {
			failures[channel.Name] = latest.Detail
		}
	}
	return failures, nil
}

// waitingNow is someone's waiting deliveries as they stand now: those of some threads, or with none, all. That is more
// than their rows say: an outage, a further wait or a reason to skip is written to a row only when the row is due.
// Nothing is skipped before then, so a person who mutes or unsubscribes by mistake can undo that.
func (s *Notifier) waitingNow(ctx context.Context, user model.UserID, threads []model.ThreadID) (map[model.DeliveryID]model.Delivery, error) {
	now, deliveries := s.db.Now(), map[model.DeliveryID]model.Delivery{}
	settings, err := settingsOf(ctx, s.db.Queries, user, now)
	if err != nil {
		return nil, err
	}
	lanes, err := waitingLanes(ctx, s.db.Queries, user)
	if err != nil {
		return nil, err
	}
	for _, lane := range lanes {
		to := s.laneTarget(settings, lane, now)
		waiting, err := s.waitingAsRetimed(ctx, lane, to, threads)
		if err != nil {
			return nil, err
		}
		outage, err := s.laneOutage(ctx, s.db.Queries, lane)
		if err != nil {
			return nil, err
		}
		for i, o := range rules.Foresee(to, s.batching(), waiting, outage.ProbeAt) {
			d := waiting[i].Delivery
			switch isDown := outage.Since != 0; {
			case !isDown && to.HasAddress && max(d.DueAt, outage.ProbeAt) <= now && waiting[i].MessageID != "": // it is being sent
			case isDown && o.Status != model.Skipped && o.LeavesAt <= max(now, outage.ProbeAt):
				d.Status, d.Cause, d.Detail, d.DueAt = model.Pending, model.CauseOutage, outage.sentence(), o.LeavesAt
			default:
				d.Status, d.Cause, d.Detail, d.DueAt = o.Status, o.Cause, o.Sentence, o.LeavesAt
			}
			deliveries[d.ID] = d
		}
	}
	return deliveries, nil
}
