-- name: DeliveryBacklog :one
-- DeliveryBacklog dates a row by when it was due, so that a weekend on hold does not look like a backlog.
SELECT count(*) AS waiting, count(w.since) AS queued, CAST(coalesce(min(w.since), 0) AS INTEGER) AS since FROM (
    SELECT coalesce(d.queued_at, CASE WHEN d.due_at <= @due_at THEN d.due_at END) AS since
    FROM deliveries d WHERE d.channel = @channel AND d.due_at IS NOT NULL
) w;

-- name: SystemMailBacklog :one
SELECT count(*) AS queued, CAST(coalesce(min(created_at), 0) AS INTEGER) AS since FROM system_mails;

-- name: RecordChannelFault :exec
INSERT INTO channel_faults (channel, failures, problem, failed_at, down_since) VALUES (?, 1, ?, ?, ?)
ON CONFLICT (channel) DO UPDATE SET failures = failures + 1, problem = excluded.problem, failed_at = excluded.failed_at,
    down_since = min(coalesce(down_since, excluded.down_since), excluded.down_since);

-- name: EndChannelFault :exec
DELETE FROM channel_faults WHERE channel = ?;

-- name: ChannelFaultSince :one
SELECT * FROM channel_faults WHERE channel = ? AND failed_at >= ?;

-- name: FinishedDeliveries :one
SELECT count(CASE status WHEN 'sent' THEN 1 END) AS sent, count(CASE status WHEN 'failed' THEN 1 END) AS failed
FROM deliveries WHERE finished_at >= ? AND channel = ?;

-- name: WebhookDeliveryBacklog :one
-- This and the queries below leave out listeners, whose health is that of someone's own machine.
SELECT count(*) AS queued, CAST(coalesce(min(created_at), 0) AS INTEGER) AS since FROM webhook_deliveries
WHERE due_at IS NOT NULL AND webhook_id NOT IN (SELECT w.id FROM webhooks w WHERE w.is_deleted OR w.listener_machine <> '');

-- name: FinishedWebhookDeliveries :one
SELECT count(CASE status WHEN 'delivered' THEN 1 END) AS sent, count(CASE status WHEN 'failed' THEN 1 END) AS failed
FROM webhook_deliveries WHERE finished_at >= ? AND webhook_id NOT IN (SELECT w.id FROM webhooks w WHERE w.listener_seen_at IS NOT NULL);

-- name: CountTroubledWebhooks :one
SELECT count(CASE WHEN is_active THEN 1 END) AS active, count(CASE WHEN is_active AND failures > 0 THEN 1 END) AS failing,
    count(CASE WHEN is_active THEN probe_at END) AS probed, count(nullif(disabled_because, '')) AS disabled
FROM webhooks WHERE listener_machine = '';

-- name: TroubledWebhooks :many
SELECT * FROM webhooks WHERE ((is_active AND failures > 0) OR disabled_because <> '') AND listener_machine = '' ORDER BY is_active DESC, failures DESC LIMIT ?;
