package webhook

import (
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

const (
	maxWebhookSecret = 1024
	// rotationOverlap is how long deliveries are still signed with the old secret as well, after a rotation.
	rotationOverlap = 24 * time.Hour
	// Each replaced secret adds a signature to a header, and receivers limit the size of those.
	maxRotations = 50
)

// RotateWebhookSecret gives a webhook a new secret, and returns it.
func (e *Endpoints) RotateWebhookSecret(ctx context.Context, user model.User, id model.WebhookID) (model.Webhook, string, error) {
	secret := send.NewSecret()
	hook, err := e.UpdateWebhook(ctx, user, id, Input{Secret: secret})
	return hook, secret, err
}

func checkSecret(secret string) error {
	if len(secret) > maxWebhookSecret {
		return model.Invalid("secret", "has %d bytes; the limit is %d", len(secret), maxWebhookSecret)
	}
	if _, err := send.SigningKey(secret); err != nil {
		return model.Invalid("secret", "%v", err)
	}
	return nil
}

// checkSentSecret is for a relay of GitLab, whose secret is itself sent, in a header.
// Whoever may change the URL or the format must not be able to have the stored one sent to their own server.
func checkSentSecret(row db.Webhook, owner model.WebhookOwner, given string, isNewReceiver bool) error {
	switch isGiven := strings.TrimSpace(given) != ""; {
	case row.Format != model.FormatForge || owner.Connection.Kind != model.GitLab:
		return nil
	case !isGiven && isNewReceiver:
		return model.Invalid("secret", "must be given again for a new server or format, since a relay of GitLab sends the secret itself")
	case isGiven && !httpguts.ValidHeaderFieldValue(given):
		return model.Invalid("secret", "has a line break or another control character, and a relay of GitLab sends it in a header")
	default:
		return nil
	}
}

// replaceSecret writes a secret into row, and keeps the one that it replaces. No secret, or the same one again, changes nothing.
func (e *Endpoints) replaceSecret(ctx context.Context, tx *db.Tx, row *db.Webhook, secret string) error {
	if strings.TrimSpace(secret) == "" {
		return nil
	}
	if err := checkSecret(secret); err != nil {
		return err
	}
	current, replaced, err := e.secretsOf(ctx, tx.Queries, *row, tx.Now)
	if err != nil || current == secret {
		return err
	}
	if len(replaced) >= maxRotations {
		return model.Refuse(model.KindInvalid, "the secret has been replaced %d times in 24 hours, which is the limit", maxRotations)
	}
	if err := tx.InsertReplacedSecret(ctx, row.ID, row.SealedSecret, tx.Now); err != nil {
		return fmt.Errorf("keep the replaced secret of webhook %d: %w", row.ID, err)
	}
	row.SealedSecret = e.keys.Seal(secret)
	return nil
}

// secretsOf reads a webhook's secret, and the replaced ones that still sign, newest first.
func (e *Endpoints) secretsOf(ctx context.Context, q *db.Queries, hook db.Webhook, now model.Time) (current string, replaced []string, err error) {
	sealed, err := q.ReplacedSecrets(ctx, hook.ID, now.Add(-rotationOverlap))
	if err != nil {
		return "", nil, fmt.Errorf("list the replaced secrets of webhook %d: %w", hook.ID, err)
	}
	secrets := make([]string, len(sealed)+1)
	for i, one := range append([][]byte{hook.SealedSecret}, sealed...) {
		if secrets[i], err = e.keys.Unseal(one); err != nil {
			return "", nil, fmt.Errorf("read a secret of webhook %d: %w", hook.ID, err)
		}
	}
	return secrets[0], secrets[1:], nil
}
