-- name: InsertThread :one
INSERT INTO threads (
    repo_id, kind, number, ref, title, state, is_draft, is_confidential, head_sha, author_id, forge_url, created_at, updated_at,
    labels, base_branch, head_branch, changed_files, additions, deletions, merge_sha, merger_id, is_personal
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id;

-- name: TouchThread :exec
UPDATE threads SET updated_at = ? WHERE id = ?;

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

-- name: PullsAtHead :many
SELECT * FROM threads WHERE repo_id = ? AND head_sha = ? AND kind = 2 AND NOT is_personal;

-- name: ReadsThread :one
SELECT CAST(EXISTS (SELECT 1 FROM thread_readers WHERE thread_id = ? AND user_id = ?) AS BOOLEAN);

-- name: SetDescription :exec
INSERT INTO descriptions (thread_id, body) VALUES (?, ?) ON CONFLICT (thread_id) DO UPDATE SET body = excluded.body;

-- name: InsertComment :one
INSERT INTO comments (thread_id, author_id, body, is_internal, created_at, forge_id) VALUES (?, ?, ?, ?, ?, ?) RETURNING id;

-- name: InsertReview :one
INSERT INTO reviews (thread_id, author_id, verdict, body, created_at, head_sha, is_dismissed) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id;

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

-- name: ParticipantReasons :one
SELECT reasons FROM participants WHERE thread_id = ? AND person_id = ?;

-- name: RepoAdministrators :many
SELECT p.* FROM people p WHERE p.id IN (
    SELECT g.person_id FROM repo_grants g WHERE g.repo_id = @repo_id AND g.permission = 3
    UNION SELECT oa.person_id FROM org_admins oa WHERE oa.org_id = @org_id
);
