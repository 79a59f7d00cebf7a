-- name: SearchUsers :many
SELECT * FROM users u
WHERE NOT u.is_deleted AND u.login > @after AND (
    instr(lower(u.login || ' ' || u.email), CAST(@part AS TEXT)) > 0
    OR EXISTS (SELECT 1 FROM people p WHERE p.user_id = u.id AND instr(lower(p.login), CAST(@part AS TEXT)) > 0)
)
ORDER BY u.login LIMIT @size;

-- name: ActiveLogins :many
SELECT login FROM users WHERE suspended_at IS NULL ORDER BY login LIMIT 1000;

-- name: ForgeIdentitiesOf :many
SELECT p.id, p.forge_id, p.login, c.name, c.kind FROM people p JOIN connections c ON c.id = p.connection_id
WHERE p.user_id = ? ORDER BY c.name, p.login;

-- name: HasPassword :one
SELECT CAST(EXISTS (SELECT 1 FROM passwords WHERE user_id = ?) AS BOOLEAN);

-- name: SetUserEmail :exec
UPDATE users SET email = ? WHERE id = ?;

-- name: SetUserAdmin :exec
UPDATE users SET is_admin = ? WHERE id = ?;

-- name: SetUserSuspension :exec
UPDATE users SET suspended_at = ? WHERE id = ?;

-- name: DeleteUserLinks :exec
DELETE FROM links WHERE user_id = ?;

-- name: LinkedEmail :one
SELECT email FROM links WHERE user_id = @user_id AND purpose = @purpose AND expires_at > @now;

-- name: CountSessions :one
SELECT count(*) FROM sessions WHERE user_id = @user_id AND expires_at > @now;

-- name: TokensOf :many
SELECT id, name, created_at FROM api_tokens WHERE user_id = ? ORDER BY id DESC;

-- name: DeleteToken :execrows
DELETE FROM api_tokens WHERE id = ? AND user_id = ?;

-- name: PruneLinkRequests :exec
DELETE FROM link_requests WHERE created_at <= ?;

-- name: CountLinkRequests :one
SELECT count(*) FROM link_requests WHERE subject = ?;

-- name: InsertLinkRequest :exec
INSERT INTO link_requests (subject, created_at) VALUES (?, ?);
