-- name: OwnTokenToUse :one
SELECT sqlc.embed(k), sqlc.embed(c), sqlc.embed(p)
FROM forge_tokens k JOIN connections c ON c.id = k.connection_id JOIN people p ON p.id = k.person_id
WHERE k.user_id = ? AND k.connection_id = ?;

-- name: Reply :one
SELECT * FROM replies WHERE id = ?;

-- name: LatestReply :one
SELECT * FROM replies WHERE thread_id = ? AND user_id = ? ORDER BY id DESC LIMIT 1;

-- name: LatestReplyLike :one
SELECT * FROM replies WHERE thread_id = ? AND user_id = ? AND digest = ? ORDER BY id DESC LIMIT 1;

-- name: InsertReply :one
INSERT INTO replies (thread_id, user_id, digest, verdict, updated_at) VALUES (?, ?, ?, ?, ?) RETURNING id;

-- name: SaveReply :exec
UPDATE replies SET head_sha = ?, has_verdict = ?, is_in_doubt = ?, newest_note = ?, resumes_at = ?, sent_at = ?, forge_id = ?, url = ?, updated_at = ?
WHERE id = ?;

-- name: DeleteReply :exec
DELETE FROM replies WHERE id = ?;

-- name: PruneReplies :execrows
DELETE FROM replies WHERE id IN (SELECT r.id FROM replies r WHERE r.updated_at > 0 AND r.updated_at <= @before ORDER BY r.updated_at LIMIT 1000);

-- name: BindIdempotencyKey :execrows
-- BindIdempotencyKey changes no row if the key is another request's.
INSERT INTO idempotency_keys (user_id, name, fingerprint, answer, expires_at) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (user_id, name) DO UPDATE SET answer = excluded.answer, expires_at = excluded.expires_at WHERE fingerprint = excluded.fingerprint;

-- name: DeleteIdempotencyKey :exec
DELETE FROM idempotency_keys WHERE user_id = ? AND name = ?;
