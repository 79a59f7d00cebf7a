-- name: DeferChanges :exec
INSERT INTO deferred_changes (connection_id, forge_id, number, changes, digest, created_at, has_excerpts, erasures, is_optional) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: LastDeferredID :one
SELECT CAST(coalesce(max(id), 0) AS INTEGER) FROM deferred_changes WHERE connection_id = ?;

-- name: NextDeferredChange :one
-- NextDeferredChange passes over those that wait for an earlier change to their thread. Of those that need
-- the forge's answer, it gives only the ones from before created_before.
SELECT d.* FROM deferred_changes d
WHERE d.connection_id = @connection_id AND d.id > @after AND d.id <= @last AND (d.is_optional OR d.created_at <= @created_before) AND NOT EXISTS (
    SELECT 1 FROM deferred_changes e
    WHERE e.connection_id = d.connection_id AND e.forge_id = d.forge_id AND e.number = d.number AND e.id < d.id
) ORDER BY d.id LIMIT 1;

-- name: HasDeferredChange :one
SELECT CAST(EXISTS (SELECT 1 FROM deferred_changes WHERE connection_id = ? AND forge_id = ? AND number = ?) AS BOOLEAN);

-- name: HasDeferredInRepo :one
SELECT CAST(EXISTS (SELECT 1 FROM deferred_changes WHERE connection_id = ? AND forge_id = ?) AS BOOLEAN);

-- name: DeleteDeferredChange :execrows
DELETE FROM deferred_changes WHERE id = ?;

-- name: DeleteDeferredOfRepo :exec
DELETE FROM deferred_changes WHERE connection_id = ? AND forge_id = ?;

-- name: SettleDeferredInbound :exec
UPDATE inbound_log SET outcome = ?, detail = ? WHERE connection_id = ? AND digest = ? AND outcome = 'deferred';

-- name: HasNamelessIdentity :one
SELECT CAST(EXISTS (SELECT 1 FROM people WHERE login = '' AND connection_id = ? AND user_id IS NOT NULL) AS BOOLEAN);

-- name: IsInForgeTeam :one
SELECT CAST(EXISTS (
    SELECT 1 FROM people p JOIN team_members m ON m.person_id = p.id JOIN teams t ON t.id = m.team_id
    WHERE p.connection_id = @connection_id AND p.forge_id = @person AND t.forge_id = @team AND NOT m.is_personal
) AS BOOLEAN);

-- name: ListedReader :one
-- ListedReader is what the stored lists say of someone, who is known by an id or else by a login.
SELECT p.user_id,
    CAST(EXISTS (SELECT 1 FROM repo_grants g WHERE g.repo_id = @repo_id AND g.person_id = p.id AND g.kinds & CAST(@wanted AS INTEGER))
        OR EXISTS (SELECT 1 FROM repos r JOIN org_admins oa ON oa.org_id = r.org_id WHERE r.id = @repo_id AND oa.person_id = p.id) AS BOOLEAN) AS is_reader,
    CAST(EXISTS (SELECT 1 FROM grants g WHERE g.repo_id = @repo_id AND g.person_id = p.id AND g.has_confidential) AS BOOLEAN) AS is_trusted
FROM people p
WHERE p.id = coalesce(
    (SELECT a.id FROM people a WHERE a.connection_id = @connection_id AND a.forge_id = @forge_id),
    (SELECT max(b.id) FROM people b WHERE b.login = @login AND b.login <> '' AND b.connection_id = @connection_id)
);

-- name: TeamHasUnknownReader :one
-- TeamHasUnknownReader tells whether a member with an account has no way into a repository.
SELECT CAST(EXISTS (
    SELECT 1 FROM team_members m CROSS JOIN people p ON p.id = m.person_id
    WHERE m.team_id = @team_id AND p.user_id IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM repo_grants g WHERE g.repo_id = @repo_id AND g.person_id = p.id)
      AND NOT EXISTS (SELECT 1 FROM repos r JOIN org_admins oa ON oa.org_id = r.org_id WHERE r.id = @repo_id AND oa.person_id = p.id)
) AS BOOLEAN);

-- name: HasDoubtedRecipient :one
-- HasDoubtedRecipient tells whether someone whose access is in doubt might hear of a change. A number of 0 stands for any thread.
SELECT CAST(EXISTS (
    SELECT 1 FROM doubted_readers d CROSS JOIN people p ON p.id = d.person_id
    WHERE d.repo_id = @repo_id AND NOT EXISTS (SELECT 1 FROM repo_grants g WHERE g.repo_id = @repo_id AND g.person_id = p.id) AND (
        CAST(@names_team AS BOOLEAN)
        OR EXISTS (SELECT 1 FROM watchers w WHERE w.repo_id = @repo_id AND w.user_id = p.user_id AND w.kinds <> 0)
        OR EXISTS (SELECT 1 FROM rules u WHERE u.user_id = p.user_id AND u.action = 'follow')
        OR EXISTS (
            SELECT 1 FROM threads t CROSS JOIN participants pa ON pa.thread_id = t.id AND pa.person_id = p.id
            WHERE t.repo_id = @repo_id AND (CAST(@number AS INTEGER) = 0 OR t.number = @number)
        )
    )
) AS BOOLEAN);
