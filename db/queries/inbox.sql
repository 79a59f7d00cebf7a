-- name: InsertTriage :one
INSERT INTO triages (user_id, verb, wakes_at) VALUES (?, ?, ?) RETURNING id;

-- name: SetTriageLines :exec
UPDATE triages SET lines = ? WHERE id = ?;

-- name: LatestTriage :one
SELECT id, verb, lines, wakes_at FROM triages WHERE user_id = ? ORDER BY id DESC LIMIT 1;

-- name: HasTriage :one
SELECT CAST(EXISTS (SELECT 1 FROM triages WHERE id = ?) AS BOOLEAN);

-- name: DeleteTriage :exec
DELETE FROM triages WHERE id = ?;

-- name: TrimTriages :exec
DELETE FROM triages WHERE triages.user_id = @user_id
  AND (SELECT sum(later.lines) FROM triages later WHERE later.user_id = triages.user_id AND later.id > triages.id) >= CAST(@later_lines AS INTEGER);

-- name: NextSnoozeEnd :one
SELECT wakes_at FROM inbox_lines WHERE wakes_at IS NOT NULL ORDER BY wakes_at LIMIT 1;

-- name: LinesToWake :many
SELECT thread_id, user_id, shown_event_id FROM inbox_lines WHERE wakes_at <= ? ORDER BY wakes_at LIMIT 200;

-- name: WakeLine :exec
UPDATE inbox_lines SET box = 'inbox', wakes_at = NULL, is_unread = 1, position = ? WHERE thread_id = ? AND user_id = ?;

-- name: UnreadNotification :exec
UPDATE notifications SET is_read = 0 WHERE thread_id = ? AND user_id = ? AND event_id = ?;

-- name: ReadLine :execrows
UPDATE inbox_lines SET is_unread = 0 WHERE thread_id = ? AND user_id = ? AND is_unread;

-- name: ReadNotifications :exec
UPDATE notifications SET is_read = 1 WHERE thread_id = ? AND user_id = ? AND NOT is_read;
