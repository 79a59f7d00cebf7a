package webhook

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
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
	succeeded, err := recordSuccesses(ctx, tx, outcomes)
	if err != nil {
		return err
	}
	var retryAt model.Time
	for _, outcome := range outcomes {
		var due model.Time
		if outcome.Fault != model.NoFault {
			if due, err = e.recordFailure(ctx, tx, hook, outcome); err != nil {
				return err
			}
		}
		e.paceChat(&hook, outcome, due, tx.Now)
		retryAt = retryAt.Earlier(due)
	}
	failed := len(outcomes) - succeeded
	if err := tx.TallyWebhook(ctx, hook.ID, model.At(tx.Now.UTC().Truncate(tallyPeriod)), int64(succeeded), int64(failed)); err != nil {
		return fmt.Errorf("count the attempts of webhook %d: %w", hook.ID, err)
	}
	if failed == 0 && !isChangedBySuccess(hook) {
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

// isChangedBySuccess tells whether a successful attempt changes the webhook itself: it ends its failures, or counts against a chat's pace.
func isChangedBySuccess(hook db.Webhook) bool {
	return hook.Failures > 0 || hook.FirstFailedAt != 0 || hook.Format.IsChat()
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

// recordSuccesses logs the attempts that succeeded, and counts them. Their deliveries are updated in one statement.
func recordSuccesses(ctx context.Context, tx *db.Tx, outcomes []Outcome) (int, error) {
	rows := make([]int64, 0, len(outcomes))
	for i := range outcomes {
		if outcomes[i].Fault == model.NoFault {
			rows = append(rows, outcomes[i].Row)
		}
	}
	updated, err := tx.MarkWebhookDelivered(ctx, rows)
	for i := 0; i < len(outcomes) && err == nil; i++ {
		if slices.Contains(updated, outcomes[i].Row) {
			err = logAttempt(ctx, tx, &outcomes[i])
		}
	}
	return len(rows), model.Wrap(err, "record %d delivered webhooks", len(rows))
}

// recordFailure logs an attempt that failed, and updates its delivery. It returns the time of the retry, or 0 if there is none.
func (e *Endpoints) recordFailure(ctx context.Context, tx *db.Tx, hook db.Webhook, o Outcome) (model.Time, error) {
	row := db.RecordWebhookDeliveryParams{
		ID: o.Row, Status: model.WebhookFailed, Problem: o.Summary(), FirstFailedAt: cmp.Or(o.firstFailedAt, tx.Now), FinishedAt: tx.Now,
	}
	if o.Fault == model.FaultLimited && hook.IsActive {
		// The whole webhook waits, so the delivery stays due and its time for retries does not begin.
		row.Status, row.DueAt, row.FirstFailedAt, row.FinishedAt = model.WebhookPending, tx.Now, o.firstFailedAt, 0
	} else {
		// An endpoint that stays down would otherwise fill the log with one error.
		if o.RawError != "" && o.Summary() != hook.Problem {
			e.log.Warn("a webhook got no answer", "webhook", hook.ID, "error", o.RawError)
		}
		if last := row.FirstFailedAt.Add(e.cfg.GiveUpAfter); hook.IsActive && tx.Now < last && !o.isOnlyTry(hook) {
			row.Status, row.DueAt, row.FinishedAt = model.WebhookPending, min(tx.Now.Add(e.retryDelay(hook, o)), last), 0
		}
	}
	updated, err := tx.RecordWebhookDelivery(ctx, row)
	if err != nil || updated == 0 {
		return 0, model.Wrap(err, "update webhook delivery %d", o.Row)
	}
	if row.Status == model.WebhookPending {
		if err := tx.KeepWebhookDeliveryEnded(ctx, tx.Now, o.Row); err != nil {
			return 0, fmt.Errorf("keep webhook delivery %d ended: %w", o.Row, err)
		}
	}
	return row.DueAt, logAttempt(ctx, tx, &o)
}

func logAttempt(ctx context.Context, tx *db.Tx, o *Outcome) error {
	err := tx.InsertWebhookAttempt(ctx, db.InsertWebhookAttemptParams{
		DeliveryID: o.Row, Number: o.attempts + 1, StartedAt: o.At, Microseconds: o.Duration.Microseconds(), URL: o.URL, Headers: o.Headers,
		Status: int64(o.Status), Reply: o.Reply, Fault: o.Fault, Detail: o.Detail,
	})
	return model.Wrap(err, "log an attempt of webhook delivery %d", o.Row)
}
