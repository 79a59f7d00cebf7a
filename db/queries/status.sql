-- name: DeliveryBacklog :one
-- DeliveryBacklog dates a row by when it was due, so that a weekend on hold does not look like a backlog.
SELECT count(*) AS waiting, count(w.since) AS queued, CAST(coalesce(min(w.since), 0) AS INTEGER) AS since FROM (
    SELECT CASE WHEN d.due_at <= @due_at OR d.cause IN ('retry', 'outage') THEN min(coalesce(d.failed_at, d.due_at), @due_at) - d.failing_ms END AS since
    FROM deliveries d WHERE d.channel = @channel AND d.due_at IS NOT NULL
) w;

-- name: FinishedDeliveries :one
SELECT count(CASE status WHEN 'sent' THEN 1 END) AS sent, count(CASE status WHEN 'failed' THEN 1 END) AS failed
FROM deliveries WHERE finished_at >= ? AND channel = ?;

-- name: WebhookDeliveryBacklog :one
SELECT count(*) AS queued, CAST(coalesce(min(created_at), 0) AS INTEGER) AS since FROM webhook_deliveries WHERE due_at IS NOT NULL;

-- name: FinishedWebhookDeliveries :one
SELECT count(CASE status WHEN 'delivered' THEN 1 END) AS sent, count(CASE status WHEN 'failed' THEN 1 END) AS failed
FROM webhook_deliveries WHERE finished_at >= ?;

-- name: CountTroubledWebhooks :one
SELECT count(CASE WHEN is_active THEN probe_at END) AS probed, count(nullif(disabled_because, '')) AS disabled FROM webhooks;

-- name: TroubledWebhooks :many
SELECT * FROM webhooks WHERE (is_active AND failures > 0) OR disabled_because <> '' ORDER BY is_active DESC, failures DESC LIMIT ?;
