package webhook

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/app/payload"
	"belfry/db"
)

// A forge's webhook does not say which paths a pull request changes. While they are being read, an event
// that depends on them is not a delivery, so the log never shows one that the filter then leaves out.

// waitBatch is how many waits one transaction ends when their time is up.
const waitBatch = 200

func awaitPaths(ctx context.Context, tx *db.Tx, event model.Event, envelope payload.Envelope, discreet string, hooks []subscriber) error {
	end := tx.Now.Add(model.WebhookPathWait)
	for _, hook := range hooks {
		err := tx.InsertWebhookWait(ctx, db.InsertWebhookWaitParams{
			WebhookID: hook.ID, ThreadID: event.Thread.ID, Filter: hook.Filter, Event: event.Kind,
			Name: envelope.ID, Message: envelope.Message, DiscreetMessage: discreet, Body: envelope.JSON(), EndsAt: end,
		})
		if err == nil {
			err = tx.Schedule(db.WebhookWaitQueue, 0, end)
		}
		if err != nil {
			return fmt.Errorf("have event %d wait for its paths for webhook %d: %w", event.ID, hook.ID, err)
		}
	}
	return nil
}

// ReleaseAwaitingPaths sends or drops the events that wait for a pull request's paths, by those that are stored now.
func ReleaseAwaitingPaths(ctx context.Context, tx *db.Tx, pull model.Thread) error {
	return releaseWaitsOf(ctx, tx, pull, func(db.WebhookWait) bool { return true })
}

// releaseEarlier keeps a thread's events in order, when some webhooks are about to get one that does not wait.
func releaseEarlier(ctx context.Context, tx *db.Tx, thread model.Thread, hooks []subscriber) error {
	if thread.Kind != model.Pull || thread.Repo.Local() {
		return nil
	}
	return releaseWaitsOf(ctx, tx, thread, func(wait db.WebhookWait) bool {
		return slices.ContainsFunc(hooks, func(hook subscriber) bool { return hook.ID == wait.WebhookID })
	})
}

func releaseWaitsOf(ctx context.Context, tx *db.Tx, pull model.Thread, isChosen func(db.WebhookWait) bool) error {
	waits, err := tx.WebhookWaitsOfThread(ctx, pull.ID)
	if err != nil || len(waits) == 0 {
		return model.Wrap(err, "list the webhook events that wait for the paths of thread %d", pull.ID)
	}
	paths, err := tx.PathsOf(ctx, pull)
	if err != nil {
		return fmt.Errorf("read the paths of thread %d: %w", pull.ID, err)
	}
	return endWaits(ctx, tx, slices.DeleteFunc(waits, func(wait db.WebhookWait) bool { return !isChosen(wait) }), paths)
}

// NextWaitEnd is when an event next stops waiting for its paths, if any waits.
func NextWaitEnd(ctx context.Context, q *db.Queries) (model.Time, error) {
	end, err := db.OrZero(q.NextWebhookWaitEnd(ctx))
	return end, model.Wrap(err, "look for webhook events that wait for paths")
}

// EndWebhookWaits sends one batch of the events whose paths have not come in time.
func (e *Endpoints) EndWebhookWaits(ctx context.Context) error {
	return e.db.Write(ctx, func(tx *db.Tx) error {
		waits, err := tx.EndedWebhookWaits(ctx, tx.Now, waitBatch)
		if err != nil {
			return fmt.Errorf("list the webhook events that have waited long enough: %w", err)
		}
		return endWaits(ctx, tx, waits, model.ChangedPaths{Age: model.PathsUnread})
	})
}

// endWaits makes a delivery of each event that the paths do not rule out. The filter's other terms matched when it happened.
func endWaits(ctx context.Context, tx *db.Tx, waits []db.WebhookWait, paths model.ChangedPaths) error {
	subject, payloads := filter.Subject{Facts: &filter.Facts{Paths: paths}}, map[string]int64{}
	for _, wait := range waits {
		err := tx.DeleteWebhookWait(ctx, wait.ID)
		aboutPaths := slices.DeleteFunc(filter.Of(wait.Filter), func(t filter.Term) bool { return t.Key != filter.Path })
		if err == nil && aboutPaths.Match(&subject) != filter.No {
			err = deliverWait(ctx, tx, wait, payloads)
		}
		if err != nil {
			return fmt.Errorf("end the wait of %s for webhook %d: %w", wait.Name, wait.WebhookID, err)
		}
	}
	return nil
}

// deliverWait takes the ids of the payloads that have been stored, by name, and adds to them.
func deliverWait(ctx context.Context, tx *db.Tx, wait db.WebhookWait, payloads map[string]int64) error {
	hook, err := tx.WebhookByID(ctx, wait.WebhookID)
	var pull model.Thread
	if err == nil {
		pull, err = db.OrZero(tx.Thread(ctx, wait.ThreadID))
	}
	if err == nil && payloads[wait.Name] == 0 {
		payloads[wait.Name], err = tx.InsertWebhookPayload(ctx, db.InsertWebhookPayloadParams{
			Name: wait.Name, Message: wait.Message, DiscreetMessage: wait.DiscreetMessage, Body: wait.Body, RepoName: pull.Repo.FullName, ThreadRef: pull.Ref,
		})
	}
	if err != nil {
		return fmt.Errorf("store its payload: %w", err)
	}
	return queueDeliveries(ctx, tx, queuedPayload{id: payloads[wait.Name], event: wait.Event}, subscriber{ID: hook.ID, IsActive: hook.IsActive, ProbeAt: hook.ProbeAt})
}
