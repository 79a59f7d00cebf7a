package webhook

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// CreateWebhook gives a repository or an organization a webhook, and pings it
// unless it is switched off. This is the only time that its secret is returned.
func (e *Endpoints) CreateWebhook(ctx context.Context, user model.User, ownerSlug string, in Input) (hook model.Webhook, secret string, err error) {
	owner, err := e.WebhookOwner(ctx, user, ownerSlug)
	if err != nil {
		return hook, "", err
	}
	target, err := e.checkWebhookURL(ctx, *cmp.Or(in.URL, new("")))
	if err != nil {
		return hook, "", err
	}
	if strings.TrimSpace(in.Secret) == "" {
		in.Secret = send.NewSecret()
	}
	if err := checkSecret(in.Secret); err != nil {
		return hook, "", err
	}
	hook, err = db.Writing(ctx, e.db, func(tx *db.Tx) (model.Webhook, error) {
		row := db.Webhook{Events: string(model.AllEvents), Format: model.FormatJSON, IsActive: true, SealedSecret: e.keys.Seal(in.Secret)}
		if err := e.applyWebhookInput(&row, in, target); err != nil {
			return hook, err
		}
		others, err := tx.OwnedWebhooks(ctx, owner.Org.ID, owner.Repo.ID)
		if err != nil {
			return hook, fmt.Errorf("list the webhooks of %s: %w", owner.Name(), err)
		}
		if len(others) >= model.MaxWebhooks {
			return hook, model.Refuse(model.KindInvalid, "%s has reached the limit of %d webhooks", owner.Name(), model.MaxWebhooks)
		}
		row, err = tx.InsertWebhook(ctx, db.InsertWebhookParams{
			OrgID: owner.Org.ID, RepoID: owner.Repo.ID, SealedURL: row.SealedURL, IsPathSecret: row.IsPathSecret, SealedSecret: row.SealedSecret,
			Events: row.Events, Filter: row.Filter, Format: row.Format, IsInsecure: row.IsInsecure, IsActive: row.IsActive,
			CreatorUserID: user.ID, CreatorLogin: user.Login, CreatedAt: tx.Now,
		})
		if err != nil {
			return hook, fmt.Errorf("create a webhook for %s: %w", owner.Name(), err)
		}
		created, err := e.webhookOf(row, owner)
		if err != nil {
			return hook, err
		}
		if created.IsActive {
			_, err = queuePing(ctx, tx, created, user)
		}
		return created, err
	})
	return hook, in.Secret, err
}
