-- name: InsertRule :one
INSERT INTO rules (user_id, position, filter, action, is_even_addressed) VALUES (?, ?, ?, ?, ?) RETURNING id;

-- name: UpdateRule :exec
UPDATE rules SET filter = ?, action = ?, is_even_addressed = ? WHERE id = ?;

-- name: SetRulePosition :exec
UPDATE rules SET position = ? WHERE id = ?;

-- name: DeleteRuleRow :exec
DELETE FROM rules WHERE id = ?;
