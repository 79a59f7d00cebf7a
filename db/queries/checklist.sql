-- name: HasInboxLines :one
SELECT CAST(EXISTS (SELECT 1 FROM inbox_lines WHERE user_id = ?) AS BOOLEAN);

-- name: WatchesAnything :one
SELECT CAST(EXISTS (SELECT 1 FROM watchers WHERE user_id = ? AND kinds <> 0) AS BOOLEAN);

-- name: HasOtherUsers :one
SELECT CAST(EXISTS (SELECT 1 FROM users WHERE id <> ?) AS BOOLEAN);
