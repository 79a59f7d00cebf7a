-- name: DeleteCheck :exec
DELETE FROM checks WHERE repo_id = ? AND sha = ? AND suite = ? AND is_suite = ? AND name = ?;

-- name: InsertCheck :exec
INSERT INTO checks (repo_id, sha, suite, is_suite, name, workflow, branch, state, url, sequence, is_dated, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: ChecksAt :many
SELECT * FROM checks WHERE repo_id = ? AND sha = ?;

-- name: AnnouncedChecks :many
SELECT suite, name FROM announced_checks WHERE thread_id = ? AND sha = ?;

-- name: AnnounceCheck :exec
INSERT INTO announced_checks (thread_id, sha, suite, name) VALUES (?, ?, ?, ?);

-- name: ForgetAnnouncedCheck :exec
DELETE FROM announced_checks WHERE thread_id = ? AND sha = ? AND suite = ? AND name = ?;
