package webhook

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"belfry/app/model"
	"belfry/db"
)

const tallyPeriod = 15 * time.Minute

// RecordWebhookOutcomes logs attempts, in the order in which they ended, and
// decides what follows for each delivery and for the webhook.
func (e *Endpoints) RecordWebhookOutcomes(ctx context.Context, id model.WebhookID, outcomes []Outcome) error {
	return e.db.Write(ctx, func(tx *db.Tx) error {
		hook, err := tx.WebhookByID(ctx, id)
		if db.Missing(err) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("read webhook %d: %w", id, err)
		}
		return e.recordOutcomes(ctx, tx, hook, outcomes)
	})
}

func (e *Endpoints) recordOutcomes(ctx context.Context, tx *db.Tx, hook db.Webhook, outcomes []Outcome) error {
	var failed int64
	var retryAt model.Time
	for _, outcome := range outcomes {
		due, err := e.recordAttempt(ctx, tx, hook, outcome)
		if err != nil {
			return err
		}
		e.paceChat(&hook, outcome, due, tx.Now)
		retryAt = retryAt.Earlier(due)
		if outcome.Fault != model.NoFault {
			failed++
		}
	}
	if err := tx.TallyWebhook(ctx, hook.ID, model.At(tx.Now.UTC().Truncate(tallyPeriod)), int64(len(outcomes))-failed, failed); err != nil {
		return fmt.Errorf("count the attempts of webhook %d: %w", hook.ID, err)
	}
	if failed == 0 && hook.Failures == 0 && hook.FirstFailedAt == 0 && !hook.Format.IsChat() {
		return nil
	}
	if err := e.updateHealth(ctx, tx, &hook, outcomes); err != nil {
		return err
	}
	if err := tx.SaveWebhook(ctx, hook); err != nil {
		return fmt.Errorf("save the health of webhook %d: %w", hook.ID, err)
	}
	return model.Wrap(tx.Schedule(db.WebhookQueue, int64(hook.ID), cmp.Or(hook.ProbeAt, retryAt)), "schedule webhook %d", hook.ID)
}

// isStale tells whether the attempt went to an address that the webhook no longer has.
func (o Outcome) isStale(hook db.Webhook) bool {
	return !bytes.Equal(o.sealedURL, hook.SealedURL)
}

// isOnlyTry tells whether a delivery gets no retry. A receiver that refuses pings would otherwise have an ordered webhook's events held behind one.
func (o Outcome) isOnlyTry(hook db.Webhook) bool { return hook.IsOrdered && o.event == model.Ping }

// retryDelay is short for a delivery that holds others back.
func (e *Endpoints) retryDelay(hook db.Webhook, o Outcome) time.Duration {
	backoff := e.cfg.Backoff()
	switch delay := backoff.Delay(int(o.attempts)+1, rand.Float64(), o.retryAfter); {
	case o.isStale(hook):
		return 0
	case o.holdsOthers():
		return min(delay, backoff.Probe())
	case hook.IsOrdered:
		return min(delay, max(backoff.Probe(), o.retryAfter))
	default:
		return delay
	}
}

// recordAttempt logs one attempt and updates its delivery. It returns the time of the retry, or 0 if there is none.
func (e *Endpoints) recordAttempt(ctx context.Context, tx *db.Tx, hook db.Webhook, o Outcome) (model.Time, error) {
	row := db.RecordWebhookDeliveryParams{ID: o.Row, Status: model.WebhookDelivered, FinishedAt: tx.Now}
	if o.Fault == model.FaultLimited && hook.IsActive {
		// The whole webhook waits, so the delivery stays due and its time for retries does not begin.
		row = db.RecordWebhookDeliveryParams{ID: o.Row, Status: model.WebhookPending, Problem: o.Summary(), DueAt: tx.Now, FirstFailedAt: o.firstFailedAt}
	} else if o.Fault != model.NoFault {
		// An endpoint that stays down would otherwise fill the log with one error.
		if o.RawError != "" && o.Summary() != hook.Problem {
			e.log.Warn("a webhook got no answer", "webhook", hook.ID, "error", o.RawError)
		}
		row.Status, row.Problem, row.FirstFailedAt = model.WebhookFailed, o.Summary(), cmp.Or(o.firstFailedAt, tx.Now)
		if last := row.FirstFailedAt.Add(e.cfg.GiveUpAfter); hook.IsActive && tx.Now < last && !o.isOnlyTry(hook) {
			row.Status, row.DueAt, row.FinishedAt = model.WebhookPending, min(tx.Now.Add(e.retryDelay(hook, o)), last), 0
		}
	}
	updated, err := tx.RecordWebhookDelivery(ctx, row)
	if err != nil {
		return 0, fmt.Errorf("update webhook delivery %d: %w", o.Row, err)
	}
	if updated == 0 {
		return 0, nil
	}
	if row.Status == model.WebhookPending {
		if err := tx.KeepWebhookDeliveryEnded(ctx, tx.Now, o.Row); err != nil {
			return 0, fmt.Errorf("keep webhook delivery %d ended: %w", o.Row, err)
		}
	}
	err = tx.InsertWebhookAttempt(ctx, db.InsertWebhookAttemptParams{
		DeliveryID: o.Row, Number: o.attempts + 1, StartedAt: o.At, Microseconds: o.Duration.Microseconds(), URL: o.URL, Headers: o.Headers,
		Status: int64(o.Status), Reply: o.Reply, Fault: o.Fault, Detail: o.Detail,
	})
	return row.DueAt, model.Wrap(err, "log an attempt of webhook delivery %d", o.Row)
}
