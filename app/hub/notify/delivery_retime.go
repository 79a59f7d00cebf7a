package notify

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// A change to someone's settings or rules moves the times at which their waiting deliveries are due. There may be
// thousands, so the change only asks for that, and the lanes do it. A lane does one thing at a time, so if it
// was deciding by the old settings just then, it corrects that next.

// wantRetime has each of a person's lanes in which something waits work out its times again.
func wantRetime(ctx context.Context, tx *db.Tx, user model.UserID) error {
	lanes, err := waitingLanes(ctx, tx.Queries, user)
	if err != nil {
		return err
	}
	for _, lane := range lanes {
		due, err := tx.FirstDue(ctx, lane)
		if err != nil {
			return fmt.Errorf("find what is next due for %s: %w", lane, err)
		}
		if due == 0 {
			continue
		}
		if err := tx.AddRetime(ctx, user, lane.Channel, lane.Destination); err != nil {
			return fmt.Errorf("have %s retimed: %w", lane, err)
		}
		if err := wakeLane(tx, lane); err != nil {
			return err
		}
	}
	return nil
}

// retimeOf is the id of what wantRetime has asked of a lane, or 0.
func retimeOf(ctx context.Context, q *db.Queries, lane model.Lane) (int64, error) {
	id, err := db.OrZero(q.RetimeOfLane(ctx, lane.User, lane.Channel, lane.Destination))
	return id, model.Wrap(err, "check whether %s is to be retimed", lane)
}

// RetimeLane works out again when each of a lane's deliveries is due, if the person's settings have changed.
// Call it before TakeMessages, also during an outage.
func (s *Notifier) RetimeLane(ctx context.Context, lane model.Lane) error {
	id, err := retimeOf(ctx, s.db.Queries, lane)
	if err != nil || id == 0 {
		return err
	}
	waiting, err := allWaitingFor(ctx, s.db.Queries, lane)
	if err != nil {
		return err
	}
	to, err := s.targetNow(ctx, lane)
	if err != nil {
		return err
	}
	if err := writeInSlices(ctx, s.db, s.retimed(to, waiting), func(tx *db.Tx, step rules.Step) error { return saveDecision(ctx, tx, step) }); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return model.Wrap(tx.DeleteRetime(ctx, id), "end the retiming of %s", lane)
	})
}

// retimed gives a step for each delivery whose row is no longer right. A message that is being retried keeps its next attempt.
func (s *Notifier) retimed(to rules.Target, waiting []rules.Waiting) []rules.Step {
	waiting = slices.DeleteFunc(slices.Clone(waiting), func(w rules.Waiting) bool { return w.MessageID != "" })
	return slices.DeleteFunc(rules.Retime(to, s.batching(), waiting), func(step rules.Step) bool {
		d := planned(step.Delivery, step.Decision, to.Now)
		return d.Status == step.Status && d.Cause == step.Cause && d.Detail == step.Detail && max(d.DueAt, to.Now) == max(step.DueAt, to.Now)
	})
}

// waitingAsRetimed reads what waits on some threads, or with none, on all. If the lane has yet to
// retime its rows, they are given as it will leave them, so that a page is right at once.
func (s *Notifier) waitingAsRetimed(ctx context.Context, lane model.Lane, to rules.Target, threads []model.ThreadID) (waiting []rules.Waiting, err error) {
	retime, err := retimeOf(ctx, s.db.Queries, lane)
	if err != nil {
		return nil, err
	}
	if len(threads) == 0 {
		waiting, err = allWaitingFor(ctx, s.db.Queries, lane)
	} else {
		waiting, err = waitingFor(ctx, s.db.Queries, lane, threads)
	}
	if err != nil || retime == 0 {
		return waiting, err
	}
	i := 0
	for _, step := range s.retimed(to, waiting) { // Both are oldest first.
		for waiting[i].ID != step.ID {
			i++
		}
		waiting[i].Delivery = planned(step.Delivery, step.Decision, to.Now)
	}
	return waiting, nil
}
