package webhook

import (
	"context"
	"net/url"
	"strings"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// UpdateWebhook changes a webhook's settings. The URL as it is shown, with its
// credentials redacted, counts as no change.
func (s *Endpoints) UpdateWebhook(ctx context.Context, user model.User, id model.WebhookID, in Input) (model.Webhook, error) {
	hook, err := s.Webhook(ctx, user, id)
	if err != nil {
		return hook, err
	}
	var target *url.URL
	if in.URL != nil && strings.TrimSpace(*in.URL) != hook.URL {
		if target, err = s.checkWebhookURL(ctx, *in.URL); err != nil {
			return hook, err
		}
	}
	err = s.withWebhook(ctx, user, id, func(tx *db.Tx, row db.Webhook) error {
		was := row
		if err := s.applyWebhookInput(&row, in, target, tx.Now); err != nil {
			return err
		}
		switch {
		case was.IsActive && !row.IsActive:
			row.ProbeAt = 0
			err = tx.GiveUpWebhookDeliveries(ctx, tx.Now, id)
		case row.IsActive && (!was.IsActive || target != nil || row.IsInsecure != was.IsInsecure):
			err = startAfresh(ctx, tx, &row)
		}
		if err != nil {
			return err
		}
		if hook, err = s.webhookOf(row, hook.Owner); err != nil {
			return err
		}
		if err := tx.SaveWebhook(ctx, row); err != nil {
			return err
		}
		return wakeWebhook(tx, id)
	})
	return hook, err
}

// startAfresh forgets a webhook's failures and makes all that waits for it due.
func startAfresh(ctx context.Context, tx *db.Tx, row *db.Webhook) error {
	row.DisabledBecause, row.Failures, row.FirstFailedAt, row.Problem, row.ProbeAt = "", 0, 0, "", 0
	if err := tx.DeleteNotices(ctx, webhookTopic(row.ID)); err != nil {
		return err
	}
	return tx.ReleaseWebhookDeliveries(ctx, tx.Now, row.ID)
}

// wakeWebhook makes the webhook's lane look again, and drop what it had read ahead.
func wakeWebhook(tx *db.Tx, id model.WebhookID) error {
	return tx.Schedule(db.WebhookQueue, int64(id), tx.Now)
}

// RotateWebhookSecret gives a webhook a new secret, and returns it.
func (s *Endpoints) RotateWebhookSecret(ctx context.Context, user model.User, id model.WebhookID) (model.Webhook, string, error) {
	secret := send.NewSecret()
	hook, err := s.UpdateWebhook(ctx, user, id, Input{Secret: secret})
	return hook, secret, err
}

// DeleteWebhook deletes a webhook with its log and all that waits for it.
func (s *Endpoints) DeleteWebhook(ctx context.Context, user model.User, id model.WebhookID) error {
	return s.withWebhook(ctx, user, id, func(tx *db.Tx, _ db.Webhook) error {
		if err := tx.DeleteNotices(ctx, webhookTopic(id)); err != nil {
			return err
		}
		if err := tx.DeleteWebhook(ctx, id); err != nil {
			return err
		}
		return wakeWebhook(tx, id)
	})
}
