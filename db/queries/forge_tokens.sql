-- name: SaveOwnToken :one
-- SaveOwnToken keeps the progress of a token that it replaces, and lets it be polled at once.
INSERT INTO forge_tokens (user_id, connection_id, person_id, secret, url, limits, expires_at, created_at, poll_at, due_at)
VALUES (@user_id, @connection_id, @person_id, @secret, @url, @limits, @expires_at, @now, @now, @now)
ON CONFLICT (user_id, connection_id) DO UPDATE SET
    secret = excluded.secret, url = excluded.url, limits = excluded.limits, expires_at = excluded.expires_at,
    poll_at = excluded.poll_at, due_at = excluded.due_at, resumes_at = NULL, failures = 0, failing_at = NULL, error = '', is_refused = 0
RETURNING id;

-- name: OwnTokens :many
SELECT sqlc.embed(k), sqlc.embed(c), p.login,
    (SELECT count(*) FROM token_threads tt WHERE tt.token_id = k.id AND tt.due_at IS NOT NULL AND tt.is_import AND tt.attempts < 3) AS to_import,
    (SELECT count(*) FROM token_marks m WHERE m.token_id = k.id AND m.due_at IS NOT NULL) AS waiting_marks
FROM forge_tokens k JOIN connections c ON c.id = k.connection_id JOIN people p ON p.id = k.person_id
WHERE k.user_id = ? AND NOT c.is_deleted ORDER BY k.id DESC;

-- name: OwnTokenOn :one
SELECT * FROM forge_tokens WHERE user_id = ? AND connection_id = ?;

-- name: OwnTokenToPoll :one
SELECT sqlc.embed(k), sqlc.embed(c), sqlc.embed(p), u.suspended_at
FROM forge_tokens k JOIN connections c ON c.id = k.connection_id JOIN people p ON p.id = k.person_id JOIN users u ON u.id = k.user_id
WHERE k.id = ? AND NOT c.is_deleted AND NOT u.is_deleted;

-- name: IsOwnTokenCurrent :one
SELECT CAST(EXISTS (SELECT 1 FROM forge_tokens WHERE id = ? AND secret = ?) AS BOOLEAN);

-- name: HasOwnToken :one
SELECT CAST(EXISTS (SELECT 1 FROM forge_tokens WHERE user_id = ?) AS BOOLEAN);

-- name: DeleteOwnToken :exec
DELETE FROM forge_tokens WHERE id = ?;

-- name: SetWrittenBack :exec
UPDATE forge_tokens SET is_written_back = ? WHERE id = ?;

-- name: SavePoll :exec
UPDATE forge_tokens SET cursor = ?, started_at = ?, listed_at = ?, is_listing = ?, is_importing = ?, import_size = ?, is_catching_up = ?,
    turn = ?, rounds = ?, interval_ms = ?, polled_at = ?, poll_at = ?, marks_at = ?, resumes_at = ?, failures = ?, failing_at = ?, error = ?, is_refused = ?, is_rate_limited = ?
WHERE id = ?;

-- name: SetOwnTokenDue :exec
UPDATE forge_tokens SET due_at = ? WHERE id = ?;

-- name: OwnTokenDue :one
SELECT due_at FROM forge_tokens WHERE id = ?;

-- name: DueOwnTokens :many
SELECT id FROM forge_tokens WHERE due_at > 0 AND due_at <= ? ORDER BY due_at;

-- name: NextOwnTokenDue :one
SELECT due_at FROM forge_tokens WHERE due_at > ? ORDER BY due_at LIMIT 1;

-- name: CountOwnTokensDue :one
SELECT count(*) FROM forge_tokens WHERE due_at > @since AND due_at <= @until;

-- name: PostponeOwnToken :exec
UPDATE forge_tokens SET due_at = @due_at, poll_at = max(poll_at, @due_at) WHERE id = @id;

-- name: WakeOwnTokens :many
-- WakeOwnTokens makes a person's tokens due for their marks, unless they have to wait.
UPDATE forge_tokens SET due_at = min(due_at, max(CAST(@now AS INTEGER), coalesce(resumes_at, 0), coalesce(marks_at, 0)))
WHERE forge_tokens.user_id = @user_id AND EXISTS (SELECT 1 FROM token_marks m WHERE m.token_id = forge_tokens.id AND m.due_at IS NOT NULL)
RETURNING id, due_at;

-- name: DeleteOwnMemberships :exec
DELETE FROM team_members WHERE person_id = ? AND is_personal;

-- name: AddOwnMembership :exec
INSERT INTO team_members (team_id, person_id, is_personal) VALUES (?, ?, 1) ON CONFLICT DO NOTHING;

-- name: ConnectionAt :one
SELECT * FROM connections WHERE kind = ? AND url = ? AND NOT is_deleted ORDER BY id LIMIT 1;

-- name: ShareOrg :exec
UPDATE orgs SET is_personal = 0 WHERE id = ?;

-- name: ShareRepo :exec
UPDATE repos SET is_personal = 0 WHERE id = ?;

-- name: ShareThread :exec
UPDATE threads SET is_personal = 0 WHERE id = ?;
