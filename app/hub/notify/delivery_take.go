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

// TakeMessages decides some of what is due in a lane, logs what is
// skipped or must wait, and returns the messages to send now. From here on each message keeps
// its deliveries, and they count as waiting until RecordAttempt logs the result.
//
// It reads and decides outside the database's writer. Only the lane's job may call it, so that nothing else sends these rows.
func (s *Notifier) TakeMessages(ctx context.Context, lane model.Lane) ([]model.Message, error) {
	outage, err := s.laneOutage(ctx, s.db.Queries, lane)
	if err != nil || outage.ProbeAt > s.db.Now() {
		return nil, err
	}
	limit := maxMessagesAtOnce
	if outage.Since != 0 && lane.Destination != 0 { // Hundreds may be probed each minute, and a probe needs one message.
		limit = 1
	}
	steps, err := s.nextSteps(ctx, lane, limit)
	if err != nil || len(steps) == 0 {
		return nil, err
	}
	row, err := db.OrZero(s.db.UserByID(ctx, lane.User))
	if err != nil {
		return nil, fmt.Errorf("read user %d: %w", lane.User, err)
	}
	to := model.User(row)
	messages, steps := firstMessages(to, steps)
	err = writeInSlices(ctx, s.db, steps, func(tx *db.Tx, step rules.Step) error {
		if step.MessageID == "" {
			return saveDecision(ctx, tx, step)
		}
		return saveMessage(ctx, tx, to, step)
	})
	if err != nil {
		return nil, err
	}
	return messages, nil
}

// nextSteps decides the few threads that have been due the longest, so that a turn costs the same however much waits.
// Only if one of their messages reaches into other threads does it decide the whole lane.
func (s *Notifier) nextSteps(ctx context.Context, lane model.Lane, limit int) ([]rules.Step, error) {
	to, err := s.targetNow(ctx, lane)
	if err != nil {
		return nil, err
	}
	threads, err := s.db.ThreadsOfLane(ctx, lane, to.Now, int64(limit))
	if err != nil || len(threads) == 0 {
		return nil, model.Wrap(err, "list the threads that are due for %s", lane)
	}
	waiting, err := waitingFor(ctx, s.db.Queries, lane, threads)
	if err != nil {
		return nil, err
	}
	if err := s.skipEventless(ctx, threads, waiting, to.Now); err != nil {
		return nil, err
	}
	steps, incomplete := rules.Dispatch(to, s.batching(), waiting), rules.Incomplete(waiting)
	mayGatherMore := len(threads) == limit && slices.ContainsFunc(steps, func(step rules.Step) bool { return step.IsGathered })
	if !mayGatherMore && !slices.ContainsFunc(waiting, func(w rules.Waiting) bool { return incomplete[w.MessageID] && w.DueAt <= to.Now }) {
		return steps, nil
	}
	if waiting, err = allWaitingFor(ctx, s.db.Queries, lane); err != nil {
		return nil, err
	}
	if to, err = s.targetNow(ctx, lane); err != nil { // Reading many rows takes a while.
		return nil, err
	}
	dissolveUnfinished(waiting)
	return rules.Dispatch(to, s.batching(), waiting), nil
}

// skipEventless ends the due deliveries that cannot be decided, since their events went with a deleted account's own token.
func (s *Notifier) skipEventless(ctx context.Context, due []model.ThreadID, waiting []rules.Waiting, now model.Time) error {
	undecided := slices.DeleteFunc(slices.Clone(due), func(thread model.ThreadID) bool {
		return slices.ContainsFunc(waiting, func(w rules.Waiting) bool { return w.Event.Thread.ID == thread && w.DueAt <= now })
	})
	return writeInSlices(ctx, s.db, undecided, func(tx *db.Tx, thread model.ThreadID) error {
		err := tx.SkipEventlessDeliveries(ctx, model.CauseGone, "Its event has been deleted", tx.Now, thread)
		return model.Wrap(err, "skip the deliveries of thread %d that have no event", thread)
	})
}

// dissolveUnfinished frees the deliveries of a message that has never been tried and lacks some of them.
// Belfry was stopped between two of its slices, and it would otherwise leave as two messages.
func dissolveUnfinished(waiting []rules.Waiting) {
	incomplete := rules.Incomplete(waiting)
	for i, w := range waiting {
		if incomplete[w.MessageID] && w.Attempts == 0 && w.Cause != model.CauseOutage {
			waiting[i].MessageID = ""
		}
	}
}

// firstMessages makes the messages of one turn, and leaves out the steps of those that wait for the next.
// A message of several threads never waits, since it took the whole lane to find it.
func firstMessages(to model.User, steps []rules.Step) ([]model.Message, []rules.Step) {
	var all, first []model.Message
	places := map[string]int{}
	for _, step := range steps {
		if step.MessageID == "" {
			continue
		}
		i, isKnown := places[step.MessageID]
		if !isKnown {
			i, places[step.MessageID], all = len(all), len(all), append(all, model.Message{ID: step.MessageID, To: to})
		}
		step.Cause, step.Detail = step.Decision.Cause, step.Decision.Sentence
		all[i].Deliveries = append(all[i].Deliveries, step.Delivery)
	}
	isLeft := map[string]bool{}
	for _, m := range all {
		if isLeft[m.ID] = len(first) >= maxMessagesAtOnce && len(m.Threads()) == 1; !isLeft[m.ID] {
			first = append(first, m)
		}
	}
	return first, slices.DeleteFunc(steps, func(step rules.Step) bool { return isLeft[step.MessageID] })
}

func saveMessage(ctx context.Context, tx *db.Tx, to model.User, step rules.Step) error {
	row := db.SetDeliveryMessageParams{ID: step.ID, MessageID: step.MessageID, DueAt: tx.Now, StartsBurst: step.StartsBurst()}
	if address := rules.ChannelOf(step.Channel).LoggedAddress; address != nil {
		row.Address = address(to)
	}
	return model.Wrap(tx.SetDeliveryMessage(ctx, row), "put delivery %d in its message", step.ID)
}

// saveDecision leaves a row alone if something has changed it since it was read. That has made it due, so it is decided again.
func saveDecision(ctx context.Context, tx *db.Tx, step rules.Step) error {
	d := planned(step.Delivery, step.Decision, tx.Now)
	if d.Cause == model.CausePaths {
		areComing, err := tx.PathsAreComing(ctx, d.Event.Thread.ID)
		if err != nil {
			return fmt.Errorf("check whether the paths of thread %d are being read: %w", d.Event.Thread.ID, err)
		}
		if !areComing { // They have come since the decision.
			d.DueAt = tx.Now
		}
	}
	err := tx.ReviseDelivery(ctx, db.ReviseDeliveryParams{
		ID: d.ID, Status: d.Status, Cause: d.Cause, Detail: d.Detail, DueAt: d.DueAt, FinishedAt: d.FinishedAt,
		WasDueAt: step.DueAt, WasCause: step.Cause, WasDetail: step.Detail,
	})
	return model.Wrap(err, "store the decision on delivery %d", d.ID)
}
