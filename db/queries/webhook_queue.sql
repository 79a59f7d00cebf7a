-- name: InsertWebhookPayload :execlastid
INSERT INTO webhook_payloads (name, message, discreet_message, body, repo_name, thread_ref) VALUES (?, ?, ?, ?, ?, ?);

-- name: InsertWebhookDelivery :execlastid
INSERT INTO webhook_deliveries (webhook_id, payload_id, event, status, is_redelivery, due_at, created_at, finished_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: WebhookDueTimes :many
SELECT w.id, w.is_active, w.probe_at, w.format, w.burst_free_at, w.hold_ends_at,
    CAST(coalesce((SELECT min(d.due_at) FROM webhook_deliveries d WHERE d.webhook_id = w.id AND d.due_at IS NOT NULL), 0) AS INTEGER) AS first_due,
    CAST(coalesce((SELECT min(d.due_at) FROM webhook_deliveries d WHERE d.webhook_id = w.id AND d.due_at > ?), 0) AS INTEGER) AS later_due,
    CAST(coalesce(iif(w.is_ordered, (SELECT f.due_at FROM webhook_deliveries f WHERE f.webhook_id = w.id AND f.status = 'pending' ORDER BY f.id LIMIT 1), 0), 0) AS INTEGER) AS head_due
FROM webhooks w WHERE NOT w.is_deleted AND w.listener_machine = '';

-- name: WebhookDueTime :one
SELECT w.is_active, w.probe_at, w.format, w.burst_free_at, w.hold_ends_at, w.listener_machine, d.due_at,
    CAST(coalesce(iif(w.is_ordered, (SELECT f.due_at FROM webhook_deliveries f WHERE f.webhook_id = w.id AND f.status = 'pending' ORDER BY f.id LIMIT 1), 0), 0) AS INTEGER) AS head_due
FROM webhooks w JOIN webhook_deliveries d ON d.webhook_id = w.id
WHERE w.id = ? AND NOT w.is_deleted AND d.due_at IS NOT NULL ORDER BY d.due_at LIMIT 1;

-- name: UntriedWebhookDelivery :one
SELECT d.id, d.event, d.attempts, d.first_failed_at, p.name, p.body, p.discreet_message, p.relayed_size
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.webhook_id = ? AND d.status = 'pending' AND d.attempts = 0 ORDER BY d.id LIMIT 1;

-- name: LeastTriedWebhookDelivery :one
-- LeastTriedWebhookDelivery leaves out those that have not been tried.
SELECT d.id, d.event, d.attempts, d.first_failed_at, p.name, p.body, p.discreet_message, p.relayed_size
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.webhook_id = ? AND d.due_at IS NOT NULL AND d.attempts > 0 ORDER BY d.attempts, d.id LIMIT 1;

-- name: OldestDueWebhookDelivery :one
-- The NOT keeps SQLite on the index that is in order of id. With the other it would sort the whole backlog.
SELECT d.id, d.event, d.attempts, d.first_failed_at, p.name, p.body, p.discreet_message, p.relayed_size
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id
WHERE d.webhook_id = ? AND d.status = 'pending' AND NOT (d.due_at > ?) ORDER BY d.id LIMIT 1;

-- name: FirstWaitingWebhookDelivery :one
SELECT id, due_at FROM webhook_deliveries WHERE webhook_id = ? AND status = 'pending' ORDER BY id LIMIT 1;

-- name: WebhookDeliveryToSend :one
SELECT d.id, d.event, d.attempts, d.first_failed_at, p.name, p.body, p.discreet_message, p.relayed_size
FROM webhook_deliveries d JOIN webhook_payloads p ON p.id = d.payload_id WHERE d.id = ?;

-- name: SkipWebhookDelivery :exec
UPDATE webhook_deliveries SET status = 'failed', is_skipped = 1, due_at = NULL, finished_at = ? WHERE id = ?;

-- name: DropUnfitWebhookDeliveries :exec
-- DropUnfitWebhookDeliveries ends those that were made before the webhook became a relay, or ceased to be one.
UPDATE webhook_deliveries SET status = 'failed', is_outdated = 1, due_at = NULL, finished_at = @now WHERE id IN (
    SELECT d.id FROM webhook_deliveries d JOIN webhooks w ON w.id = d.webhook_id JOIN webhook_payloads p ON p.id = d.payload_id
    WHERE d.webhook_id = @webhook_id AND d.status = 'pending' AND (p.relayed_size > 0) <> (w.format = 'forge') LIMIT @slice
);

-- name: KeepWebhookDeliveryEnded :exec
-- KeepWebhookDeliveryEnded is for one that was dropped or skipped while its attempt was in flight.
UPDATE webhook_deliveries SET status = 'failed', due_at = NULL, finished_at = ? WHERE id = ? AND (is_outdated OR is_skipped);

-- name: RecordWebhookDelivery :execrows
UPDATE webhook_deliveries SET attempts = attempts + 1, status = ?, problem = ?, due_at = ?, first_failed_at = ?, finished_at = ? WHERE id = ?;

-- name: InsertWebhookAttempt :exec
INSERT INTO webhook_attempts (delivery_id, number, started_at, microseconds, url, headers, status, reply, fault, detail)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: ReleaseWebhookDeliveries :exec
UPDATE webhook_deliveries SET due_at = ?1 WHERE webhook_id = ?2 AND due_at > ?1;

-- name: HurryWebhookDelivery :exec
UPDATE webhook_deliveries SET due_at = ? WHERE id = ?;

-- name: GiveUpOldWebhookDeliveries :exec
UPDATE webhook_deliveries SET status = 'failed', due_at = NULL, finished_at = ?
WHERE webhook_id = ? AND due_at IS NOT NULL AND attempts > 0 AND first_failed_at <= ?;

-- name: GiveUpWebhookDeliveries :execrows
UPDATE webhook_deliveries SET status = 'failed', due_at = NULL, finished_at = @now WHERE id IN (
    SELECT d.id FROM webhook_deliveries d WHERE d.webhook_id = @webhook_id AND d.due_at >= @due_at ORDER BY d.due_at LIMIT @slice
);

-- name: IsRepoGone :one
SELECT CAST(EXISTS (SELECT 1 FROM gone_repos WHERE repo_id = ?) AS BOOLEAN);
