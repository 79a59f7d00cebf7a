package webhook

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// Webhooks lists an owner's webhooks, newest first, with the relays that it holds for a repository or organization that has yet
// to send an event. It checks no permission: the owner must come from WebhookOwner, which does.
func (e *Endpoints) Webhooks(ctx context.Context, owner model.WebhookOwner) ([]model.Webhook, error) {
	rows, err := ownedWebhooks(ctx, e.db.Queries, owner)
	if err != nil {
		return nil, err
	}
	var hooks []model.Webhook
	for _, row := range rows {
		if !isFor(owner)(row) {
			continue
		}
		own := owner
		own.Awaited = row.AwaitedSlug
		hook, err := e.webhookOf(row, own)
		if err != nil {
			return nil, err
		}
		hooks = append(hooks, hook)
	}
	return hooks, nil
}

// Webhook finds a webhook for someone who administers its owner.
func (e *Endpoints) Webhook(ctx context.Context, user model.User, id model.WebhookID) (model.Webhook, error) {
	row, err := webhookFor(ctx, e.db.Queries, user, id)
	if err != nil {
		return model.Webhook{}, err
	}
	return e.LoadWebhook(ctx, e.db.Queries, row)
}

func webhookFor(ctx context.Context, q *db.Queries, user model.User, id model.WebhookID) (db.Webhook, error) {
	administers, err := q.AdministersWebhook(ctx, id, user.ID)
	if err != nil {
		return db.Webhook{}, fmt.Errorf("check whether user %d administers webhook %d: %w", user.ID, id, err)
	}
	if !administers {
		return db.Webhook{}, model.NotFound("webhook")
	}
	row, err := q.WebhookByID(ctx, id)
	return row, db.OrNotFound(err, "webhook")
}

// withWebhook runs a change to a webhook for someone who administers its owner.
func (e *Endpoints) withWebhook(ctx context.Context, user model.User, id model.WebhookID, change func(*db.Tx, db.Webhook) error) error {
	return e.db.Write(ctx, func(tx *db.Tx) error {
		row, err := webhookFor(ctx, tx.Queries, user, id)
		if err != nil {
			return err
		}
		return change(tx, row)
	})
}

// LoadWebhook turns a stored row into a webhook with its owner. It checks no permission.
func (e *Endpoints) LoadWebhook(ctx context.Context, q *db.Queries, row db.Webhook) (model.Webhook, error) {
	owner, err := ownerOf(ctx, q, row)
	if err != nil {
		return model.Webhook{}, err
	}
	return e.webhookOf(row, owner)
}

func (e *Endpoints) webhookOf(row db.Webhook, owner model.WebhookOwner) (model.Webhook, error) {
	target, err := e.webhookURL(row)
	if err != nil {
		return model.Webhook{}, err
	}
	headers, err := e.storedHeaders(row)
	if err != nil {
		return model.Webhook{}, err
	}
	return model.Webhook{
		ID: row.ID, Owner: owner, URL: send.RedactURL(target, row.IsPathSecret), Events: model.SplitEvents(row.Events), Filter: row.Filter, Format: row.Format,
		HasToken: len(row.SealedToken) > 0, Room: row.Room, IsPrivateShown: row.IsPrivateShown, Reminder: reminderOf(row), ReadyAt: readyAt(row.Format, row.BurstFreeAt),
		HeaderNames: headers.Names(), IsOrdered: row.IsOrdered, IsInsecure: row.IsInsecure, IsActive: row.IsActive, DisabledBecause: row.DisabledBecause,
		Failures: row.Failures, Problem: row.Problem, ProbeAt: row.ProbeAt, Listener: listenerOf(row, e.db.Now()),
		CreatorLogin: row.CreatorLogin, IsOrphaned: row.IsOrphaned && row.IsActive, CreatedAt: row.CreatedAt,
	}, nil
}
