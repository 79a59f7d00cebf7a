-- name: InsertUnsubscribe :exec
INSERT INTO unsubscribes (thread_id, user_id) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: DeleteUnsubscribe :exec
DELETE FROM unsubscribes WHERE thread_id = ? AND user_id = ?;

-- name: IsUnsubscribed :one
SELECT CAST(EXISTS (SELECT 1 FROM unsubscribes WHERE thread_id = ? AND user_id = ?) AS BOOLEAN);

-- name: OwnReasons :many
SELECT pa.reasons FROM people p JOIN participants pa ON pa.person_id = p.id WHERE pa.thread_id = ? AND p.user_id = ?;
