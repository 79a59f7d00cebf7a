package webhook

import (
	"bytes"
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"belfry/app/model"
	"belfry/db"
)

const tallyPeriod = 15 * time.Minute

// RecordWebhookOutcomes logs attempts, in the order in which they ended, and
// decides what follows for each delivery and for the webhook.
func (s *Endpoints) RecordWebhookOutcomes(ctx context.Context, id model.WebhookID, outcomes []Outcome) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		hook, err := tx.WebhookByID(ctx, id)
		if db.Missing(err) {
			return nil
		}
		if err != nil {
			return err
		}
		var failed int64
		var retryAt model.Time
		for _, outcome := range outcomes {
			due, err := s.recordAttempt(ctx, tx, hook, outcome)
			if err != nil {
				return err
			}
			if retryAt = retryAt.Earlier(due); outcome.Fault != model.NoFault {
				failed++
			}
		}
		if err := tx.TallyWebhook(ctx, id, model.At(tx.Now.UTC().Truncate(tallyPeriod)), int64(len(outcomes))-failed, failed); err != nil {
			return err
		}
		if failed == 0 && hook.Failures == 0 {
			return nil
		}
		if err := s.judgeWebhook(ctx, tx, &hook, outcomes); err != nil {
			return err
		}
		return tx.Schedule(db.WebhookQueue, int64(id), cmp.Or(hook.ProbeAt, retryAt))
	})
}

// isStale tells whether the attempt went to a URL that the webhook no longer has.
func (o Outcome) isStale(hook db.Webhook) bool {
	return !bytes.Equal(o.sealedURL, hook.SealedURL)
}

// recordAttempt returns when the delivery is to be tried again, if it is.
func (s *Endpoints) recordAttempt(ctx context.Context, tx *db.Tx, hook db.Webhook, o Outcome) (model.Time, error) {
	row := db.RecordWebhookDeliveryParams{ID: o.Row, Status: model.WebhookDelivered, FinishedAt: tx.Now}
	if o.Fault != model.NoFault {
		row.Status, row.Problem, row.FirstFailedAt = model.WebhookFailed, o.Summary(), cmp.Or(o.firstFailedAt, tx.Now)
		if last := row.FirstFailedAt.Add(s.cfg.GiveUpAfter); hook.IsActive && tx.Now < last {
			delay := s.cfg.Backoff().Delay(int(o.attempts)+1, rand.Float64(), o.retryAfter)
			if o.isStale(hook) {
				delay = 0
			}
			row.Status, row.DueAt, row.FinishedAt = model.WebhookPending, min(tx.Now.Add(delay), last), 0
		}
	}
	if found, err := tx.RecordWebhookDelivery(ctx, row); err != nil || found == 0 {
		return 0, err
	}
	return row.DueAt, tx.InsertWebhookAttempt(ctx, db.InsertWebhookAttemptParams{
		DeliveryID: o.Row, Number: o.attempts + 1, StartedAt: o.At, Microseconds: o.Duration.Microseconds(), URL: o.URL, Headers: o.Headers,
		Status: int64(o.Status), Reply: o.Reply, Fault: o.Fault, Detail: o.Detail,
	})
}
