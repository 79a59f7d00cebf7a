package webhook

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// forgeSlug matches @corp, acme@corp and acme@corp/api. Its groups are the organization's slug and the connection's name.
var forgeSlug = regexp.MustCompile(`^(?:([\w.+~-]{1,255}@([^/]+))(?:/[\w.+~-]{1,255})?|@([^/]+))$`)

// WebhookOwner finds a repository ("acme/api"), an organization ("acme") or a whole connection ("@corp")
// for someone who administers it. It finds one that Belfry has yet to hear of only if a relay awaits it.
func (e *Endpoints) WebhookOwner(ctx context.Context, user model.User, slug string) (model.WebhookOwner, error) {
	return webhookOwner(ctx, e.db.Queries, user, slug)
}

// RelayOwner is WebhookOwner for a new relay, which can be made before the first event of its repository or organization.
func (e *Endpoints) RelayOwner(ctx context.Context, user model.User, slug string) (model.WebhookOwner, error) {
	return relayOwner(ctx, e.db.Queries, user, slug)
}

func webhookOwner(ctx context.Context, q *db.Queries, user model.User, slug string) (model.WebhookOwner, error) {
	owner, err := relayOwner(ctx, q, user, slug)
	if err != nil || owner.Awaited == "" {
		return owner, err
	}
	rows, err := ownedWebhooks(ctx, q, owner)
	if err != nil || slices.ContainsFunc(rows, isFor(owner)) {
		return owner, err
	}
	return knownOwner(ctx, q, user, slug)
}

func relayOwner(ctx context.Context, q *db.Queries, user model.User, slug string) (model.WebhookOwner, error) {
	// This is read first, so that a repository that appears meanwhile is not taken for one that the user may not have.
	repo, err := db.OrZero(q.RepoBySlug(ctx, slug))
	if err != nil {
		return model.WebhookOwner{}, fmt.Errorf("read the repository %s: %w", slug, err)
	}
	owner, refusal := knownOwner(ctx, q, user, slug)
	parts := forgeSlug.FindStringSubmatch(slug)
	if refusal == nil || model.KindOf(refusal) != model.KindNotFound || parts == nil || repo.ID != 0 && !repo.IsPersonal {
		return owner, refusal
	}
	connection, err := db.OrZero(q.ConnectionByName(ctx, parts[2]+parts[3]))
	if err != nil {
		return owner, fmt.Errorf("read the connection of %s: %w", slug, err)
	}
	holder, err := knownOwner(ctx, q, user, parts[1])
	if err != nil && model.KindOf(err) != model.KindNotFound {
		return owner, err
	}
	if connection.ID == 0 || holder.Org.ID == 0 && !user.IsAdmin {
		return owner, refusal
	}
	owner = model.WebhookOwner{Org: holder.Org, Connection: connection.Model()}
	if parts[1] != "" {
		owner.Awaited = strings.Replace(slug, "@"+parts[2], "@"+connection.Name, 1)
	}
	return owner, nil
}

func knownOwner(ctx context.Context, q *db.Queries, user model.User, slug string) (owner model.WebhookOwner, err error) {
	if strings.Contains(slug, "/") {
		owner.Repo, err = access.RepoFor(ctx, q, user, slug, model.Admin)
	} else {
		owner.Org, err = access.AdministeredOrgFor(ctx, q, user, slug)
	}
	if err != nil {
		return model.WebhookOwner{}, err
	}
	return withConnection(ctx, q, owner, 0)
}

func ownerOf(ctx context.Context, q *db.Queries, row db.Webhook) (model.WebhookOwner, error) {
	owner := model.WebhookOwner{Awaited: row.AwaitedSlug}
	if row.RepoID != 0 {
		repo, err := q.RepoByID(ctx, row.RepoID)
		if err != nil {
			return owner, db.OrNotFound(err, "webhook")
		}
		owner.Repo = model.Repo(repo)
	}
	if row.OrgID != 0 {
		org, err := q.OrgByID(ctx, row.OrgID)
		if err != nil {
			return owner, db.OrNotFound(err, "webhook")
		}
		owner.Org = model.Org(org)
	}
	return withConnection(ctx, q, owner, row.ConnectionID)
}

// withConnection adds the connection of the owner's repository or organization, or else the one that is given.
func withConnection(ctx context.Context, q *db.Queries, owner model.WebhookOwner, id model.ConnectionID) (model.WebhookOwner, error) {
	if id = cmp.Or(owner.Repo.ConnectionID, owner.Org.ConnectionID, id); id == 0 {
		return owner, nil
	}
	connection, err := q.ConnectionByID(ctx, id)
	if err != nil {
		return owner, db.OrNotFound(err, "connection")
	}
	owner.Connection = connection.Model()
	return owner, nil
}

// ownedWebhooks lists all that belong to the owner's repository, organization or connection, whatever they await.
func ownedWebhooks(ctx context.Context, q *db.Queries, owner model.WebhookOwner) ([]db.Webhook, error) {
	var connection model.ConnectionID
	if owner.Repo.ID == 0 && owner.Org.ID == 0 {
		connection = owner.Connection.ID
	}
	rows, err := q.OwnedWebhooks(ctx, owner.Org.ID, owner.Repo.ID, connection)
	return rows, model.Wrap(err, "list the webhooks of %s", owner.Name())
}

// isFor picks an owner's own out of ownedWebhooks.
func isFor(owner model.WebhookOwner) func(db.Webhook) bool {
	return func(row db.Webhook) bool {
		return owner.Awaited == "" || strings.EqualFold(row.AwaitedSlug, owner.Awaited)
	}
}
