package webhook

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// longSilence without an attempt does not count towards switching a webhook off.
const longSilence = 24 * time.Hour

// judgeWebhook counts failures in a row, opens and closes the breaker, and
// switches off a webhook that is gone or has failed for too long.
func (s *Endpoints) judgeWebhook(ctx context.Context, tx *db.Tx, hook *db.Webhook, outcomes []Outcome) error {
	if !hook.IsActive {
		return nil
	}
	backoff, wasProbing, isGone := s.cfg.Backoff(), hook.ProbeAt != 0, false
	// Otherwise a rare event that was given up last month would leave this one no retry.
	if silence := tx.Now.Sub(hook.ProbeAt); wasProbing && silence > longSilence {
		hook.FirstFailedAt = hook.FirstFailedAt.Add(silence)
	}
	for _, o := range outcomes {
		switch {
		case o.isStale(*hook):
		case o.Fault == model.NoFault:
			hook.Failures, hook.FirstFailedAt, hook.Problem, hook.ProbeAt = 0, 0, "", 0
		default:
			hook.Failures, hook.FirstFailedAt, hook.Problem = hook.Failures+1, cmp.Or(hook.FirstFailedAt, tx.Now), o.Summary()
			if hook.Failures >= rules.BreakerFailures {
				hook.ProbeAt = max(hook.ProbeAt, tx.Now.Add(min(max(backoff.Probe(), o.retryAfter), backoff.Ceiling())))
			}
			isGone = isGone || o.Status == http.StatusGone
		}
	}
	var err error
	switch {
	case isGone:
		err = s.disableWebhook(ctx, tx, hook, "its endpoint answered 410 Gone")
	case hook.Failures > 0 && tx.Now.Sub(hook.FirstFailedAt) >= s.cfg.WebhookDisableAfter:
		err = s.disableWebhook(ctx, tx, hook, "every attempt since "+hook.FirstFailedAt.UTC().Format("2 Jan 15:04 MST")+" has failed")
	case hook.ProbeAt != 0:
		err = tx.GiveUpOldWebhookDeliveries(ctx, tx.Now, hook.ID, tx.Now.Add(-s.cfg.GiveUpAfter))
	case wasProbing:
		err = releaseWebhook(ctx, tx, hook.ID)
	}
	if err != nil {
		return err
	}
	return tx.SaveWebhook(ctx, *hook)
}

// releaseWebhook makes all that waits for a webhook due now.
func releaseWebhook(ctx context.Context, tx *db.Tx, id model.WebhookID) error {
	if err := tx.ReleaseWebhookDeliveries(ctx, tx.Now, id); err != nil {
		return err
	}
	return wakeWebhook(tx, id)
}

func (s *Endpoints) disableWebhook(ctx context.Context, tx *db.Tx, row *db.Webhook, because string) error {
	row.IsActive, row.DisabledBecause, row.ProbeAt = false, because, 0
	if err := tx.GiveUpWebhookDeliveries(ctx, tx.Now, row.ID); err != nil {
		return err
	}
	hook, err := s.LoadWebhook(ctx, tx.Queries, *row)
	if err != nil {
		return err
	}
	return s.notifier.RaiseNotice(ctx, tx, cmp.Or(row.OrgID, hook.Owner.Repo.OrgID), row.RepoID, model.Notice{
		Topic:   webhookTopic(row.ID),
		Message: fmt.Sprintf("The webhook of %s to %s was switched off because %s.", hook.Owner.Name(), hook.URL, because),
		Path:    hook.Path(),
	})
}

func webhookTopic(id model.WebhookID) string { return "webhook:" + id.String() }
