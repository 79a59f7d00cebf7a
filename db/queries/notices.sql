-- name: InsertNotice :execrows
INSERT INTO notices (user_id, topic, message, path, created_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING;

-- name: DeleteNotices :exec
DELETE FROM notices WHERE topic = ?;

-- name: StandingNotices :many
SELECT id, topic, message, path, created_at FROM notices WHERE user_id = ? AND dismissed_at IS NULL ORDER BY id DESC;

-- name: DismissNotice :execrows
UPDATE notices SET dismissed_at = ? WHERE id = ? AND user_id = ?;
