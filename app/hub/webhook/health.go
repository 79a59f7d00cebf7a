package webhook

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"belfry/app/chat"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// longIdle is the longest gap without an attempt that still counts as time spent failing,
// when deciding whether to switch a webhook off.
const longIdle = 24 * time.Hour

const giveUpSlice = 1000

// updateHealth counts failures in a row, opens and closes the breaker, and
// switches off a webhook that is gone or has failed for too long.
func (e *Endpoints) updateHealth(ctx context.Context, tx *db.Tx, hook *db.Webhook, outcomes []Outcome) error {
	if !hook.IsActive {
		return nil
	}
	backoff, wasProbing, goneBecause := e.cfg.Backoff(), hook.ProbeAt != 0, ""
	// Leave a long gap out of the time spent failing. Otherwise a webhook with rare events, whose
	// last delivery was given up a month ago, would be switched off at its next failure, with no retry.
	if idle := tx.Now.Sub(hook.ProbeAt); wasProbing && idle > longIdle {
		hook.FirstFailedAt = hook.FirstFailedAt.Add(idle)
	}
	for _, o := range outcomes {
		switch {
		case o.isStale(*hook):
			// An attempt at the previous URL says nothing about the current one.
		case o.Fault == model.NoFault:
			hook.Failures, hook.FirstFailedAt, hook.Problem, hook.ProbeAt = 0, 0, "", 0
		case o.Fault == model.FaultLimited:
			// It is no failure, but a service that never takes anything must not gather a backlog for ever.
			hook.FirstFailedAt = cmp.Or(hook.FirstFailedAt, tx.Now)
			if hook.ProbeAt != 0 { // or the time since the last failure would count as a gap without an attempt
				hook.ProbeAt = max(hook.ProbeAt, tx.Now)
			}
		default:
			hook.Failures, hook.FirstFailedAt, hook.Problem = hook.Failures+1, cmp.Or(hook.FirstFailedAt, tx.Now), o.Summary()
			if hook.Failures >= rules.BreakerFailures {
				hook.ProbeAt = max(hook.ProbeAt, tx.Now.Add(min(max(backoff.Probe(), o.retryAfter), backoff.Ceiling())))
			}
			goneBecause = cmp.Or(goneBecause, o.goneBecause())
		}
	}
	var err error
	switch {
	case goneBecause != "":
		err = e.disableWebhook(ctx, tx, hook, goneBecause)
	case hook.FirstFailedAt != 0 && tx.Now.Sub(hook.FirstFailedAt) >= e.cfg.WebhookDisableAfter:
		err = e.disableWebhook(ctx, tx, hook, "every attempt since "+hook.FirstFailedAt.UTC().Format("2 Jan 15:04 MST")+" has failed")
	case hook.ProbeAt != 0:
		err = e.giveUpOldDeliveries(ctx, tx, hook.ID)
	case wasProbing:
		hook.HoldEndsAt = 0
		err = releaseWebhook(ctx, tx, hook.ID)
	}
	return err
}

// goneBecause is empty unless the answer says that the endpoint is gone for good.
func (o Outcome) goneBecause() string {
	switch {
	case o.fate == chat.Gone:
		return o.Detail
	case o.Status == http.StatusGone:
		return "its endpoint answered 410 Gone"
	default:
		return ""
	}
}

// giveUpOldDeliveries fails the deliveries that have waited too long behind an open breaker.
func (e *Endpoints) giveUpOldDeliveries(ctx context.Context, tx *db.Tx, id model.WebhookID) error {
	err := tx.GiveUpOldWebhookDeliveries(ctx, tx.Now, id, tx.Now.Add(-e.cfg.GiveUpAfter))
	return model.Wrap(err, "give up the old deliveries of webhook %d", id)
}

// giveUp fails one slice of the deliveries of a webhook that is off. Its lane does the rest.
func giveUp(ctx context.Context, tx *db.Tx, id model.WebhookID) error {
	_, err := tx.GiveUpWebhookDeliveries(ctx, tx.Now, id, atOnce, giveUpSlice)
	return model.Wrap(err, "give up the deliveries of webhook %d", id)
}

// giveUpBacklog fails the rest, in slices. It spares what a person has asked for since the webhook was switched off.
func (e *Endpoints) giveUpBacklog(ctx context.Context, id model.WebhookID) error {
	err := e.db.WriteUntilDone(ctx, func(tx *db.Tx) (bool, error) {
		if hook, err := db.OrZero(tx.WebhookByID(ctx, id)); err != nil || hook.IsActive {
			return false, model.Wrap(err, "read webhook %d", id)
		}
		count, err := tx.GiveUpWebhookDeliveries(ctx, tx.Now, id, atOnce+1, giveUpSlice)
		return count == giveUpSlice, model.Wrap(err, "give up a slice of its deliveries")
	})
	return model.Wrap(err, "end the backlog of webhook %d", id)
}

// releaseWebhook makes all of a webhook's waiting deliveries due now.
func releaseWebhook(ctx context.Context, tx *db.Tx, id model.WebhookID) error {
	if err := tx.ReleaseWebhookDeliveries(ctx, tx.Now, id); err != nil {
		return fmt.Errorf("release the waiting deliveries of webhook %d: %w", id, err)
	}
	return wakeWebhook(tx, id)
}

func (e *Endpoints) disableWebhook(ctx context.Context, tx *db.Tx, row *db.Webhook, because string) error {
	row.IsActive, row.DisabledBecause, row.ProbeAt = false, because, 0
	// A listener concerns only its creator, whose command tells them.
	if err := giveUp(ctx, tx, row.ID); err != nil || isListener(*row) {
		return err
	}
	hook, err := e.LoadWebhook(ctx, tx.Queries, *row)
	if err != nil {
		return err
	}
	return e.notifier.RaiseNotice(ctx, tx, model.Notice{
		Topic:   webhookTopic(row.ID),
		About:   model.NoticeSubject{Webhook: row.ID},
		Message: fmt.Sprintf("The webhook of %s to %s was switched off because %s.", hook.Owner.Name(), hook.URL, because),
		Path:    hook.Path(),
	})
}

func webhookTopic(id model.WebhookID) string { return "webhook:" + id.String() }

// resetHealth clears a webhook's failures and its notice, and makes its waiting deliveries due now.
func resetHealth(ctx context.Context, tx *db.Tx, row *db.Webhook) error {
	row.DisabledBecause, row.Failures, row.FirstFailedAt, row.Problem, row.ProbeAt, row.HoldEndsAt = "", 0, 0, "", 0, 0
	if err := tx.DeleteNotices(ctx, webhookTopic(row.ID)); err != nil {
		return fmt.Errorf("delete the notices of webhook %d: %w", row.ID, err)
	}
	return model.Wrap(tx.ReleaseWebhookDeliveries(ctx, tx.Now, row.ID), "release the waiting deliveries of webhook %d", row.ID)
}
