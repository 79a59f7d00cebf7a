-- name: WebhookLog :many
SELECT sqlc.embed(d), p.name, p.message
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.webhook_id = @webhook_id AND d.status = @status AND d.id < @before AND d.id > @after
  AND (d.event = @event OR @event = '')
ORDER BY d.id DESC LIMIT @size;

-- name: WebhookDeliveryByID :one
SELECT sqlc.embed(d), p.name, p.message, p.body, p.discreet_message
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.id = ? AND d.webhook_id = ?;

-- name: WebhookAttempts :many
SELECT * FROM webhook_attempts WHERE delivery_id = ? AND number <= ? ORDER BY id DESC LIMIT ?;

-- name: CountWaitingWebhookDeliveries :one
SELECT count(*) FROM webhook_deliveries WHERE webhook_id = ? AND status = 'pending';

-- name: CountRecoverableWebhookDeliveries :one
SELECT count(DISTINCT payload_id) AS total, CAST(coalesce(min(created_at), 0) AS INTEGER) AS since
FROM webhook_deliveries WHERE webhook_id = ? AND status = 'failed' AND NOT has_redelivery AND event <> 'reminder';

-- name: RecoverableWebhookDeliveries :many
SELECT id, payload_id, event FROM webhook_deliveries
WHERE webhook_id = @webhook_id AND status = 'failed' AND NOT has_redelivery AND event <> 'reminder'
  AND id > @after AND created_at >= @since AND finished_at <= @until
ORDER BY id LIMIT @size;

-- name: MarkWebhookRedelivered :exec
UPDATE webhook_deliveries SET has_redelivery = 1 WHERE payload_id = ? AND webhook_id = ? AND NOT has_redelivery;

-- name: PruneWebhookDeliveries :execrows
DELETE FROM webhook_deliveries WHERE id IN (SELECT d.id FROM webhook_deliveries d WHERE d.finished_at < ? LIMIT ?);
