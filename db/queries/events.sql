-- name: InsertEvent :one
INSERT INTO events (thread_id, kind, actor_id, details, omissions, is_echo, is_internal, happened_at, created_at, owner_user_id, is_owed, is_off_timeline, text_kind, text_number)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id;

-- name: EventRow :one
SELECT sqlc.embed(e), sqlc.embed(t), sqlc.embed(r)
FROM events e JOIN threads t ON t.id = e.thread_id JOIN repos r ON r.id = t.repo_id WHERE e.id = ?;

-- name: MakeRequestDirect :execrows
-- MakeRequestDirect turns a recent, unread notification of a team's request into a direct one, if that team is still asked.
UPDATE notifications SET team = ''
WHERE notifications.thread_id = @thread_id AND notifications.user_id = @user_id AND team <> '' AND NOT is_read AND EXISTS (
    SELECT 1 FROM events e WHERE e.id = notifications.event_id AND e.kind = 'review:requested' AND e.created_at >= @since
) AND EXISTS (
    SELECT 1 FROM review_requests rr JOIN team_members m ON m.team_id = rr.team_id JOIN people p ON p.id = m.person_id
    WHERE rr.thread_id = @thread_id AND rr.state = 'open' AND p.user_id = @user_id
);

-- name: ReadNotificationsBefore :exec
UPDATE notifications SET is_read = 1
WHERE notifications.thread_id = @thread_id AND user_id = @user_id AND NOT is_read AND EXISTS (
    SELECT 1 FROM events e WHERE e.id = notifications.event_id AND e.happened_at < @moment
);

-- name: ReadLineIfAllRead :exec
UPDATE inbox_lines SET is_unread = 0
WHERE inbox_lines.thread_id = @thread_id AND inbox_lines.user_id = @user_id AND is_unread AND NOT EXISTS (
    SELECT 1 FROM notifications n WHERE n.thread_id = inbox_lines.thread_id AND n.user_id = inbox_lines.user_id AND NOT n.is_read
);

-- name: OwesEvents :one
SELECT CAST(EXISTS (SELECT 1 FROM events WHERE thread_id = ? AND kind = ? AND is_owed = 1) AS BOOLEAN);

-- name: EventsOfKind :many
-- EventsOfKind says of each event whether it notified its owner or, if it has none, the user.
SELECT sqlc.embed(e), CAST(EXISTS (
    SELECT 1 FROM notifications n WHERE n.thread_id = e.thread_id AND n.user_id = coalesce(e.owner_user_id, CAST(@user_id AS INTEGER)) AND n.event_id = e.id
) AS BOOLEAN) AS is_told
FROM events e
WHERE e.thread_id = @thread_id AND e.kind = @kind AND coalesce(json_extract(e.details, '$.note_id'), 0) = CAST(@note_id AS INTEGER)
ORDER BY e.id;

-- name: ShareEvent :exec
UPDATE events SET is_owed = 0, is_shared = 1, is_off_timeline = 1 WHERE id = ?;
