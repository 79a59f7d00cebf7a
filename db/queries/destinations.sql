-- name: DestinationsOf :many
SELECT * FROM destinations WHERE user_id = ? AND sealed_address IS NOT NULL ORDER BY id DESC;

-- name: OwnDestination :one
SELECT * FROM destinations WHERE id = ? AND user_id = ? AND sealed_address IS NOT NULL;

-- name: DestinationByID :one
-- DestinationByID also finds one that has been removed.
SELECT * FROM destinations WHERE id = ?;

-- name: DestinationNames :many
SELECT id, name FROM destinations WHERE user_id = ?;

-- name: InsertDestination :one
INSERT INTO destinations (user_id, kind, name, is_active, has_private, has_excerpts, created_at) VALUES (?, ?, '', 1, ?, 0, ?) RETURNING *;

-- name: UpdateDestination :exec
UPDATE destinations SET name = ?, sealed_address = ?, has_private = ?, has_excerpts = ?, is_active = ?, disabled_because = ?,
    succeeded_at = ?, failed_at = ?, problem = ?, failures = ?, first_failed_at = ?, denials = ?, probe_at = ?, burst_free_at = ?
WHERE id = ?;

-- name: DestinationsWithWork :many
SELECT sqlc.embed(t), CAST((SELECT min(d.due_at) FROM deliveries d WHERE d.destination_id = t.id AND d.due_at IS NOT NULL) AS INTEGER) AS first_due
FROM destinations t WHERE EXISTS (SELECT 1 FROM deliveries d WHERE d.destination_id = t.id AND d.due_at IS NOT NULL);

-- name: WaitingDestinationsOf :many
SELECT t.id FROM destinations t WHERE t.user_id = ? AND EXISTS (SELECT 1 FROM deliveries d WHERE d.destination_id = t.id AND d.due_at IS NOT NULL);

-- name: DestinationDue :one
SELECT due_at FROM deliveries WHERE destination_id = ? AND due_at IS NOT NULL ORDER BY due_at LIMIT 1;

-- name: ThreadsOfDestination :many
SELECT thread_id FROM deliveries INDEXED BY deliveries_destination WHERE destination_id = @destination_id AND due_at <= @due_by ORDER BY due_at, id LIMIT @size;

-- name: CountTroubledDestinations :one
SELECT count(CASE WHEN is_active THEN 1 END) AS active, count(CASE WHEN is_active AND failures > 0 THEN 1 END) AS failing,
    count(CASE WHEN is_active THEN probe_at END) AS probed, count(nullif(disabled_because, '')) AS disabled
FROM destinations WHERE sealed_address IS NOT NULL;

-- name: PruneDestinations :execrows
DELETE FROM destinations WHERE id IN (
    SELECT old.id FROM destinations old
    WHERE old.sealed_address IS NULL AND NOT EXISTS (SELECT 1 FROM deliveries d WHERE d.destination_id = old.id) LIMIT ?
);
