package webhook

import (
	"context"
	"fmt"
	"strings"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// WebhookOwner finds a repository ("acme/api") or an organization ("acme") for someone who administers it.
func (e *Endpoints) WebhookOwner(ctx context.Context, user model.User, slug string) (owner model.WebhookOwner, err error) {
	if strings.Contains(slug, "/") {
		owner.Repo, err = e.access.Repo(ctx, user, slug, model.Admin)
	} else {
		owner.Org, err = e.access.AdministeredOrg(ctx, user, slug)
	}
	return owner, err
}

// Webhooks lists an owner's webhooks, newest first. It checks no permission: the owner
// must come from WebhookOwner, which does.
func (e *Endpoints) Webhooks(ctx context.Context, owner model.WebhookOwner) ([]model.Webhook, error) {
	rows, err := e.db.OwnedWebhooks(ctx, owner.Org.ID, owner.Repo.ID)
	if err != nil {
		return nil, fmt.Errorf("list the webhooks of %s: %w", owner.Name(), err)
	}
	hooks := make([]model.Webhook, len(rows))
	for i, row := range rows {
		if hooks[i], err = e.webhookOf(row, owner); err != nil {
			return nil, err
		}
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
	if row.RepoID != 0 {
		repo, err := q.RepoByID(ctx, row.RepoID)
		if err != nil {
			return model.Webhook{}, db.OrNotFound(err, "webhook")
		}
		return e.webhookOf(row, model.WebhookOwner{Repo: model.Repo(repo)})
	}
	org, err := q.OrgByID(ctx, row.OrgID)
	if err != nil {
		return model.Webhook{}, db.OrNotFound(err, "webhook")
	}
	return e.webhookOf(row, model.WebhookOwner{Org: model.Org(org)})
}

func (e *Endpoints) webhookOf(row db.Webhook, owner model.WebhookOwner) (model.Webhook, error) {
	target, err := e.webhookURL(row)
	if err != nil {
		return model.Webhook{}, err
	}
	return model.Webhook{
		ID: row.ID, Owner: owner, URL: send.RedactURL(target, row.IsPathSecret), Events: splitEvents(row.Events), Filter: row.Filter, Format: row.Format,
		HasToken: len(row.SealedToken) > 0, Room: row.Room, IsPrivateShown: row.IsPrivateShown, Reminder: reminderOf(row), ReadyAt: readyAt(row.Format, row.BurstFreeAt),
		IsInsecure: row.IsInsecure, IsActive: row.IsActive, DisabledBecause: row.DisabledBecause,
		Failures: row.Failures, Problem: row.Problem, ProbeAt: row.ProbeAt,
		CreatorLogin: row.CreatorLogin, IsOrphaned: row.IsOrphaned && row.IsActive, CreatedAt: row.CreatedAt,
	}, nil
}

func splitEvents(stored string) model.WebhookEvents {
	return model.Map(strings.Fields(stored), func(name string) model.EventKind { return model.EventKind(name) })
}

func joinEvents(events model.WebhookEvents) string {
	return strings.Join(model.Map(events, func(kind model.EventKind) string { return string(kind) }), " ")
}
