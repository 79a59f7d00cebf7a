package hub

import (
	"context"
	"net"
	"net/url"
	"strings"

	"belfry/app/config"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// webhookWire is what webhooks leave by.
type webhookWire struct {
	guard  *send.Guard
	sender *send.Webhooks
}

func newWebhookWire(cfg config.Config, resolver *net.Resolver) (webhookWire, error) {
	guard, err := send.NewGuard("WEBHOOK_ALLOWED_HOSTS", strings.Split(cfg.WebhookAllowedHosts, ","))
	if err != nil {
		return webhookWire{}, err
	}
	guard.Resolver = resolver
	return webhookWire{guard, send.NewWebhooks(guard, cfg.WebhookTimeout)}, nil
}

// WebhookOwner finds a repository ("acme/api") or an organization ("acme") for someone who administers it.
func (h *Hub) WebhookOwner(ctx context.Context, user model.User, slug string) (owner model.WebhookOwner, err error) {
	if strings.Contains(slug, "/") {
		owner.Repo, err = h.Repo(ctx, user, slug, model.Admin)
	} else {
		owner.Org, err = h.AdministeredOrg(ctx, user, slug)
	}
	return owner, err
}

// Webhooks lists the webhooks of an owner that WebhookOwner has found, newest first.
func (h *Hub) Webhooks(ctx context.Context, owner model.WebhookOwner) ([]model.Webhook, error) {
	rows, err := h.db.OwnedWebhooks(ctx, owner.Org.ID, owner.Repo.ID)
	if err != nil {
		return nil, err
	}
	hooks := make([]model.Webhook, len(rows))
	for i, row := range rows {
		if hooks[i], err = h.webhookOf(row, owner); err != nil {
			return nil, err
		}
	}
	return hooks, nil
}

// Webhook finds a webhook for someone who administers its owner.
func (h *Hub) Webhook(ctx context.Context, user model.User, id model.WebhookID) (model.Webhook, error) {
	row, err := webhookFor(ctx, h.db.Queries, user, id)
	if err != nil {
		return model.Webhook{}, err
	}
	return h.loadWebhook(ctx, h.db.Queries, row)
}

func webhookFor(ctx context.Context, q *db.Queries, user model.User, id model.WebhookID) (db.Webhook, error) {
	row, err := q.WebhookByID(ctx, id)
	if err != nil {
		return row, orNotFound(err, "webhook")
	}
	var administers bool
	if row.RepoID != 0 {
		var held model.Permission
		held, err = permissionIn(ctx, q, user, row.RepoID)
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
func (h *Hub) withWebhook(ctx context.Context, user model.User, id model.WebhookID, change func(*db.Tx, db.Webhook) error) error {
	return h.db.Write(ctx, func(tx *db.Tx) error {
		row, err := webhookFor(ctx, tx.Queries, user, id)
		if err != nil {
			return err
		}
		return change(tx, row)
	})
}

func (h *Hub) loadWebhook(ctx context.Context, q *db.Queries, row db.Webhook) (model.Webhook, error) {
	if row.RepoID != 0 {
		repo, err := q.RepoByID(ctx, row.RepoID)
		if err != nil {
			return model.Webhook{}, orNotFound(err, "webhook")
		}
		return h.webhookOf(row, model.WebhookOwner{Repo: model.Repo(repo)})
	}
	org, err := q.OrgByID(ctx, row.OrgID)
	if err != nil {
		return model.Webhook{}, orNotFound(err, "webhook")
	}
	return h.webhookOf(row, model.WebhookOwner{Org: model.Org(org)})
}

func (h *Hub) webhookOf(row db.Webhook, owner model.WebhookOwner) (model.Webhook, error) {
	target, err := h.webhookURL(row)
	if err != nil {
		return model.Webhook{}, err
	}
	return model.Webhook{
		ID: row.ID, Owner: owner, URL: send.RedactURL(target, row.IsPathSecret), Events: splitEvents(row.Events), Format: row.Format,
		IsInsecure: row.IsInsecure, IsActive: row.IsActive, DisabledBecause: row.DisabledBecause,
		Failures: row.Failures, Problem: row.Problem, ProbeAt: row.ProbeAt, CreatedAt: row.CreatedAt,
	}, nil
}

func (h *Hub) webhookURL(row db.Webhook) (*url.URL, error) {
	raw, err := h.keys.unseal(row.SealedURL)
	if err != nil {
		return nil, err
	}
	return url.Parse(raw)
}

func splitEvents(stored string) model.WebhookEvents {
	return each(strings.Fields(stored), func(name string) model.EventKind { return model.EventKind(name) })
}

func joinEvents(events model.WebhookEvents) string {
	return strings.Join(each(events, func(kind model.EventKind) string { return string(kind) }), " ")
}
