package jobs

import (
	"context"
	"maps"
	"slices"

	"belfry/app/hub/webhook"
	"belfry/db"
)

// readyTask is a delivery in memory, with the bytes that were borrowed for it.
type readyTask struct {
	webhook.Task
	borrowed int64
}

// readLimit is how many deliveries may be ready.
func (r *webhookRun) readLimit() int {
	if r.standing == prompt {
		return webhookReadAhead
	}
	return webhookInFlight - r.inFlight
}

// readAhead reads due deliveries, and keeps those for which there are bytes to borrow.
func (r *webhookRun) readAhead(ctx context.Context) error {
	for len(r.lane.Added) > 0 { // The query finds these, unless an earlier run has sent them.
		<-r.lane.Added
	}
	limit := r.readLimit()
	tasks, err := r.webhooks.WebhookTasks(ctx, &r.target, slices.Collect(maps.Keys(r.claimed)), int64(limit))
	if err != nil {
		return err
	}
	if r.discardIfChanged() {
		return r.readAhead(ctx)
	}
	for _, task := range tasks {
		r.newestRead = max(r.newestRead, task.Row)
	}
	r.mayHaveMore = !r.keep(tasks) || len(tasks) == limit
	return nil
}

// takeAdded makes a new delivery ready without a query, if it is the next and no query can have found it.
func (r *webhookRun) takeAdded(ctx context.Context, added *db.DueWebhookDelivery) error {
	if r.discardIfChanged() || r.mayHaveMore || added == nil || added.ID <= r.newestRead || len(r.ready) >= r.readLimit() {
		r.mayHaveMore = true
		return nil
	}
	tasks, err := r.webhooks.AddedWebhookTasks(ctx, &r.target, *added)
	r.mayHaveMore = len(tasks) == 0 || !r.keep(tasks)
	return err
}

// keep makes tasks ready, and tells whether there were bytes to borrow for all. A lane's only task needs none.
func (r *webhookRun) keep(tasks []webhook.Task) bool {
	for _, task := range tasks {
		task.Stopping = r.lane.Stopping
		ready := readyTask{Task: task}
		if len(r.ready)+r.inFlight > 0 {
			if ready.borrowed = task.Size(); !r.bytes.borrow(ready.borrowed, r.standing) {
				return false
			}
		}
		r.ready = append(r.ready, ready)
	}
	return true
}

// discardIfChanged is asked about each new delivery, since the webhook may have changed before that was made.
func (r *webhookRun) discardIfChanged() bool {
	select {
	case <-r.lane.More:
		r.discardReadAhead()
		return true
	default:
		return false
	}
}

// discardReadAhead makes the next request read the deliveries again, because the webhook may have changed.
func (r *webhookRun) discardReadAhead() {
	for _, task := range r.ready {
		r.bytes.giveBack(task.borrowed)
	}
	r.ready, r.mayHaveMore = nil, true
	r.target.Forget()
}
