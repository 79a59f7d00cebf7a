-- name: LatestPushes :many
SELECT * FROM pushes WHERE repo_id = ? AND branch = ? ORDER BY pushed_at DESC, id DESC LIMIT 100;

-- name: NewestPush :one
-- NewestPush also says whether any of LatestPushes starts from its commit.
SELECT sqlc.embed(p), CAST(EXISTS (
    SELECT 1 FROM (SELECT l.before_sha FROM pushes l WHERE l.repo_id = ?1 AND l.branch = ?2 ORDER BY l.pushed_at DESC, l.id DESC LIMIT 100) latest
    WHERE latest.before_sha = p.sha
) AS BOOLEAN) AS is_left
FROM pushes p WHERE p.repo_id = ?1 AND p.branch = ?2 ORDER BY p.pushed_at DESC, p.id DESC LIMIT 1;

-- name: PushesOfCommit :many
SELECT * FROM pushes WHERE repo_id = ? AND sha = ? ORDER BY id;

-- name: InsertPush :exec
INSERT INTO pushes (repo_id, branch, sha, before_sha, actor_id, title, url, pushed_at, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: UpdatePush :exec
UPDATE pushes SET before_sha = ?, actor_id = ?, title = ?, url = ? WHERE id = ?;

-- name: PullMergedAs :one
SELECT * FROM threads INDEXED BY threads_merge WHERE repo_id = ? AND merge_sha = ? AND kind = 2 AND NOT is_personal ORDER BY id LIMIT 1;

-- name: SetDefaultBranch :exec
UPDATE repos SET default_branch = ? WHERE id = ?;

-- name: RedBranchOf :one
SELECT * FROM red_branches WHERE repo_id = ?;

-- name: SaveRedBranch :exec
REPLACE INTO red_branches (repo_id, thread_id, taker_id, taken_at, untaken_at, settles_at) VALUES (?, ?, ?, ?, ?, ?);

-- name: DeleteRedBranch :exec
DELETE FROM red_branches WHERE repo_id = ?;

-- name: BuildFailures :one
SELECT failures FROM builds WHERE thread_id = ?;

-- name: SetBuildFailures :exec
REPLACE INTO builds (thread_id, failures) VALUES (?, ?);

-- name: BranchFailedEvents :many
SELECT id, details FROM events WHERE thread_id = ? AND kind = 'branch:failed';

-- name: SetEventDetails :exec
UPDATE events SET details = ? WHERE id = ?;

-- name: RedBranchTimers :many
SELECT rb.repo_id, rb.settles_at, CAST(coalesce(iif(rb.taker_id IS NULL, rb.untaken_at + es.after_ms, 0), 0) AS INTEGER) AS escalation
FROM red_branches rb LEFT JOIN escalations es ON es.repo_id = rb.repo_id
WHERE NOT EXISTS (SELECT 1 FROM gone_repos g WHERE g.repo_id = rb.repo_id);

-- name: RedBranchesOf :many
-- RedBranchesOf lists the failing branches that someone has a part in or whose builds they watch.
SELECT sqlc.embed(t), sqlc.embed(r)
FROM red_branches rb CROSS JOIN threads t ON t.id = rb.thread_id CROSS JOIN repos r ON r.id = rb.repo_id
WHERE (
    EXISTS (SELECT 1 FROM participants pa JOIN people p ON p.id = pa.person_id WHERE pa.thread_id = t.id AND p.user_id = @user_id AND pa.reasons <> 0)
    OR EXISTS (SELECT 1 FROM watchers w WHERE w.repo_id = r.id AND w.user_id = @user_id AND w.kinds & 16)
) AND EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = t.id AND tr.user_id = @user_id)
  AND NOT EXISTS (SELECT 1 FROM gone_repos g WHERE g.repo_id = r.id)
ORDER BY t.created_at, t.id;

-- name: EscalationOf :one
SELECT sqlc.embed(tm), es.after_ms FROM escalations es JOIN teams tm ON tm.id = es.team_id WHERE es.repo_id = ?;

-- name: SaveEscalation :exec
REPLACE INTO escalations (repo_id, team_id, after_ms) VALUES (?, ?, ?);

-- name: DeleteEscalation :exec
DELETE FROM escalations WHERE repo_id = ?;
