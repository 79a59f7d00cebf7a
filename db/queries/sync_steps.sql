-- name: AddStep :execrows
INSERT INTO sync_steps (connection_id, kind, org, forge_id, is_deep) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING;

-- name: NextStep :one
SELECT * FROM sync_steps WHERE connection_id = ? AND is_done = 0 ORDER BY kind, id LIMIT 1;

-- name: DeleteStep :exec
DELETE FROM sync_steps WHERE id = ?;

-- name: KeepStepAsDone :exec
UPDATE sync_steps SET is_done = 1, found_id = ? WHERE id = ?;

-- name: FoundOrgID :one
SELECT found_id FROM sync_steps WHERE connection_id = ? AND is_done = 1 AND org = ?;

-- name: DeleteDoneSteps :exec
DELETE FROM sync_steps WHERE connection_id = ? AND is_done = 1;

-- name: AddGap :exec
INSERT INTO sync_gaps (connection_id, forge_id, message) VALUES (?, ?, ?) ON CONFLICT DO NOTHING;

-- name: DeleteGaps :exec
DELETE FROM sync_gaps WHERE connection_id = ? AND forge_id = ?;

-- name: DeleteGapsOfDeletedRepos :exec
DELETE FROM sync_gaps WHERE sync_gaps.connection_id = ? AND sync_gaps.forge_id <> 0
  AND NOT EXISTS (SELECT 1 FROM repos r WHERE r.connection_id = sync_gaps.connection_id AND r.forge_id = sync_gaps.forge_id);

-- name: Gaps :many
SELECT message FROM sync_gaps WHERE connection_id = ? ORDER BY forge_id, message;

-- name: ReposToPlan :many
-- ReposToPlan has those that have waited longest first, and then those that were last active.
SELECT r.id, r.forge_id, s.turn_at, s.deep_at,
    CAST(coalesce(s.deep_requests, 1) > 0 AS BOOLEAN) AS is_deep_requested,
    CAST(coalesce(s.is_skipped, 0) AS BOOLEAN) AS is_skipped,
    CAST(EXISTS (
        SELECT 1 FROM sync_steps x WHERE x.connection_id = r.connection_id AND x.kind = @continued AND x.org = '' AND x.forge_id = r.forge_id
    ) AS BOOLEAN) AS is_continued,
    CAST(coalesce(NOT s.is_changed AND NOT s.is_behind AND (
        EXISTS (SELECT 1 FROM gone_repos g WHERE g.repo_id = r.id)
        OR s.is_listed AND s.is_quiet AND NOT EXISTS (SELECT 1 FROM threads t WHERE t.repo_id = r.id AND NOT t.is_personal)
    ), 0) AS BOOLEAN) AS is_idle,
    CAST(coalesce(s.is_read, 0) OR r.public_kinds <> 0 OR EXISTS (SELECT 1 FROM member_grants m WHERE m.repo_id = r.id) AS BOOLEAN) AS has_readers
FROM repos r LEFT JOIN synced_repos s ON s.repo_id = r.id WHERE r.connection_id = @connection_id AND NOT r.is_personal
ORDER BY s.turn_at, s.active_at DESC, r.id;

-- name: SetRepoSkipped :exec
UPDATE synced_repos SET is_skipped = 1 WHERE repo_id = ?;

-- name: EndTurn :exec
UPDATE synced_repos SET turn_at = @turn_at, is_changed = @is_changed
WHERE repo_id IN (SELECT r.id FROM repos r WHERE r.connection_id = @connection_id AND r.forge_id = @forge_id);

-- name: UnlistRepos :exec
UPDATE synced_repos SET is_listed = 0 WHERE is_listed AND repo_id IN (
    SELECT r.id FROM orgs o CROSS JOIN repos r ON r.org_id = o.id WHERE o.connection_id = ? AND o.name = ?
);

-- name: SetRepoListed :exec
UPDATE synced_repos SET is_listed = 1, is_quiet = @is_quiet, is_changed = is_changed OR coalesce(active_at <> @active_at, 0), active_at = @active_at
WHERE repo_id = @repo_id;
