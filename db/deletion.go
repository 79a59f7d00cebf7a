package db

import (
	"context"
	"database/sql"
	"errors"

	"belfry/app/model"
)

// A connection, an organization, a repository, an account or a webhook can have millions of rows. So deleting
// one only hides it: nothing finds it, it sends nothing, and its name is free again. Purge then removes the rows.

// A hidden name has a slash at its start, which no real one has.
const hiddenName = `'/deleted/' || id`

// A personal organization is not listed, and nobody administers it.
const hiddenOrgValues = `is_deleted = 1, is_personal = 1, connection_id = NULL, name = ` + hiddenName + `, slug = ` + hiddenName

const (
	hideOrg = `
UPDATE orgs SET ` + hiddenOrgValues + ` WHERE id = @id`
	hideOrgsOfForge = `
UPDATE orgs SET ` + hiddenOrgValues + ` WHERE connection_id = @id`
	insertHoldingOrg = `
INSERT INTO orgs (forge_id, name, slug, is_personal, is_deleted) VALUES (0, '', '/deleted/' || hex(randomblob(16)), 1, 1)`
	moveRepoToOrg = `
UPDATE repos SET org_id = @org WHERE id = @id`
	moveWebhookToOrg = `
UPDATE webhooks SET org_id = @org, repo_id = NULL, connection_id = NULL, awaited_slug = '' WHERE id = @id`
)

const (
	hiddenOrgs     = `(SELECT id FROM orgs WHERE is_deleted = 1)`
	hiddenRepos    = `(SELECT id FROM repos WHERE org_id IN ` + hiddenOrgs + `)`
	hiddenWebhooks = `(SELECT id FROM webhooks WHERE org_id IN ` + hiddenOrgs + ` UNION ALL SELECT id FROM webhooks WHERE repo_id IN ` + hiddenRepos + `
    UNION ALL SELECT id FROM webhooks WHERE connection_id IN (SELECT id FROM connections WHERE is_deleted = 1))`
)

// These hide what hidden organizations hold, and stop the work that waits for it. Nobody may read a personal repository without a connection.
const (
	hideRepos = `
UPDATE repos SET is_personal = 1, connection_id = NULL, slug = ` + hiddenName + ` WHERE org_id IN ` + hiddenOrgs + ` AND slug <> ` + hiddenName
	hideWebhooks = `
UPDATE webhooks SET is_deleted = 1, is_active = 0, is_orphaned = 0, disabled_because = '', creator_user_id = NULL
WHERE id IN ` + hiddenWebhooks + ` AND NOT is_deleted`
	selectWebhooksToHide = `
SELECT id FROM webhooks WHERE id IN ` + hiddenWebhooks + ` AND NOT is_deleted
    AND EXISTS (SELECT 1 FROM webhook_deliveries d WHERE d.webhook_id = webhooks.id AND d.due_at IS NOT NULL)`
	dropHiddenNotices = `
DELETE FROM notices WHERE webhook_id IN ` + hiddenWebhooks
	dropHiddenWaits = `
DELETE FROM webhook_waits WHERE webhook_id IN ` + hiddenWebhooks
	dropHiddenRedBranches = `
DELETE FROM red_branches WHERE repo_id IN ` + hiddenRepos
	dropHiddenMutes = `
DELETE FROM mutes WHERE org_id IN ` + hiddenOrgs + ` OR repo_id IN ` + hiddenRepos
	dropHiddenPathReads = `
DELETE FROM path_reads WHERE (SELECT r.connection_id IS NULL FROM threads t JOIN repos r ON r.id = t.repo_id WHERE t.id = path_reads.thread_id)`
)

// An own token without its secret is never due, and a poll that is under way stores nothing.
const stoppedTokenValues = `secret = x'', due_at = 0`

const (
	hideConnection = `
UPDATE connections SET is_deleted = 1, name = ` + hiddenName + `, secret = x'', token = NULL WHERE id = @id`
	stopTokensOfForge = `
UPDATE forge_tokens SET ` + stoppedTokenValues + ` WHERE connection_id = @id`
	unlinkPeopleOfForge = `
UPDATE people SET user_id = NULL WHERE connection_id = @id AND user_id IS NOT NULL`
	dropNoticesOfForge = `
DELETE FROM notices WHERE connection_id = @id OR token_id IN (SELECT id FROM forge_tokens WHERE connection_id = @id)`
)

// A suspended account cannot sign in, reads nothing and is sent nothing.
const (
	hideUser = `
UPDATE users SET is_deleted = 1, suspended_at = @now, is_admin = 0, login = ` + hiddenName + `, email = '' WHERE id = @id`
	stopTokensOfUser = `
UPDATE forge_tokens SET ` + stoppedTokenValues + ` WHERE user_id = @id`
	removeDestinationsOfUser = `
UPDATE destinations SET sealed_address = NULL, name = '', is_active = 0, problem = '', disabled_because = '', probe_at = NULL WHERE user_id = @id`
	unlinkPeopleOfUser = `
UPDATE people SET user_id = NULL WHERE user_id = @id`
	dropNoticesOfUser = `
DELETE FROM notices WHERE user_id = @id OR about_user_id = @id`
	dropTakingsOfUser = `
UPDATE red_branches SET taker_id = NULL WHERE taker_id = @id`
)

// DeleteOrg deletes an organization with its repositories, teams and webhooks.
func (tx *Tx) DeleteOrg(ctx context.Context, id model.OrgID) error {
	return tx.hideWithOrgs(ctx, []any{sql.Named("id", id)}, hideOrg)
}

// DeleteRepo deletes a repository with its threads and webhooks.
func (tx *Tx) DeleteRepo(ctx context.Context, id model.RepoID) error {
	return tx.deleteInHoldingOrg(ctx, moveRepoToOrg, int64(id))
}

// DeleteWebhook deletes a webhook with its log and its waiting deliveries.
func (tx *Tx) DeleteWebhook(ctx context.Context, id model.WebhookID) error {
	return tx.deleteInHoldingOrg(ctx, moveWebhookToOrg, int64(id))
}

// DeleteConnection deletes a connection with its organizations, identities and own tokens.
func (tx *Tx) DeleteConnection(ctx context.Context, id model.ConnectionID) error {
	if err := tx.deleteExtensions(ctx, "connections", int64(id)); err != nil {
		return err
	}
	return tx.hideWithOrgs(ctx, []any{sql.Named("id", id)}, hideConnection, stopTokensOfForge, unlinkPeopleOfForge, dropNoticesOfForge, hideOrgsOfForge)
}

// DeleteUser deletes an account with its inbox and settings.
func (tx *Tx) DeleteUser(ctx context.Context, id model.UserID) error {
	if err := tx.deleteExtensions(ctx, "users", int64(id)); err != nil {
		return err
	}
	args := []any{sql.Named("id", id), sql.Named("now", tx.Now)}
	if err := tx.execAll(ctx, args, hideUser, stopTokensOfUser, removeDestinationsOfUser, unlinkPeopleOfUser, dropNoticesOfUser, dropTakingsOfUser); err != nil {
		return err
	}
	return tx.startPurge(ctx)
}

func (tx *Tx) deleteInHoldingOrg(ctx context.Context, move string, id int64) error {
	inserted, err := tx.db.ExecContext(ctx, insertHoldingOrg)
	if err != nil {
		return err
	}
	org, err := inserted.LastInsertId()
	if err != nil {
		return err
	}
	return tx.hideWithOrgs(ctx, []any{sql.Named("id", id), sql.Named("org", org)}, move)
}

// hideWithOrgs runs statements that hide organizations, or put something in a hidden one, and then hides what those hold.
func (tx *Tx) hideWithOrgs(ctx context.Context, args []any, statements ...string) error {
	if err := tx.execAll(ctx, args, statements...); err != nil {
		return err
	}
	if err := tx.wakeWebhooksToHide(ctx); err != nil {
		return err
	}
	err := tx.execAll(ctx, nil, hideRepos, hideWebhooks, dropHiddenNotices, dropHiddenWaits, dropHiddenRedBranches, dropHiddenMutes, dropHiddenPathReads)
	if err != nil {
		return err
	}
	return tx.startPurge(ctx)
}

// wakeWebhooksToHide has their lanes drop the deliveries that they have read ahead.
func (tx *Tx) wakeWebhooksToHide(ctx context.Context) error {
	ids, err := collect(ctx, tx.Queries, selectWebhooksToHide, nil, scanOne[int64])
	for _, id := range ids {
		err = errors.Join(err, tx.Schedule(WebhookQueue, id, tx.Now))
	}
	return err
}

// startPurge does the first slice, which is all of a small deletion, and leaves the rest to the queue.
func (tx *Tx) startPurge(ctx context.Context) error {
	if err := tx.Purge(ctx); err != nil {
		return err
	}
	next, err := NextPurge(ctx, tx.Queries)
	if err != nil {
		return err
	}
	return tx.Schedule(PurgeQueue, 0, next)
}
