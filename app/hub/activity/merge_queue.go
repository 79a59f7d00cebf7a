package activity

import (
	"time"

	"belfry/app/model"
	"belfry/db"
)

// SameEventSlack is how far apart the dates may be that a forge's webhook and its API give one event.
const SameEventSlack = 5 * time.Second

// Enqueue records that a pull request has joined a merge queue, and announces nothing.
func (a Action) Enqueue(pull model.Thread) error {
	entry, err := a.mergeQueueEntry(pull)
	if err != nil {
		return err
	}
	return a.setMergeQueueEntry(pull, max(entry.QueuedAt, a.At), entry.DroppedAt)
}

// Dequeue tells the author that a merge queue has dropped their pull request. Cause is a clause, or empty.
func (a Action) Dequeue(pull model.Thread, cause string) error {
	if pull.State != model.Open {
		return nil
	}
	entry, err := a.mergeQueueEntry(pull)
	if err != nil {
		return err
	}
	hasRejoined := entry.DroppedAt < entry.QueuedAt && entry.QueuedAt <= a.At
	isKnown := !pull.Repo.Local() && !hasRejoined && a.At <= entry.DroppedAt.Add(SameEventSlack)
	event := model.Event{Kind: model.PullDequeued, Thread: pull, Details: model.Details{Cause: cause}}
	if isKnown {
		return a.repeat(event)
	}
	if err := a.setMergeQueueEntry(pull, entry.QueuedAt, a.At); err != nil {
		return err
	}
	return a.Emit(event)
}

func (a Action) mergeQueueEntry(pull model.Thread) (db.MergeQueueEntry, error) {
	entry, err := db.OrZero(a.tx.MergeQueueEntry(a.ctx, pull.ID))
	return entry, model.Wrap(err, "read where thread %d stands in the merge queue", pull.ID)
}

func (a Action) setMergeQueueEntry(pull model.Thread, queuedAt, droppedAt model.Time) error {
	return model.Wrap(a.tx.SetMergeQueueEntry(a.ctx, pull.ID, queuedAt, droppedAt), "record where thread %d stands in the merge queue", pull.ID)
}
