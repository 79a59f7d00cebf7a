-- name: ForgeAnswer :one
SELECT id, used_at, answer FROM forge_answers WHERE connection_id = ? AND request = ?;

-- name: SaveForgeAnswer :exec
INSERT INTO forge_answers (connection_id, request, used_at, answer) VALUES (?, ?, ?, ?)
ON CONFLICT (connection_id, request) DO UPDATE SET used_at = excluded.used_at, answer = excluded.answer;

-- name: PruneForgeAnswers :execrows
DELETE FROM forge_answers WHERE forge_answers.id IN (SELECT a.id FROM forge_answers a WHERE a.used_at < @cutoff LIMIT @size);
