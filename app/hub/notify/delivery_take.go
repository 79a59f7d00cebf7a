package notify

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// Messages are decided a few at a time, so that no decision is out of date when its message is sent.
const maxMessagesAtOnce = 25

// TakeMessages decides what is due for one person on one channel, logs what is
// skipped or must wait, and returns the messages to send now. From here on each message keeps
// its deliveries, and they count as waiting until RecordAttempt logs the result.
func (s *Notifier) TakeMessages(ctx context.Context, user model.UserID, channel model.Channel) ([]model.Message, error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) ([]model.Message, error) {
		settings, err := settingsOf(ctx, tx.Queries, user, tx.Now)
		if err != nil {
			return nil, err
		}
		waiting, err := waitingFor(ctx, tx.Queries, user, channel)
		if err != nil {
			return nil, err
		}
		to, err := db.OrZero(tx.UserByID(ctx, user))
		if err != nil {
			return nil, fmt.Errorf("read user %d: %w", user, err)
		}
		return storeMessages(ctx, tx, model.User(to), rules.Dispatch(s.target(settings, rules.ChannelOf(channel), tx.Now), s.batching(), waiting))
	})
}

func storeMessages(ctx context.Context, tx *db.Tx, to model.User, steps []rules.Step) ([]model.Message, error) {
	var messages []model.Message
	for _, r := range steps {
		if r.MessageID == "" {
			if err := saveDecision(ctx, tx, r); err != nil {
				return nil, err
			}
			continue
		}
		i := slices.IndexFunc(messages, func(m model.Message) bool { return m.ID == r.MessageID })
		if i < 0 {
			if len(messages) == maxMessagesAtOnce {
				continue
			}
			i, messages = len(messages), append(messages, model.Message{ID: r.MessageID, To: to})
		}
		r.Cause, r.Detail = r.Decision.Cause, r.Decision.Sentence
		messages[i].Deliveries = append(messages[i].Deliveries, r.Delivery)

		row := db.SetDeliveryMessageParams{ID: r.ID, MessageID: r.MessageID, DueAt: tx.Now, StartsBurst: r.StartsBurst()}
		if address := rules.ChannelOf(r.Channel).LoggedAddress; address != nil {
			row.Address = address(to)
		}
		if err := tx.SetDeliveryMessage(ctx, row); err != nil {
			return nil, fmt.Errorf("put delivery %d in its message: %w", r.ID, err)
		}
	}
	return messages, nil
}

func saveDecision(ctx context.Context, tx *db.Tx, r rules.Step) error {
	d := planned(r.Delivery, r.Decision, tx.Now)
	err := tx.SetDeliveryDecision(ctx, db.SetDeliveryDecisionParams{
		ID: d.ID, Status: d.Status, Cause: d.Cause, Detail: d.Detail, DueAt: d.DueAt, FinishedAt: d.FinishedAt,
	})
	return model.Wrap(err, "store the decision on delivery %d", d.ID)
}

// reschedule works out again when each of a person's waiting deliveries is due, after a change
// to their settings. A message that is already being retried keeps its next attempt.
func (s *Notifier) reschedule(ctx context.Context, tx *db.Tx, user model.UserID) error {
	settings, err := settingsOf(ctx, tx.Queries, user, tx.Now)
	if err != nil {
		return err
	}
	for _, channel := range rules.Channels {
		waiting, err := waitingFor(ctx, tx.Queries, user, channel.Name)
		if err != nil {
			return err
		}
		waiting = slices.DeleteFunc(waiting, func(w rules.Waiting) bool { return w.MessageID != "" })
		for _, r := range rules.Retime(s.target(settings, channel, tx.Now), s.batching(), waiting) {
			if err := saveDecision(ctx, tx, r); err != nil {
				return err
			}
		}
		next, err := s.LaneDue(ctx, tx.Queries, user, channel.Name)
		if err != nil {
			return err
		}
		if err := tx.Schedule(db.ChannelQueue(channel.Name), int64(user), next); err != nil {
			return fmt.Errorf("schedule the %s of user %d: %w", channel.Word, user, err)
		}
	}
	return nil
}
