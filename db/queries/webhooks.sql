-- name: InsertWebhook :one
-- InsertWebhook makes a row for UpdateWebhook to fill.
INSERT INTO webhooks (connection_id, org_id, repo_id, awaited_slug, created_at, sealed_url, is_path_secret, sealed_secret, events, format, is_insecure, is_active)
VALUES (?, ?, ?, ?, ?, x'', 0, x'', '', '', 0, 0) RETURNING *;

-- name: WebhookByID :one
SELECT * FROM webhooks WHERE id = ? AND NOT is_deleted;

-- name: OwnedWebhooks :many
SELECT * FROM webhooks
WHERE org_id = ? OR repo_id = ? OR (connection_id = ? AND org_id IS NULL AND repo_id IS NULL) ORDER BY id DESC;

-- name: WebhooksOfRepo :many
SELECT id, events, filter, is_active, probe_at FROM webhooks
WHERE (org_id = ? OR repo_id = ?) AND format <> 'forge' AND (is_active OR disabled_because <> '');

-- name: UpdateWebhook :exec
UPDATE webhooks SET
    sealed_url = ?, is_path_secret = ?, sealed_secret = ?, events = ?, filter = ?, format = ?, is_insecure = ?,
    is_active = ?, disabled_because = ?, failures = ?, first_failed_at = ?, problem = ?, probe_at = ?,
    creator_user_id = ?, creator_login = ?, is_orphaned = ?,
    sealed_token = ?, room = ?, is_private_shown = ?, burst_free_at = ?, hold_ends_at = ?,
    connection_id = ?, sealed_headers = ?, is_ordered = ?,
    reminder_days = ?, reminder_minute = ?, reminder_timezone = ?, reminder_age_ms = ?, reminder_due_at = ?
WHERE id = ?;

-- name: WebhooksWithOrphanNews :many
SELECT w.* FROM webhooks w
WHERE w.listener_machine = '' AND w.is_orphaned <> (
    w.is_active AND NOT EXISTS (SELECT 1 FROM webhook_administrators wa WHERE wa.webhook_id = w.id AND wa.user_id = w.creator_user_id)
) LIMIT ?;

-- name: AdministersWebhook :one
SELECT CAST(EXISTS (SELECT 1 FROM webhook_administrators WHERE webhook_id = ? AND user_id = ?) AS BOOLEAN);

-- name: InsertReplacedSecret :exec
INSERT INTO replaced_secrets (webhook_id, sealed_secret, replaced_at) VALUES (?, ?, ?);

-- name: ReplacedSecrets :many
SELECT sealed_secret FROM replaced_secrets WHERE webhook_id = ? AND replaced_at > ? ORDER BY replaced_at DESC, id DESC;

-- name: PruneReplacedSecrets :exec
DELETE FROM replaced_secrets WHERE replaced_at <= ?;

-- name: TallyWebhook :exec
INSERT INTO webhook_tallies (webhook_id, began_at, succeeded, failed) VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET succeeded = succeeded + excluded.succeeded, failed = failed + excluded.failed;

-- name: WebhookTallies :many
SELECT began_at, succeeded, failed FROM webhook_tallies WHERE webhook_id = ? AND began_at >= ?;

-- name: PruneWebhookTallies :execrows
DELETE FROM webhook_tallies WHERE began_at <= (
    SELECT max(old.began_at) FROM (SELECT t.began_at FROM webhook_tallies t WHERE t.began_at < ? ORDER BY t.began_at LIMIT ?) old
);
