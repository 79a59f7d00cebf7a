-- name: InsertConnection :one
INSERT INTO connections (name, kind, url, secret, token, created_at, is_keeping_excerpts) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *;

-- name: ConnectionByName :one
SELECT * FROM connections WHERE name = ? AND NOT is_deleted;

-- name: ConnectionByID :one
SELECT * FROM connections WHERE id = ? AND NOT is_deleted;

-- name: UpdateConnection :exec
UPDATE connections SET url = ?, secret = ? WHERE id = ?;

-- name: ConnectionSummaries :many
SELECT sqlc.embed(c),
    (SELECT count(*) FROM repos r WHERE r.connection_id = c.id AND NOT r.is_personal) AS repos,
    (SELECT count(*) FROM forge_tokens k WHERE k.connection_id = c.id) AS own_tokens,
    (SELECT count(*) FROM people p WHERE p.connection_id = c.id AND p.user_id IS NOT NULL) AS linked,
    CAST(coalesce((SELECT max(l.received_at) FROM inbound_log l WHERE l.connection_id = c.id), 0) AS INTEGER) AS last_event
FROM connections c WHERE NOT c.is_deleted ORDER BY c.id DESC;

-- name: InsertInbound :exec
INSERT INTO inbound_log (connection_id, delivery, digest, event, subject, outcome, detail, received_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: TrimInbound :exec
DELETE FROM inbound_log WHERE inbound_log.connection_id = @connection_id AND inbound_log.id <= (
    SELECT l.id FROM inbound_log l WHERE l.connection_id = @connection_id ORDER BY l.id DESC LIMIT 1 OFFSET @keep
);

-- name: InboundWithBody :many
SELECT delivery FROM inbound_log WHERE connection_id = ? AND digest = ?;

-- name: InboundLog :many
SELECT * FROM inbound_log WHERE connection_id = @connection_id AND id < @before ORDER BY id DESC LIMIT @size;

-- name: ConnectionIdentities :many
SELECT p.forge_id, p.login AS forge_login, CAST(coalesce(u.login, '') AS TEXT) AS login, (
    SELECT count(*) FROM review_requests rr JOIN threads t ON t.id = rr.thread_id
    WHERE rr.person_id = p.id AND rr.state = 'open' AND t.state = 'open' AND NOT t.is_personal
) AS open_requests
FROM people p LEFT JOIN users u ON u.id = p.user_id
WHERE p.connection_id = ? AND NOT (p.is_bot AND u.id IS NULL)
ORDER BY u.id IS NOT NULL, p.login;

-- name: UnnotifiedRequests :many
-- UnnotifiedRequests lists an account's open review requests on one connection that have never reached its inbox.
SELECT o.thread_id, o.actor_id, o.changed_at, CAST(coalesce(tm.name, '') AS TEXT) AS team
FROM open_requests o
JOIN threads t ON t.id = o.thread_id
JOIN repos r ON r.id = t.repo_id
JOIN thread_readers tr ON tr.thread_id = o.thread_id AND tr.user_id = o.user_id
LEFT JOIN teams tm ON tm.id = o.team_id
WHERE o.user_id = @user_id AND r.connection_id = @connection_id AND NOT EXISTS (
    SELECT 1 FROM notifications n JOIN events e ON e.id = n.event_id
    WHERE n.thread_id = o.thread_id AND n.user_id = o.user_id AND e.kind = 'review:requested' AND e.happened_at >= o.changed_at
)
ORDER BY o.team_id IS NOT NULL, o.changed_at;
