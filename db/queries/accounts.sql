-- name: HasUsers :one
SELECT CAST(EXISTS (SELECT 1 FROM users) AS BOOLEAN);

-- name: InsertLocalPerson :one
INSERT INTO people (forge_id, login, is_bot) VALUES (0, ?, 0) RETURNING id;

-- name: InsertUser :one
INSERT INTO users (id, login, email, timezone, is_admin, created_at) VALUES (?, ?, ?, ?, ?, ?) RETURNING *;

-- name: LinkPerson :exec
UPDATE people SET user_id = ? WHERE id = ?;

-- name: UserByID :one
SELECT * FROM users WHERE id = ?;

-- name: UserByLogin :one
SELECT * FROM users WHERE login = ? AND NOT is_deleted;

-- name: UsersByEmail :many
SELECT * FROM users WHERE email = ? AND email <> '' ORDER BY id;

-- name: UsersWithNonASCIIEmail :many
SELECT * FROM users WHERE email GLOB '*[^ -~]*' ORDER BY id;

-- name: ActiveAdmins :many
SELECT id FROM users WHERE is_admin AND suspended_at IS NULL;

-- name: LeaveTeams :exec
DELETE FROM team_members WHERE person_id = ?;

-- name: InitTimezone :exec
UPDATE users SET timezone = ? WHERE id = ? AND timezone = '';

-- name: SetPassword :exec
INSERT INTO passwords (user_id, hash) VALUES (?, ?) ON CONFLICT (user_id) DO UPDATE SET hash = excluded.hash;

-- name: PasswordHash :one
SELECT hash FROM passwords WHERE user_id = ?;

-- name: InsertSession :exec
INSERT INTO sessions (hash, user_id, expires_at) VALUES (?, ?, ?);

-- name: UserBySession :one
SELECT u.* FROM sessions s JOIN users u ON u.id = s.user_id
WHERE s.hash = @hash AND s.expires_at > @now AND u.suspended_at IS NULL;

-- name: DeleteSession :exec
DELETE FROM sessions WHERE hash = ?;

-- name: DeleteUserSessions :exec
DELETE FROM sessions WHERE user_id = ?;

-- name: InsertToken :one
INSERT INTO api_tokens (user_id, name, hash, created_at) VALUES (?, ?, ?, ?) RETURNING id;

-- name: UserByToken :one
SELECT u.* FROM api_tokens t JOIN users u ON u.id = t.user_id WHERE t.hash = ? AND u.suspended_at IS NULL;

-- name: InsertLink :exec
INSERT INTO links (hash, purpose, user_id, email, expires_at) VALUES (?, ?, ?, ?, ?);

-- name: LiveLink :one
SELECT * FROM links WHERE hash = @hash AND purpose = @purpose AND expires_at > @now;

-- name: DeleteLinks :exec
DELETE FROM links WHERE purpose = @purpose AND user_id IS @user_id;

-- name: IdempotentAnswer :one
SELECT fingerprint, answer FROM idempotency_keys WHERE user_id = ? AND name = ?;

-- name: InsertIdempotentAnswer :exec
INSERT INTO idempotency_keys (user_id, name, fingerprint, answer, expires_at) VALUES (?, ?, ?, ?, ?);

-- name: PruneSessions :exec
DELETE FROM sessions WHERE expires_at <= @now;

-- name: PruneLinks :exec
DELETE FROM links WHERE expires_at <= @now;

-- name: PruneIdempotencyKeys :execrows
DELETE FROM idempotency_keys WHERE (user_id, name) IN (
    SELECT k.user_id, k.name FROM idempotency_keys k WHERE k.expires_at <= @now LIMIT 1000
);
