-- name: SyncOf :one
SELECT * FROM syncs WHERE connection_id = ?;

-- name: Syncs :many
SELECT * FROM syncs;

-- name: RestartSync :exec
INSERT INTO syncs (connection_id, full_sync_at) VALUES (?, ?)
ON CONFLICT (connection_id) DO UPDATE SET full_sync_at = excluded.full_sync_at, unlimited_at = NULL;

-- name: SaveSync :exec
UPDATE syncs SET full_sync_at = ?, partial_sync_at = ?, unlimited_at = ?, synced_at = ?, forge_at = ?,
    failing_at = ?, failures = ?, error = ?, gaps = ?, token_expires_at = ?
WHERE connection_id = ?;

-- name: WantAllSyncs :exec
UPDATE syncs SET full_sync_at = ?;

-- name: DeleteSync :exec
DELETE FROM syncs WHERE connection_id = ?;

-- name: SetForgeToken :exec
UPDATE connections SET token = ?, has_app = 0 WHERE id = ?;

-- name: SyncCounts :one
SELECT
    (SELECT count(*) FROM repos r JOIN synced_repos s ON s.repo_id = r.id WHERE r.connection_id = @connection_id) AS repos,
    (SELECT count(*) FROM people p WHERE p.connection_id = @connection_id AND EXISTS (SELECT 1 FROM grants g WHERE g.person_id = p.id)) AS readers,
    (SELECT count(*) FROM deferred_changes d WHERE d.connection_id = @connection_id) AS waiting;

-- name: ReposToSync :many
SELECT r.forge_id, r.full_name, CAST(coalesce(s.is_behind, 0) AS BOOLEAN) AS is_behind
FROM repos r LEFT JOIN synced_repos s ON s.repo_id = r.id WHERE r.connection_id = ? AND NOT r.is_personal ORDER BY r.id;

-- name: OrgsToSync :many
SELECT o.name, CAST(h.org_id IS NOT NULL AS BOOLEAN) AS has_hook, CAST(coalesce(h.fault, '') AS TEXT) AS hook_fault,
    CAST(coalesce(h.is_outdated, 0) AS BOOLEAN) AS is_hook_outdated
FROM orgs o LEFT JOIN forge_hooks h ON h.org_id = o.id WHERE o.connection_id = ? AND NOT o.is_personal ORDER BY o.name;

-- name: SyncedRepo :one
SELECT s.*, r.public_kinds FROM repos r JOIN synced_repos s ON s.repo_id = r.id WHERE r.connection_id = ? AND r.forge_id = ?;

-- name: CatchUpTimes :many
SELECT r.forge_id, s.caught_up_at FROM repos r JOIN synced_repos s ON s.repo_id = r.id WHERE r.connection_id = ?;

-- name: AddSyncedRepo :exec
INSERT INTO synced_repos (repo_id, news_at) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: SetCaughtUp :exec
UPDATE synced_repos SET news_at = ?, caught_up_at = ? WHERE repo_id = ?;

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

-- name: ForgetGoneRepos :exec
DELETE FROM gone_repos WHERE repo_id IN (SELECT r.id FROM repos r WHERE r.connection_id = ?);

-- name: SetBehind :exec
UPDATE synced_repos SET is_behind = ?
WHERE repo_id IN (SELECT r.id FROM repos r WHERE r.connection_id = ? AND r.forge_id = ?);

-- name: ForgetSyncedRepos :exec
DELETE FROM synced_repos WHERE repo_id IN (SELECT r.id FROM repos r WHERE r.connection_id = ?);

-- name: ForgetGrants :exec
DELETE FROM grants WHERE repo_id IN (SELECT r.id FROM repos r WHERE r.connection_id = ?);

-- name: ForgetForgeWatches :exec
DELETE FROM forge_watches WHERE repo_id IN (SELECT r.id FROM repos r WHERE r.connection_id = ?);

-- name: ForgetOrgAdmins :exec
DELETE FROM org_admins WHERE org_id IN (SELECT o.id FROM orgs o WHERE o.connection_id = ?);

-- name: ForgetTeamMembers :exec
DELETE FROM team_members WHERE NOT is_personal AND person_id IN (SELECT p.id FROM people p WHERE p.connection_id = ?);

-- name: ForgetForgeHooks :exec
DELETE FROM forge_hooks WHERE org_id IN (SELECT o.id FROM orgs o WHERE o.connection_id = ?);

-- name: DeleteSyncNotices :exec
DELETE FROM notices WHERE topic LIKE ?;

-- name: CloseRepo :one
UPDATE repos SET is_private = 1, public_kinds = 0 WHERE connection_id = ? AND forge_id = ? RETURNING id;

-- name: SyncedGrants :many
SELECT * FROM grants WHERE repo_id = ?;

-- name: SyncedWatchers :many
SELECT person_id FROM forge_watches WHERE repo_id = ?;

-- name: AddForgeWatch :exec
INSERT INTO forge_watches (repo_id, person_id) VALUES (?, ?);

-- name: DeleteForgeWatch :exec
DELETE FROM forge_watches WHERE repo_id = ? AND person_id = ?;

-- name: SyncedOrgAdmins :many
SELECT person_id FROM org_admins WHERE org_id = ?;

-- name: SyncedTeamMembers :many
SELECT person_id FROM team_members WHERE team_id = ? AND NOT is_personal;

-- name: DeleteSyncedTeam :exec
DELETE FROM teams WHERE id = ?;

-- name: IsInForgeTeam :one
SELECT CAST(EXISTS (
    SELECT 1 FROM people p JOIN team_members m ON m.person_id = p.id JOIN teams t ON t.id = m.team_id
    WHERE p.connection_id = @connection_id AND p.forge_id = @person AND t.forge_id = @team AND NOT m.is_personal
) AS BOOLEAN);

-- name: ListedReader :one
-- ListedReader is what the last sync said of someone, who is known by an id or else by a login.
SELECT p.user_id, CAST(coalesce(g.kinds, 0) AS INTEGER) AS readable, CAST(coalesce(g.has_confidential, 0) AS BOOLEAN) AS is_trusted
FROM people p LEFT JOIN grants g ON g.person_id = p.id AND g.repo_id = @repo_id
WHERE p.id = coalesce(
    (SELECT a.id FROM people a WHERE a.connection_id = @connection_id AND a.forge_id = @forge_id),
    (SELECT max(b.id) FROM people b WHERE b.login = @login AND b.login <> '' AND b.connection_id = @connection_id)
);

-- name: HasNamelessIdentity :one
SELECT CAST(EXISTS (SELECT 1 FROM people WHERE login = '' AND connection_id = ? AND user_id IS NOT NULL) AS BOOLEAN);

-- name: DeferChanges :exec
INSERT INTO deferred_changes (connection_id, forge_id, number, changes, digest, created_at, has_excerpts, erasures) VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: HasDeferredChange :one
SELECT CAST(EXISTS (SELECT 1 FROM deferred_changes WHERE connection_id = ? AND forge_id = ? AND number = ?) AS BOOLEAN);

-- name: HasDeferredInRepo :one
SELECT CAST(EXISTS (SELECT 1 FROM deferred_changes WHERE connection_id = ? AND forge_id = ?) AS BOOLEAN);

-- name: DeferredChanges :many
SELECT * FROM deferred_changes WHERE connection_id = ? ORDER BY id;

-- name: DeleteDeferredChange :execrows
DELETE FROM deferred_changes WHERE id = ?;

-- name: DeleteDeferredOfRepo :exec
DELETE FROM deferred_changes WHERE connection_id = ? AND forge_id = ?;

-- name: SettleDeferredInbound :exec
UPDATE inbound_log SET outcome = ?, detail = ? WHERE connection_id = ? AND digest = ? AND outcome = 'deferred';

-- name: SetForgeHook :exec
INSERT INTO forge_hooks (org_id, fault, is_outdated) VALUES (?, ?, ?) ON CONFLICT (org_id) DO UPDATE SET fault = excluded.fault, is_outdated = excluded.is_outdated;

-- name: MarkForgeHookDeleted :execrows
UPDATE forge_hooks SET fault = ? WHERE org_id = ?;
