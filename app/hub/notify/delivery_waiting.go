package notify

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// allWaitingFor is waitingFor for every thread on which something waits.
func allWaitingFor(ctx context.Context, q *db.Queries, lane model.Lane) ([]rules.Waiting, error) {
	threads, err := q.ThreadsOfLane(ctx, lane, math.MaxInt64, math.MaxInt64)
	if err != nil {
		return nil, fmt.Errorf("list the threads on which something waits for %s: %w", lane, err)
	}
	return waitingFor(ctx, q, lane, threads)
}

// waitingFor reads what waits in a lane for some threads, oldest first, with the facts that the decision needs.
// There may be thousands of rows, so it is not for a transaction.
func waitingFor(ctx context.Context, q *db.Queries, lane model.Lane, threads []model.ThreadID) ([]rules.Waiting, error) {
	rows, err := q.WaitingOnThreads(ctx, lane, threads)
	if err != nil || len(rows) == 0 {
		return nil, model.Wrap(err, "list what waits for %s", lane)
	}
	rulings := ruleReader{ctx: ctx, q: q, facts: map[model.ThreadID]*filter.Facts{}}
	if rulings.rules, err = RulesOf(ctx, q, lane.User); err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b db.WaitingDeliveriesRow) int { return cmp.Compare(a.Delivery.ID, b.Delivery.ID) })
	waiting := make([]rules.Waiting, 0, len(rows))
	facts := factReader{ctx: ctx, q: q, bursts: map[burstKey]model.Time{}, checks: map[model.ThreadID][]model.CheckResult{}}
	for _, row := range rows {
		w, thread := rules.Waiting{}, row.Delivery.ThreadID
		event, err := q.DeliveryEvent(ctx, row.Delivery)
		if db.Missing(err) { // its thread has been deleted meanwhile
			continue
		} else if err != nil {
			return nil, fmt.Errorf("read the event of delivery %d: %w", row.Delivery.ID, err)
		}
		w.Delivery, w.MessageID = row.Delivery.Model(event), row.Delivery.MessageID
		w.Team, w.CanRead, w.IsRead, w.IsUnsubscribed = row.CurrentTeam, row.CanRead, row.IsRead, row.IsUnsubscribed
		if w.CanRead && event.IsInternal && event.OwnerID == 0 { // An owner's own token has read it.
			if w.CanRead, err = q.MayReadInternalNotes(ctx, thread, lane.User); err != nil {
				return nil, fmt.Errorf("check who may read the internal notes of thread %d: %w", thread, err)
			}
		}
		if w.Aftermath, err = facts.aftermath(w.Delivery); err != nil {
			return nil, err
		}
		if w.BurstAt, err = facts.burstStart(w.Delivery); err != nil {
			return nil, err
		}
		if err := rulings.addRuling(&w.Case); db.Missing(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		w.IsRepoGone = row.IsRepoGone
		waiting = append(waiting, w)
	}
	markRepeatedFailures(waiting)
	return waiting, nil
}

// markRepeatedFailures marks each failure of a check as replaced if a later one of that check waits too.
func markRepeatedFailures(waiting []rules.Waiting) {
	type check struct {
		thread model.ThreadID
		suite  int64
		name   string
	}
	hasLater := map[check]bool{}
	for i, w := range slices.Backward(waiting) {
		if w.Event.Kind == model.CheckFailed {
			key := check{w.Event.Thread.ID, w.Event.Details.Suite, w.Event.Details.Check}
			waiting[i].IsReplaced, hasLater[key] = hasLater[key], true
		}
	}
}
