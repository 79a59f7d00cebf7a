-- name: PersonOnForge :one
SELECT * FROM people WHERE connection_id = ? AND forge_id = ?;

-- name: SaveForgePerson :one
INSERT INTO people (connection_id, forge_id, login, is_bot) VALUES (?, ?, ?, ?)
ON CONFLICT (connection_id, forge_id) DO UPDATE SET login = excluded.login RETURNING *;

-- name: VacateLogin :exec
UPDATE people SET login = login || ' (former)' WHERE connection_id = ? AND login = ? AND login <> '' AND forge_id <> ?;

-- name: OrgOnForge :one
SELECT * FROM orgs WHERE connection_id = ? AND forge_id = ?;

-- name: UpdateForgeOrg :exec
UPDATE orgs SET forge_id = ?, name = ?, slug = ? WHERE id = ?;

-- name: RepoOnForge :one
SELECT * FROM repos WHERE connection_id = ? AND forge_id = ?;

-- name: UpdateForgeRepo :exec
UPDATE repos SET org_id = ?, slug = ?, full_name = ?, is_private = ?, public_kinds = ?, forge_url = ?, default_branch = ? WHERE id = ?;

-- name: VacateRepoSlug :exec
UPDATE repos SET slug = slug || '~~' || id WHERE slug = @slug AND id IS NOT @id;

-- name: RepoSeenAt :one
SELECT seen_at FROM forge_repos WHERE repo_id = ?;

-- name: SetRepoSeen :exec
INSERT INTO forge_repos (repo_id, seen_at) VALUES (?, ?) ON CONFLICT (repo_id) DO UPDATE SET seen_at = excluded.seen_at;

-- name: RenameForgeTeam :exec
UPDATE OR IGNORE teams SET name = ? WHERE org_id = ? AND forge_id = ? AND forge_id <> 0;

-- name: ForgeAssignees :many
SELECT person_id, listed_at FROM forge_assignees WHERE thread_id = ?;

-- name: AddForgeAssignee :execrows
INSERT INTO forge_assignees (thread_id, person_id, listed_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING;

-- name: DeleteForgeAssignee :exec
DELETE FROM forge_assignees WHERE thread_id = ? AND person_id = ?;

-- name: SaveForgeAsk :exec
INSERT INTO forge_asks (thread_id, person_id, actor_id, asked_at, is_through_team) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (thread_id, person_id) DO UPDATE
SET actor_id = excluded.actor_id, asked_at = excluded.asked_at, is_through_team = excluded.is_through_team
WHERE excluded.asked_at >= forge_asks.asked_at;

-- name: AskedThroughTeam :many
SELECT p.id, p.forge_id FROM forge_asks a
JOIN review_requests rr ON rr.thread_id = a.thread_id AND rr.person_id = a.person_id
JOIN people p ON p.id = a.person_id
WHERE a.thread_id = @thread_id AND a.is_through_team AND a.asked_at < @before AND rr.state = 'open';

-- name: LastForgeAsk :one
SELECT actor_id, asked_at FROM forge_asks WHERE thread_id = ? AND person_id = ?;

-- name: ForgeReviews :many
SELECT * FROM forge_reviews WHERE thread_id = ? ORDER BY id;

-- name: InsertForgeReview :one
INSERT INTO forge_reviews (thread_id, person_id, verdict, forge_id, happened_at, received_at) VALUES (?, ?, ?, ?, ?, ?) RETURNING id;

-- name: IdentifyForgeReview :exec
UPDATE forge_reviews SET forge_id = ? WHERE id = ?;

-- name: SaveForgeDeletion :exec
INSERT OR REPLACE INTO forge_deletions (connection_id, forge_id, kind, number, deleted_at, expires_at) VALUES (?, ?, ?, ?, ?, ?);

-- name: DeletedSince :one
SELECT CAST(EXISTS (
    SELECT 1 FROM forge_deletions
    WHERE connection_id = @connection_id AND forge_id = @forge_id AND deleted_at >= @since
      AND (kind = 0 OR (kind = @kind AND number = @number))
) AS BOOLEAN);

-- name: PruneDeletions :exec
DELETE FROM forge_deletions WHERE expires_at <= @now;

-- name: MakeThreadConfidential :exec
UPDATE threads SET is_confidential = 1 WHERE repo_id = ? AND kind = ? AND number = ? AND NOT is_confidential;

-- name: AddForgeClosing :execrows
INSERT INTO forge_closings (thread_id, state, closed_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING;

-- name: AddFormerHead :exec
INSERT INTO former_heads (thread_id, sha) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: IsFormerHead :one
SELECT CAST(EXISTS (SELECT 1 FROM former_heads WHERE thread_id = ? AND sha = ?) AS BOOLEAN);
