package local

import (
	"context"
	"time"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// EnqueuePull records that a local pull request has entered a merge queue. Belfry runs no queue itself.
func (l *Local) EnqueuePull(ctx context.Context, actor model.Actor, ref access.ThreadRef) (model.Thread, error) {
	return onThread(ctx, l, actor, ref, asWriter, onlyPulls, func(a action, pull model.Thread) (model.Thread, error) {
		if pull.State == model.Merged {
			return pull, model.Invalid("state", "%s is merged already", pull.Ref)
		}
		if err := checkMergeable(pull); err != nil {
			return pull, err
		}
		a, _, err := a.afterLastQueueChange(pull)
		if err != nil {
			return pull, err
		}
		return pull, a.Enqueue(pull)
	})
}

// DequeuePull tells the author that a merge queue has dropped a local pull request. The reason
// completes "because …", and may be empty. For one that is in no queue it does nothing.
func (l *Local) DequeuePull(ctx context.Context, actor model.Actor, ref access.ThreadRef, reason string) (model.Thread, error) {
	reason, err := input.ParseOptionalLine("reason", reason)
	if err != nil {
		return model.Thread{}, err
	}
	return onThread(ctx, l, actor, ref, asWriter, onlyPulls, func(a action, pull model.Thread) (model.Thread, error) {
		a, isQueued, err := a.afterLastQueueChange(pull)
		if err != nil || !isQueued {
			return pull, err
		}
		return pull, a.Dequeue(pull, reason)
	})
}

// afterLastQueueChange dates the action after the last entry or drop, even within the same
// millisecond, since only their times say which came last.
func (a action) afterLastQueueChange(pull model.Thread) (_ action, isQueued bool, err error) {
	entry, err := db.OrZero(a.tx.MergeQueueEntry(a.ctx, pull.ID))
	a.At = max(a.At, max(entry.QueuedAt, entry.DroppedAt).Add(time.Millisecond))
	return a, entry.QueuedAt > entry.DroppedAt, model.Wrap(err, "read where thread %d stands in the merge queue", pull.ID)
}
