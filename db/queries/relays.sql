-- name: HasRelays :one
SELECT CAST(EXISTS (SELECT 1 FROM webhooks WHERE connection_id = ?) AS BOOLEAN);

-- name: RelaysOf :many
SELECT id, events, filter, awaited_slug, is_active, probe_at FROM webhooks
WHERE (org_id = ? OR repo_id = ? OR (connection_id = ? AND org_id IS NULL AND repo_id IS NULL))
  AND format = 'forge' AND (is_active OR disabled_because <> '');

-- name: InsertRelayedSummary :execlastid
INSERT INTO webhook_payloads (name, message, relayed_size, repo_name, thread_ref, body) VALUES (?, ?, ?, ?, ?, x'');

-- name: InsertRelayedPayload :exec
INSERT INTO relayed_payloads (payload_id, fingerprint, forge_delivery, headers) VALUES (?, ?, ?, ?);

-- name: InsertRelayedPart :exec
INSERT INTO relayed_parts (payload_id, sealed) VALUES (?, ?);

-- name: RelayedPayload :one
SELECT r.headers, p.relayed_size
FROM webhook_deliveries d JOIN webhooks w ON w.id = d.webhook_id
JOIN webhook_payloads p ON p.id = d.payload_id JOIN relayed_payloads r ON r.payload_id = p.id
WHERE d.id = ? AND NOT w.is_deleted;

-- name: RelayedBefore :many
SELECT d.payload_id, d.webhook_id
FROM relayed_payloads r JOIN webhook_deliveries d ON d.payload_id = r.payload_id WHERE r.fingerprint = ?;
