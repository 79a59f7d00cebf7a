-- name: WebhookLog :many
SELECT sqlc.embed(d), p.name, p.message
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.webhook_id = @webhook_id AND d.status = @status AND d.id < @before AND d.id > @after
  AND (d.event = @event COLLATE NOCASE OR @event = '')
ORDER BY d.id DESC LIMIT @size;

-- name: WebhookLogOfEvent :many
-- WebhookLogOfEvent leaves out the deliveries that are waiting.
SELECT sqlc.embed(d), p.name, p.message
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.webhook_id = @webhook_id AND (d.status = @status OR @status = '') AND d.id < @before AND d.id > @after
  AND d.event = @event COLLATE NOCASE AND d.finished_at IS NOT NULL
ORDER BY d.id DESC LIMIT @size;

-- name: LoggedWebhookDelivery :one
SELECT sqlc.embed(d), p.name, p.message
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.id = ?;

-- name: ForgeDeliveryOf :one
SELECT forge_delivery FROM relayed_payloads WHERE payload_id = ?;

-- name: RelayedStart :one
SELECT r.headers, part.sealed
FROM webhook_deliveries d JOIN relayed_payloads r ON r.payload_id = d.payload_id JOIN relayed_parts part ON part.payload_id = d.payload_id
WHERE d.id = ? ORDER BY part.id LIMIT 1;

-- name: WebhookDeliveryByID :one
SELECT sqlc.embed(d), p.name, p.message, p.body, p.discreet_message, p.relayed_size
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.id = ? AND d.webhook_id = ?;

-- name: WebhookAttempts :many
SELECT * FROM webhook_attempts WHERE delivery_id = ? AND number <= ? ORDER BY id DESC LIMIT ?;

-- name: CountWaitingWebhookDeliveries :one
SELECT count(*) FROM webhook_deliveries WHERE webhook_id = ? AND status = 'pending';

-- name: CountRecoverableWebhookDeliveries :one
SELECT count(DISTINCT d.payload_id) AS total, CAST(coalesce(min(d.created_at), 0) AS INTEGER) AS since
FROM webhook_deliveries d JOIN webhooks w ON w.id = d.webhook_id JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.webhook_id = ? AND d.status = 'failed' AND NOT d.has_redelivery AND NOT d.is_skipped AND d.event <> 'reminder'
  AND (p.relayed_size > 0) = (w.format = 'forge');

-- name: RecoverableWebhookDeliveries :many
SELECT d.id, d.payload_id, d.event
FROM webhook_deliveries d JOIN webhooks w ON w.id = d.webhook_id JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.webhook_id = @webhook_id AND d.status = 'failed' AND NOT d.has_redelivery AND NOT d.is_skipped AND d.event <> 'reminder'
  AND (p.relayed_size > 0) = (w.format = 'forge') AND d.id > @after AND d.created_at >= @since AND d.finished_at <= @until
ORDER BY d.id LIMIT @size;

-- name: MarkWebhookRedelivered :exec
UPDATE webhook_deliveries SET has_redelivery = 1 WHERE payload_id = ? AND webhook_id = ? AND NOT has_redelivery;

-- name: OldWebhookDeliveries :many
SELECT d.id, p.relayed_size FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id WHERE d.finished_at < ? LIMIT ?;

-- name: DeleteWebhookDelivery :exec
DELETE FROM webhook_deliveries WHERE id = ?;

-- name: HasWebhookHadEvents :one
SELECT CAST(EXISTS (SELECT 1 FROM webhook_deliveries WHERE webhook_id = ? AND event <> 'ping') AS BOOLEAN);
