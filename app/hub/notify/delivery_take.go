package notify

import (
	"cmp"
	"context"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// No decision should be much older than the message that it lets go.
const maxMessagesAtOnce = 25

// TakeMessages decides what is due for one person on one channel, logs what
// stays, and returns what leaves now. The deliveries of each message are fixed
// from here on, and keep waiting until RecordAttempt says otherwise.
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
			return nil, err
		}
		return fixMessages(ctx, tx, model.User(to), rules.Dispatch(s.target(settings, rules.ChannelOf(channel), tx.Now), s.batching(), waiting))
	})
}

func fixMessages(ctx context.Context, tx *db.Tx, to model.User, rulings []rules.Ruling) ([]model.Message, error) {
	var messages []model.Message
	for _, r := range rulings {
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

		fixed := db.SetDeliveryMessageParams{ID: r.ID, MessageID: r.MessageID, DueAt: tx.Now, StartsBurst: r.StartsBurst()}
		if address := rules.ChannelOf(r.Channel).LoggedAddress; address != nil {
			fixed.Address = address(to)
		}
		if err := tx.SetDeliveryMessage(ctx, fixed); err != nil {
			return nil, err
		}
	}
	return messages, nil
}

func saveDecision(ctx context.Context, tx *db.Tx, r rules.Ruling) error {
	d := planned(r.Delivery, r.Decision, tx.Now)
	return tx.SetDeliveryDecision(ctx, db.SetDeliveryDecisionParams{
		ID: d.ID, Status: d.Status, Cause: d.Cause, Detail: d.Detail, DueAt: d.DueAt, FinishedAt: d.FinishedAt,
	})
}

// reconsider times all that waits for a person again, after a change to
// their settings. A message that is being tried is left to its next attempt.
func (s *Notifier) reconsider(ctx context.Context, tx *db.Tx, user model.UserID) error {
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
			return err
		}
	}
	return nil
}

// waitingFor reads a lane's waiting deliveries, oldest first, with all that the decision asks about.
func waitingFor(ctx context.Context, q *db.Queries, user model.UserID, channel model.Channel) ([]rules.Waiting, error) {
	rows, err := q.WaitingDeliveries(ctx, user, channel)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b db.WaitingDeliveriesRow) int { return cmp.Compare(a.Delivery.ID, b.Delivery.ID) })
	waiting, bursts := make([]rules.Waiting, 0, len(rows)), map[model.ThreadID]model.Time{}
	for _, row := range rows {
		w, thread := rules.Waiting{}, row.Delivery.ThreadID
		event, err := q.DeliveryEvent(ctx, row.Delivery)
		if db.Missing(err) { // outside a transaction, its thread can be deleted meanwhile
			continue
		} else if err != nil {
			return nil, err
		}
		w.Delivery, w.MessageID = row.Delivery.Model(event), row.Delivery.MessageID
		w.Team, w.CanRead, w.IsRead, w.IsUnsubscribed = row.CurrentTeam, row.CanRead, row.IsRead, row.IsUnsubscribed
		if w.CanRead && event.IsInternal {
			if w.CanRead, err = q.IsConfidant(ctx, thread, user); err != nil {
				return nil, err
			}
		}
		switch _, known := bursts[thread]; {
		case event.Kind == model.ReviewRequested:
			if w.IsAskedAgain, err = q.IsAskedAgain(ctx, thread, user, channel, w.ID); err != nil {
				return nil, err
			}
			w.Request, err = q.RequestStateOf(ctx, thread, user)
			w.Request = cmp.Or(w.Request, model.RequestWithdrawn) // as for someone who has left the team
		case event.Kind == model.CommentCreated && !known:
			bursts[thread], err = q.BurstStart(ctx, thread, user, channel)
		}
		if err != nil && !db.Missing(err) {
			return nil, err
		}
		w.BurstAt = bursts[thread]
		waiting = append(waiting, w)
	}
	return waiting, nil
}
