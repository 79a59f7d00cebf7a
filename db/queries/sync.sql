-- name: SyncOf :one
SELECT * FROM syncs WHERE connection_id = ?;

-- name: Syncs :many
SELECT * FROM syncs;

-- name: RestartSync :exec
INSERT INTO syncs (connection_id, full_sync_at) VALUES (?, ?)
ON CONFLICT (connection_id) DO UPDATE SET full_sync_at = excluded.full_sync_at, unlimited_at = NULL;

-- name: SaveSync :exec
UPDATE syncs SET full_sync_at = ?, partial_sync_at = ?, unlimited_at = ?, synced_at = ?, forge_at = ?,
    failing_at = ?, failures = ?, error = ?, gaps = ?, token_expires_at = ?,
    survey_at = ?, survey_began_at = ?, survey_forge_at = ?, resumes_at = ?, step_error = ?, partial_failures = ?
WHERE connection_id = ?;

-- name: WantAllSyncs :exec
UPDATE syncs SET full_sync_at = @full_sync_at, survey_at = @full_sync_at, partial_sync_at = @full_sync_at;

-- name: SyncCounts :one
SELECT
    (SELECT count(*) FROM repos r JOIN synced_repos s ON s.repo_id = r.id WHERE r.connection_id = @connection_id) AS repos,
    (SELECT count(*) FROM people p WHERE p.connection_id = @connection_id AND (
        EXISTS (SELECT 1 FROM repo_grants g WHERE g.person_id = p.id) OR EXISTS (SELECT 1 FROM org_admins oa WHERE oa.person_id = p.id)
    )) AS readers,
    (SELECT count(*) FROM deferred_changes d WHERE d.connection_id = @connection_id) AS waiting,
    (SELECT count(DISTINCT x.forge_id) FROM sync_steps x WHERE x.connection_id = @connection_id AND x.org = '' AND x.forge_id <> 0) AS remaining;

-- name: ReposBehind :many
SELECT r.* FROM repos r JOIN synced_repos s ON s.repo_id = r.id WHERE r.connection_id = ? AND s.is_behind ORDER BY s.caught_up_at;

-- name: SyncedRepo :one
SELECT s.*, r.public_kinds, o.forge_id AS owner_forge_id FROM repos r JOIN synced_repos s ON s.repo_id = r.id JOIN orgs o ON o.id = r.org_id
WHERE r.connection_id = ? AND r.forge_id = ?;

-- name: AddSyncedRepo :exec
INSERT INTO synced_repos (repo_id, news_at, is_read) VALUES (?, ?, 0) ON CONFLICT DO NOTHING;

-- name: SetCaughtUp :exec
UPDATE synced_repos SET news_at = ?, caught_up_at = ?, unchanged_at = ?, progress = NULL WHERE repo_id = ?;

-- name: SetCatchUpProgress :exec
UPDATE synced_repos SET progress = ? WHERE repo_id = ?;

-- name: SetForgeToken :exec
UPDATE connections SET token = ?, has_app = 0 WHERE id = ?;

-- name: OrgsToSync :many
SELECT o.name, CAST(h.org_id IS NOT NULL AS BOOLEAN) AS has_hook, CAST(coalesce(h.fault, '') AS TEXT) AS hook_fault,
    CAST(coalesce(h.is_outdated, 0) AS BOOLEAN) AS is_hook_outdated
FROM orgs o LEFT JOIN forge_hooks h ON h.org_id = o.id WHERE o.connection_id = ? AND NOT o.is_personal ORDER BY o.name;

-- name: SetDeepCaughtUp :exec
UPDATE synced_repos SET deep_at = @deep_at, deep_requests = deep_requests - CAST(@answered AS INTEGER) WHERE repo_id = @repo_id;

-- name: RequestDeepCatchUp :exec
UPDATE synced_repos SET deep_requests = deep_requests + 1 WHERE repo_id IN (SELECT r.id FROM repos r WHERE r.connection_id = ?);

-- name: RequestAllDeepCatchUps :exec
UPDATE synced_repos SET deep_requests = deep_requests + 1;

-- name: OpenThreadsOf :many
SELECT number, head_sha, updated_at, is_confidential FROM threads WHERE repo_id = ? AND kind = ? AND state = 'open' AND NOT is_personal;

-- name: ThreadsWithWaitingComments :many
SELECT t.kind, t.number FROM threads t WHERE t.repo_id = ? AND t.kind IN (1, 2) AND NOT t.is_personal AND EXISTS (
    SELECT 1 FROM deliveries d INDEXED BY deliveries_thread CROSS JOIN events e
    WHERE d.thread_id = t.id AND d.due_at IS NOT NULL AND e.id = d.event_id AND e.kind = 'comment:created' AND NOT e.is_retracted
);

-- name: MarkRepoGone :one
INSERT INTO gone_repos (repo_id, gone_at) VALUES (?, ?) ON CONFLICT (repo_id) DO UPDATE SET gone_at = gone_repos.gone_at RETURNING gone_at;

-- name: MarkRepoFound :exec
DELETE FROM gone_repos WHERE repo_id = ?;

-- name: SetBehind :exec
UPDATE synced_repos SET is_behind = ?
WHERE repo_id IN (SELECT r.id FROM repos r WHERE r.connection_id = ? AND r.forge_id = ?);

-- name: SetForgeHook :exec
INSERT INTO forge_hooks (org_id, fault, is_outdated) VALUES (?, ?, ?) ON CONFLICT (org_id) DO UPDATE SET fault = excluded.fault, is_outdated = excluded.is_outdated;

-- name: MarkForgeHookDeleted :execrows
UPDATE forge_hooks SET fault = ? WHERE org_id = ?;
