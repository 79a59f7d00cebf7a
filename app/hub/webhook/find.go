package webhook

import (
	"context"
	"net/url"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// WebhookOwner finds a repository ("acme/api") or an organization ("acme") for someone who administers it.
func (s *Endpoints) WebhookOwner(ctx context.Context, user model.User, slug string) (owner model.WebhookOwner, err error) {
	if strings.Contains(slug, "/") {
		owner.Repo, err = s.access.Repo(ctx, user, slug, model.Admin)
	} else {
		owner.Org, err = s.access.AdministeredOrg(ctx, user, slug)
	}
	return owner, err
}

// Webhooks lists the webhooks of an owner that WebhookOwner has found, newest first.
func (s *Endpoints) Webhooks(ctx context.Context, owner model.WebhookOwner) ([]model.Webhook, error) {
	rows, err := s.db.OwnedWebhooks(ctx, owner.Org.ID, owner.Repo.ID)
	if err != nil {
		return nil, err
	}
	hooks := make([]model.Webhook, len(rows))
	for i, row := range rows {
		if hooks[i], err = s.webhookOf(row, owner); err != nil {
			return nil, err
		}
	}
	return hooks, nil
}

// Webhook finds a webhook for someone who administers its owner.
func (s *Endpoints) Webhook(ctx context.Context, user model.User, id model.WebhookID) (model.Webhook, error) {
	row, err := webhookFor(ctx, s.db.Queries, user, id)
	if err != nil {
		return model.Webhook{}, err
	}
	return s.LoadWebhook(ctx, s.db.Queries, row)
}

func webhookFor(ctx context.Context, q *db.Queries, user model.User, id model.WebhookID) (db.Webhook, error) {
	row, err := q.WebhookByID(ctx, id)
	if err != nil {
		return row, db.OrNotFound(err, "webhook")
	}
	var administers bool
	if row.RepoID != 0 {
		var held model.Permission
		held, err = access.PermissionIn(ctx, q, user, row.RepoID)
		administers = held == model.Admin
	} else {
		administers, err = q.AdministersOrg(ctx, row.OrgID, user.ID)
	}
	if err == nil && !administers {
		err = model.NotFound("webhook")
	}
	return row, err
}

// withWebhook runs a change to a webhook for someone who administers its owner.
func (s *Endpoints) withWebhook(ctx context.Context, user model.User, id model.WebhookID, change func(*db.Tx, db.Webhook) error) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		row, err := webhookFor(ctx, tx.Queries, user, id)
		if err != nil {
			return err
		}
		return change(tx, row)
	})
}

// LoadWebhook describes a stored webhook with its owner, whoever may see it.
func (s *Endpoints) LoadWebhook(ctx context.Context, q *db.Queries, row db.Webhook) (model.Webhook, error) {
	if row.RepoID != 0 {
		repo, err := q.RepoByID(ctx, row.RepoID)
		if err != nil {
			return model.Webhook{}, db.OrNotFound(err, "webhook")
		}
		return s.webhookOf(row, model.WebhookOwner{Repo: model.Repo(repo)})
	}
	org, err := q.OrgByID(ctx, row.OrgID)
	if err != nil {
		return model.Webhook{}, db.OrNotFound(err, "webhook")
	}
	return s.webhookOf(row, model.WebhookOwner{Org: model.Org(org)})
}

func (s *Endpoints) webhookOf(row db.Webhook, owner model.WebhookOwner) (model.Webhook, error) {
	target, err := s.webhookURL(row)
	if err != nil {
		return model.Webhook{}, err
	}
	return model.Webhook{
		ID: row.ID, Owner: owner, URL: send.RedactURL(target, row.IsPathSecret), Events: splitEvents(row.Events), Format: row.Format,
		IsInsecure: row.IsInsecure, IsActive: row.IsActive, DisabledBecause: row.DisabledBecause,
		Failures: row.Failures, Problem: row.Problem, ProbeAt: row.ProbeAt, CreatedAt: row.CreatedAt,
	}, nil
}

func (s *Endpoints) webhookURL(row db.Webhook) (*url.URL, error) {
	raw, err := s.keys.Unseal(row.SealedURL)
	if err != nil {
		return nil, err
	}
	return url.Parse(raw)
}

func splitEvents(stored string) model.WebhookEvents {
	return model.Map(strings.Fields(stored), func(name string) model.EventKind { return model.EventKind(name) })
}

func joinEvents(events model.WebhookEvents) string {
	return strings.Join(model.Map(events, func(kind model.EventKind) string { return string(kind) }), " ")
}
