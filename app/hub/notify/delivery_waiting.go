package notify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// waitingFor reads a lane's waiting deliveries, oldest first, with the facts that the decision needs.
func waitingFor(ctx context.Context, q *db.Queries, user model.UserID, channel model.Channel) ([]rules.Waiting, error) {
	rows, err := q.WaitingDeliveries(ctx, user, channel)
	if err != nil {
		return nil, fmt.Errorf("list the %s that waits for user %d: %w", channel, user, err)
	}
	slices.SortFunc(rows, func(a, b db.WaitingDeliveriesRow) int { return cmp.Compare(a.Delivery.ID, b.Delivery.ID) })
	waiting := make([]rules.Waiting, 0, len(rows))
	facts := factReader{ctx: ctx, q: q, bursts: map[burstKey]model.Time{}, checks: map[model.ThreadID][]model.CheckResult{}}
	for _, row := range rows {
		w, thread := rules.Waiting{}, row.Delivery.ThreadID
		event, err := q.DeliveryEvent(ctx, row.Delivery)
		if db.Missing(err) { // outside a transaction, its thread can be deleted meanwhile
			continue
		} else if err != nil {
			return nil, fmt.Errorf("read the event of delivery %d: %w", row.Delivery.ID, err)
		}
		w.Delivery, w.MessageID = row.Delivery.Model(event), row.Delivery.MessageID
		w.Team, w.CanRead, w.IsRead, w.IsUnsubscribed = row.CurrentTeam, row.CanRead, row.IsRead, row.IsUnsubscribed
		if w.CanRead && event.IsInternal {
			if w.CanRead, err = q.MayReadInternalNotes(ctx, thread, user); err != nil {
				return nil, fmt.Errorf("check who may read the internal notes of thread %d: %w", thread, err)
			}
		}
		if w.Aftermath, err = facts.aftermath(w.Delivery); err != nil {
			return nil, err
		}
		if w.BurstAt, err = facts.burstStart(w.Delivery); err != nil {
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

// factReader reads what has happened since the events of one lane. It keeps what many of them share.
type factReader struct {
	ctx    context.Context
	q      *db.Queries
	bursts map[burstKey]model.Time
	checks map[model.ThreadID][]model.CheckResult
}

type burstKey struct {
	thread model.ThreadID
	kind   model.EventKind
	sha    string
}

func (r factReader) burstStart(d model.Delivery) (model.Time, error) {
	key := burstKey{d.Event.Thread.ID, d.Event.Kind, d.Event.Details.SHA}
	if at, isKnown := r.bursts[key]; isKnown || !rules.RuleFor(key.kind).ComesInBursts {
		return at, nil
	}
	at, err := db.OrZero(r.q.BurstStart(r.ctx, db.BurstStartParams{ThreadID: key.thread, UserID: d.UserID, Channel: d.Channel, Kind: key.kind, SHA: key.sha}))
	r.bursts[key] = at
	return at, model.Wrap(err, "read the last burst on thread %d for user %d", key.thread, d.UserID)
}

// aftermath reads the facts by which rules.Decide knows that a notification is no longer true.
func (r factReader) aftermath(d model.Delivery) (since rules.Aftermath, err error) {
	thread, details, holds := d.Event.Thread, d.Event.Details, true
	switch d.Event.Kind {
	case model.ReviewRequested, model.PullReady:
		return r.aftermathOfRequest(d)
	case model.CheckFailed:
		if r.checks[thread.ID] == nil {
			r.checks[thread.ID], err = r.q.CurrentChecks(r.ctx, thread.Repo.ID, thread.HeadSHA)
		}
		since.Check = rules.StateOfFailure(details, r.checks[thread.ID])
	case model.ThreadAssigned:
		holds, err = r.q.IsAssigned(r.ctx, thread.ID, d.UserID)
	case model.PullUpdated:
		holds, err = r.q.HasChangedSinceReview(r.ctx, thread.ID, d.UserID)
	case model.ReviewSubmitted:
		since.IsUndone, err = r.q.IsReviewDismissed(r.ctx, details.ReviewID)
	case model.ReviewDismissed:
		since.IsUndone, err = r.q.HasStandingVerdict(r.ctx, thread.ID, rules.List(details.Reviewers))
	case model.PullDequeued:
		var entry db.MergeQueueEntry
		entry, err = db.OrZero(r.q.MergeQueueEntry(r.ctx, thread.ID))
		since.IsUndone = entry.QueuedAt > d.Event.HappenedAt
	case model.BranchFixed:
		return r.aftermathOfFix(d)
	default:
	}
	since.IsUndone = since.IsUndone || !holds
	return since, model.Wrap(err, "read how thread %d stands for user %d", thread.ID, d.UserID)
}

func (r factReader) aftermathOfRequest(d model.Delivery) (since rules.Aftermath, err error) {
	thread := d.Event.Thread.ID
	state, err := db.OrZero(r.q.RequestStateOf(r.ctx, thread, d.UserID))
	if err != nil {
		return since, fmt.Errorf("read the review request to user %d on thread %d: %w", d.UserID, thread, err)
	}
	since.Request = cmp.Or(state, model.RequestWithdrawn) // as for someone who has left the team
	since.IsReplaced, err = r.q.IsToldAgain(r.ctx, db.IsToldAgainParams{ThreadID: thread, UserID: d.UserID, Channel: d.Channel, ID: d.ID, Kind: d.Event.Kind})
	return since, model.Wrap(err, "look for a newer review request on thread %d", thread)
}

func (r factReader) aftermathOfFix(d model.Delivery) (rules.Aftermath, error) {
	thread := d.Event.Thread
	red, err := db.OrZero(r.q.RedBranchOf(r.ctx, thread.Repo.ID))
	if err != nil {
		return rules.Aftermath{}, fmt.Errorf("check whether the default branch of %s is failing: %w", thread.Repo.FullName, err)
	}
	knows, err := r.q.KnowsOfFailure(r.ctx, thread.ID, d.UserID, d.Channel)
	return rules.Aftermath{IsUndone: red.ThreadID != 0, WasNeverTold: !knows}, model.Wrap(err, "check whether user %d was told of thread %d", d.UserID, thread.ID)
}
