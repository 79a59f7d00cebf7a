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

-- name: SetForgeGrant :exec
INSERT INTO grants (repo_id, person_id, permission, kinds, has_confidential, is_direct) VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT (repo_id, person_id) DO UPDATE
SET permission = excluded.permission, kinds = excluded.kinds, has_confidential = excluded.has_confidential, is_direct = excluded.is_direct;

-- name: SyncedOrg :one
SELECT s.*, (SELECT count(*) FROM org_members m WHERE m.org_id = o.id) AS members
FROM orgs o JOIN synced_orgs s ON s.org_id = o.id WHERE o.connection_id = ? AND o.name = ?;

-- name: SyncedOrgByID :one
SELECT * FROM synced_orgs WHERE org_id = ?;

-- name: SaveSyncedOrg :exec
INSERT INTO synced_orgs (org_id, permission, has_base, is_current) VALUES (?, ?, ?, ?)
ON CONFLICT (org_id) DO UPDATE SET permission = excluded.permission, has_base = excluded.has_base, is_current = excluded.is_current;

-- name: OutdateOrgs :exec
UPDATE synced_orgs SET is_current = 0 WHERE org_id IN (SELECT o.id FROM orgs o WHERE o.connection_id = ?);

-- name: OutdateOrg :exec
UPDATE synced_orgs SET is_current = 0 WHERE org_id = ?;

-- name: CurrentOrgs :many
SELECT o.* FROM orgs o JOIN synced_orgs s ON s.org_id = o.id WHERE o.connection_id = ? AND s.is_current AND o.forge_id <> 0;

-- name: OrgMembers :many
SELECT person_id, is_restricted FROM org_members WHERE org_id = ?;

-- name: MembersOfTeamsIn :many
SELECT DISTINCT m.person_id FROM teams t CROSS JOIN team_members m ON m.team_id = t.id WHERE t.org_id = ? AND NOT m.is_personal;

-- name: SetOrgMember :exec
INSERT INTO org_members (org_id, person_id, is_restricted) VALUES (?, ?, ?)
ON CONFLICT (org_id, person_id) DO UPDATE SET is_restricted = excluded.is_restricted;

-- name: DeleteOrgMember :exec
DELETE FROM org_members WHERE org_id = ? AND person_id = ?;

-- name: LeaveTeamsIn :exec
DELETE FROM team_members WHERE person_id = @person_id AND team_id IN (SELECT t.id FROM teams t WHERE t.org_id = @org_id);

-- name: ForgeTeam :one
SELECT sqlc.embed(t), o.name AS org, CAST(coalesce(s.parent_forge_id, 0) AS INTEGER) AS parent,
    CAST(coalesce(s.is_read, 0) AND NOT EXISTS (SELECT 1 FROM team_doubts d WHERE d.team_id = t.id) AS BOOLEAN) AS is_known
FROM orgs o CROSS JOIN teams t ON t.org_id = o.id LEFT JOIN synced_teams s ON s.team_id = t.id
WHERE o.connection_id = ? AND t.forge_id = ? AND NOT t.is_personal;

-- name: ClearTeamDoubts :exec
DELETE FROM team_doubts WHERE team_id = ?;

-- name: SetTeamParent :exec
INSERT INTO synced_teams (team_id, parent_forge_id, is_read) VALUES (?, ?, 0)
ON CONFLICT (team_id) DO UPDATE SET parent_forge_id = excluded.parent_forge_id WHERE parent_forge_id <> excluded.parent_forge_id;

-- name: SetTeamRead :exec
INSERT INTO synced_teams (team_id, parent_forge_id, is_read) VALUES (?, 0, 1) ON CONFLICT (team_id) DO UPDATE SET is_read = 1 WHERE NOT is_read;

-- name: DeleteSyncedTeam :exec
DELETE FROM teams WHERE id = ?;

-- name: SetMemberGrant :exec
INSERT INTO member_grants (repo_id, org_id, permission, kinds, is_base) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (repo_id) DO UPDATE SET permission = excluded.permission, is_base = excluded.is_base
WHERE permission <> excluded.permission OR is_base <> excluded.is_base;

-- name: LowerMemberGrants :exec
-- LowerMemberGrants takes away the base permission. The list of the repositories brings back what is left of it.
DELETE FROM member_grants WHERE org_id = ? AND is_base;

-- name: DeleteMemberGrant :exec
DELETE FROM member_grants WHERE repo_id = ?;

-- name: TeamGrants :many
SELECT * FROM team_grants WHERE repo_id = ?;

-- name: SetTeamGrant :exec
INSERT INTO team_grants (repo_id, team_id, permission, kinds) VALUES (?, ?, ?, ?)
ON CONFLICT (repo_id, team_id) DO UPDATE SET permission = excluded.permission, kinds = excluded.kinds;

-- name: DeleteTeamGrant :exec
DELETE FROM team_grants WHERE repo_id = ? AND team_id = ?;

-- name: HasSharedGrants :one
SELECT CAST(EXISTS (SELECT 1 FROM member_grants m WHERE m.repo_id = @repo_id) OR EXISTS (SELECT 1 FROM team_grants t WHERE t.repo_id = @repo_id) AS BOOLEAN);

-- name: HasSharedRights :one
-- HasSharedRights tells whether someone has these rights as an owner, a member, or through one team.
SELECT CAST(
    EXISTS (SELECT 1 FROM repos r JOIN org_admins oa ON oa.org_id = r.org_id WHERE r.id = @repo_id AND oa.person_id = @person_id)
    OR EXISTS (
        SELECT 1 FROM member_grants g JOIN org_members m ON m.org_id = g.org_id AND NOT m.is_restricted
        WHERE g.repo_id = @repo_id AND m.person_id = @person_id AND g.permission >= @permission
    ) OR EXISTS (
        SELECT 1 FROM team_grants g CROSS JOIN team_members m ON m.team_id = g.team_id AND NOT m.is_personal
        WHERE g.repo_id = @repo_id AND m.person_id = @person_id AND g.permission >= @permission AND NOT CAST(@wanted AS INTEGER) & ~g.kinds
    )
AS BOOLEAN);

-- name: PossibleReaders :many
-- PossibleReaders may be readers for a reason that the forge has not given:
-- they were before, their access is in doubt, or they have an account and watch the repository.
SELECT p.id, p.forge_id, p.login FROM people p WHERE p.id IN (
    SELECT g.person_id FROM grants g WHERE g.repo_id = @repo_id AND NOT g.is_direct
    UNION SELECT d.person_id FROM access_doubts d WHERE d.repo_id = @repo_id
    UNION SELECT w.person_id FROM forge_watches w JOIN people linked ON linked.id = w.person_id
    WHERE w.repo_id = @repo_id AND linked.user_id IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM repo_grants g WHERE g.repo_id = @repo_id AND g.person_id = w.person_id)
      AND NOT EXISTS (SELECT 1 FROM repos r JOIN org_admins oa ON oa.org_id = r.org_id WHERE r.id = @repo_id AND oa.person_id = w.person_id)
);

-- name: ClearDoubts :exec
DELETE FROM access_doubts WHERE repo_id = ?;

-- name: UnreadRepo :exec
UPDATE synced_repos SET is_read = 0, is_changed = 1 WHERE repo_id = ?;

-- name: UnreadReposIn :exec
UPDATE synced_repos SET is_read = 0 WHERE repo_id IN (SELECT r.id FROM repos r WHERE r.org_id = ?);

-- name: SetRepoRead :exec
UPDATE synced_repos SET is_read = 1, is_skipped = 0 WHERE repo_id = ? AND (is_skipped OR NOT is_read);
