-- name: MoveThread :exec
UPDATE threads SET repo_id = ?, number = ? WHERE id = ?;

-- name: MoveLines :exec
UPDATE inbox_lines SET repo_id = ? WHERE thread_id = ?;

-- name: UsersWithLine :many
SELECT user_id FROM inbox_lines WHERE thread_id = ?;

-- name: ForgetCommentIDs :exec
UPDATE comments SET forge_id = 0 WHERE thread_id = ?;

-- name: AddMovedIssue :exec
REPLACE INTO moved_issues (repo_id, number, thread_id) VALUES (?, ?, ?);

-- name: MovedIssue :one
SELECT thread_id FROM moved_issues WHERE repo_id = ? AND number = ?;

-- name: LastMovedNumber :one
SELECT CAST(coalesce(max(number), 0) AS INTEGER) FROM moved_issues WHERE repo_id = ?;
