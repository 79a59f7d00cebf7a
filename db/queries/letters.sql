-- name: InsertLetter :exec
INSERT INTO letters (content, created_at, due_at) VALUES (?, ?, ?);

-- name: FirstLetter :one
SELECT * FROM letters ORDER BY due_at, id LIMIT 1;

-- name: PostponeLetter :exec
UPDATE letters SET due_at = ?, attempts = attempts + 1 WHERE id = ?;

-- name: DeleteLetter :exec
DELETE FROM letters WHERE id = ?;

-- name: PruneLetters :exec
DELETE FROM letters WHERE created_at < ?;
