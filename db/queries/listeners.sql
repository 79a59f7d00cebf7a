-- name: ListenersOfUser :many
SELECT * FROM webhooks WHERE creator_user_id = ? AND listener_seen_at IS NOT NULL ORDER BY listener_seen_at, id;

-- name: SetListener :exec
UPDATE webhooks SET listener_machine = ?, listener_run = ?, listener_seen_at = ?, listener_secret = ? WHERE id = ?;

-- name: UnusedListeners :many
SELECT id FROM webhooks WHERE listener_seen_at <= ? AND NOT is_deleted LIMIT ?;

-- name: RestartWebhookRetries :exec
UPDATE webhook_deliveries SET first_failed_at = NULL WHERE webhook_id = ? AND due_at IS NOT NULL AND attempts > 0;

-- name: ConnectionNames :many
SELECT name FROM connections WHERE NOT is_deleted ORDER BY name;
