-- name: InsertThread :one
INSERT INTO threads (repo_id, kind, number, ref, title, state, is_draft, is_confidential, head_sha, author_id, forge_url, created_at, updated_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id;

-- name: UpdateThread :exec
UPDATE threads SET ref = ?, title = ?, state = ?, is_draft = ?, is_confidential = ?, head_sha = ?, author_id = ?, forge_url = ?, updated_at = ?
WHERE id = ?;

-- name: DeleteThread :exec
DELETE FROM threads WHERE id = ?;

-- name: LastThreadNumber :one
SELECT CAST(coalesce(max(number), 0) AS INTEGER) FROM threads WHERE repo_id = ? AND kind = ?;

-- name: ThreadRow :one
SELECT sqlc.embed(t), sqlc.embed(r) FROM threads t JOIN repos r ON r.id = t.repo_id WHERE t.id = ?;

-- name: ThreadByNumber :one
SELECT * FROM threads WHERE repo_id = ? AND kind = ? AND number = ?;

-- name: ReleaseByTag :one
SELECT id FROM threads WHERE repo_id = ? AND kind = 4 AND ref = ?;

-- name: OpenPullsAtHead :many
SELECT * FROM threads WHERE repo_id = ? AND head_sha = ? AND kind = 2 AND state = 'open';

-- name: PullsAtHead :many
SELECT * FROM threads WHERE repo_id = ? AND head_sha = ? AND kind = 2;

-- name: ReadsThread :one
SELECT CAST(EXISTS (SELECT 1 FROM thread_readers WHERE thread_id = ? AND user_id = ?) AS BOOLEAN);

-- name: SetDescription :exec
INSERT INTO descriptions (thread_id, body) VALUES (?, ?) ON CONFLICT (thread_id) DO UPDATE SET body = excluded.body;

-- name: InsertComment :one
INSERT INTO comments (thread_id, author_id, body, is_internal, created_at) VALUES (?, ?, ?, ?, ?) RETURNING id;

-- name: InsertReview :one
INSERT INTO reviews (thread_id, author_id, verdict, body, created_at) VALUES (?, ?, ?, ?, ?) RETURNING id;

-- name: SetCheck :exec
INSERT INTO checks (repo_id, sha, name, state, url, updated_at) VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT (repo_id, sha, name) DO UPDATE SET state = excluded.state, url = excluded.url, updated_at = excluded.updated_at
WHERE excluded.updated_at >= checks.updated_at;

-- name: ChecksAt :many
SELECT * FROM checks WHERE repo_id = ? AND sha = ? ORDER BY name;

-- name: AddParticipant :exec
INSERT INTO participants (thread_id, person_id, reasons) VALUES (?, ?, ?)
ON CONFLICT (thread_id, person_id) DO UPDATE SET reasons = participants.reasons | excluded.reasons;

-- name: DropAssignedReason :exec
UPDATE participants SET reasons = reasons - (reasons & 2) WHERE thread_id = ? AND person_id = ?;

-- name: AddAssignee :execrows
INSERT INTO assignees (thread_id, person_id) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: RemoveAssignee :exec
DELETE FROM assignees WHERE thread_id = ? AND person_id = ?;

-- name: Assignees :many
SELECT p.* FROM assignees a JOIN people p ON p.id = a.person_id WHERE a.thread_id = ? ORDER BY p.login;

-- name: LocalPeopleNamed :many
-- LocalPeopleNamed includes deleted accounts, whose login may since have been taken again.
SELECT id FROM people WHERE login = ? AND connection_id IS NULL;

-- name: ReviewRequest :one
SELECT * FROM review_requests WHERE thread_id = @thread_id AND person_id IS @person_id AND team_id IS @team_id;

-- name: SetReviewRequest :exec
INSERT OR REPLACE INTO review_requests (thread_id, person_id, team_id, actor_id, state, changed_at) VALUES (?, ?, ?, ?, ?, ?);

-- name: AskedTeamsOf :many
SELECT rr.team_id FROM review_requests rr JOIN team_members m ON m.team_id = rr.team_id
WHERE rr.thread_id = ? AND m.person_id = ? AND rr.state = 'open';
