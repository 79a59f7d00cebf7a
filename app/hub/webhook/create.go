package webhook

import (
	"context"
	"fmt"
	"strings"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// CreateWebhook gives an owner a webhook, and pings it
// unless it is switched off. This is the only time that its secret is returned.
func (e *Endpoints) CreateWebhook(ctx context.Context, user model.User, ownerSlug string, in Input) (hook model.Webhook, secret string, err error) {
	findOwner := webhookOwner
	if in.isRelay() {
		findOwner = relayOwner
	}
	if _, err := findOwner(ctx, e.db.Queries, user, ownerSlug); err != nil {
		return hook, "", err
	}
	to, err := e.newAddress(ctx, db.Webhook{Format: model.FormatJSON}, "", in)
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
		// Checking the address takes time, in which a first event may have brought the owner.
		owner, err := findOwner(ctx, tx.Queries, user, ownerSlug)
		if err != nil {
			return hook, err
		}
		if err := makeRoom(ctx, tx, owner, in.replaces); err != nil {
			return hook, err
		}
		row, err := tx.InsertWebhook(ctx, db.InsertWebhookParams{
			ConnectionID: owner.Connection.ID, OrgID: owner.Org.ID, RepoID: owner.Repo.ID, AwaitedSlug: owner.Awaited, CreatedAt: tx.Now,
		})
		if err != nil {
			return hook, fmt.Errorf("create a webhook for %s: %w", owner.Name(), err)
		}
		row.Events, row.IsActive, row.SealedSecret = string(model.AllEvents), true, e.keys.Seal(in.Secret)
		if err := e.applyWebhookInput(ctx, tx, &row, owner, in, to, user); err != nil {
			return hook, err
		}
		if err := checkSentSecret(row, owner, in.Secret, true); err != nil {
			return hook, err
		}
		if err := tx.SaveWebhook(ctx, row); err != nil {
			return hook, fmt.Errorf("save the new webhook of %s: %w", owner.Name(), err)
		}
		if row.ListenerMachine = in.listenerMachine; isListener(row) {
			if err := markSeen(ctx, tx, &row); err != nil {
				return hook, err
			}
		}
		created, err := e.webhookOf(row, owner)
		if err != nil {
			return hook, err
		}
		if created.IsActive {
			_, err = e.queuePing(ctx, tx, created, user)
		}
		return created, err
	})
	return hook, in.Secret, err
}

// makeRoom deletes the webhook that a new one replaces, if any, and refuses an owner who has reached the limit.
func makeRoom(ctx context.Context, tx *db.Tx, owner model.WebhookOwner, replaced model.WebhookID) error {
	if replaced != 0 {
		if err := deleteWebhook(ctx, tx, replaced); err != nil {
			return err
		}
	}
	others, err := ownedWebhooks(ctx, tx.Queries, owner)
	if err == nil && len(others) >= model.MaxWebhooks {
		return model.Refuse(model.KindInvalid, "%s has reached the limit of %d webhooks", owner.Holder().Name(), model.MaxWebhooks)
	}
	return err
}
