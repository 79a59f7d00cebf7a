-- name: TeamNamesOf :many
SELECT DISTINCT t.name FROM people p JOIN team_members m ON m.person_id = p.id JOIN teams t ON t.id = m.team_id
JOIN orgs o ON o.id = t.org_id AND NOT o.is_deleted WHERE p.user_id = ? ORDER BY t.name;

-- name: InsertView :one
INSERT INTO views (user_id, name, filter) VALUES (?, ?, ?) RETURNING id;

-- name: UpdateView :exec
UPDATE views SET name = ?, filter = ? WHERE id = ?;

-- name: DeleteOwnView :execrows
DELETE FROM views WHERE id = ? AND user_id = ?;

-- name: LineStanding :one
SELECT reasons, is_unread FROM inbox_lines WHERE thread_id = ? AND user_id = ?;
