-- name: InsertRule :one
INSERT INTO rules (user_id, position, filter, action, is_even_addressed) VALUES (?, ?, ?, ?, ?) RETURNING id;

-- name: UpdateRule :exec
UPDATE rules SET filter = ?, action = ?, is_even_addressed = ? WHERE id = ?;

-- name: SetRulePosition :exec
UPDATE rules SET position = ? WHERE id = ?;

-- name: DeleteRuleRow :exec
DELETE FROM rules WHERE id = ?;

-- name: ActorOfLine :one
SELECT p.* FROM inbox_lines l JOIN events e ON e.id = l.shown_event_id JOIN people p ON p.id = e.actor_id
WHERE l.thread_id = ? AND l.user_id = ?;
