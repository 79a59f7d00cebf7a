-- name: InsertWebhookWait :exec
INSERT INTO webhook_waits (webhook_id, thread_id, filter, event, name, message, discreet_message, body, ends_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: WebhookWaitsOfThread :many
SELECT * FROM webhook_waits WHERE thread_id = ? ORDER BY id;

-- name: EndedWebhookWaits :many
SELECT * FROM webhook_waits WHERE ends_at > 0 AND ends_at <= ? ORDER BY ends_at, id LIMIT ?;

-- name: NextWebhookWaitEnd :one
SELECT ends_at FROM webhook_waits WHERE ends_at > 0 ORDER BY ends_at LIMIT 1;

-- name: DeleteWebhookWait :exec
DELETE FROM webhook_waits WHERE id = ?;

-- name: CountWebhookWaits :one
SELECT count(*) FROM webhook_waits WHERE webhook_id = ?;
