-- name: InsertGitHubApp :exec
INSERT INTO github_apps (connection_id, forge_id, name, page_path, org_forge_id, org_name, private_key, webhook_secret, client_id, client_secret, check_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: GitHubAppOf :one
SELECT * FROM github_apps WHERE connection_id = ?;

-- name: GitHubAppChecks :many
SELECT connection_id, check_at FROM github_apps;

-- name: SaveGitHubApp :exec
UPDATE github_apps SET
    org_name = ?, private_key = ?, installation_id = ?, is_suspended = ?, has_all_repos = ?, lacks = ?, hook_fault = ?, error = ?,
    check_at = ?, unlimited_at = ?, mended_at = ?, log_read_at = ?, redeliveries = ?, triggers = ?
WHERE connection_id = ?;

-- name: WantAllAppChecks :exec
UPDATE github_apps SET check_at = max(CAST(@now AS INTEGER), coalesce(unlimited_at, 0));

-- name: DeleteGitHubApp :exec
DELETE FROM github_apps WHERE connection_id = ?;

-- name: UseGitHubApp :exec
UPDATE connections SET token = ?, has_app = 1 WHERE id = ?;

-- name: AddMissedWebhook :exec
INSERT INTO missed_webhooks (connection_id, guid, forge_id, failed_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING;

-- name: DeleteMissedWebhook :exec
DELETE FROM missed_webhooks WHERE connection_id = ? AND guid = ?;

-- name: OldestMissedWebhooks :many
SELECT * FROM missed_webhooks WHERE connection_id = ? ORDER BY failed_at, forge_id LIMIT ?;

-- name: CountMissedWebhooks :one
SELECT count(*) FROM missed_webhooks WHERE connection_id = ?;

-- name: ExpireMissedWebhooks :exec
DELETE FROM missed_webhooks WHERE connection_id = ? AND failed_at < ?;

-- name: TrimMissedWebhooks :exec
DELETE FROM missed_webhooks WHERE missed_webhooks.connection_id = @connection_id AND missed_webhooks.failed_at <= (
    SELECT m.failed_at FROM missed_webhooks m WHERE m.connection_id = @connection_id ORDER BY m.failed_at DESC LIMIT 1 OFFSET @keep
);
