-- name: InsertOrg :one
INSERT INTO orgs (connection_id, forge_id, name, slug, is_personal) VALUES (?, ?, ?, ?, ?) RETURNING *;

-- name: OrgByID :one
SELECT * FROM orgs WHERE id = ?;

-- name: OrgBySlug :one
SELECT * FROM orgs WHERE slug = ? AND NOT is_deleted;

-- name: AddOrgAdmin :exec
INSERT INTO org_admins (org_id, person_id) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: AdministersOrg :one
SELECT CAST(EXISTS (SELECT 1 FROM org_administrators WHERE org_id = ? AND user_id = ?) AS BOOLEAN);

-- name: SeesOrg :one
SELECT CAST(EXISTS (
    SELECT 1 FROM repos r JOIN repo_permissions rp ON rp.repo_id = r.id
    WHERE r.org_id = @org_id AND rp.user_id = @user_id AND rp.permission > 0
) OR EXISTS (SELECT 1 FROM org_administrators oa WHERE oa.org_id = @org_id AND oa.user_id = @user_id) AS BOOLEAN);

-- name: EnsureTeam :one
INSERT INTO teams (org_id, forge_id, name, is_personal) VALUES (?, ?, ?, ?)
ON CONFLICT (org_id, name) DO UPDATE SET forge_id = excluded.forge_id, is_personal = teams.is_personal AND excluded.is_personal RETURNING *;

-- name: TeamByName :one
SELECT * FROM teams WHERE org_id = ? AND name = ?;

-- name: TeamByMention :one
SELECT t.* FROM orgs o JOIN teams t ON t.org_id = o.id
WHERE o.connection_id IS @connection_id AND o.name = @org AND t.name = @team;

-- name: AddTeamMember :exec
INSERT INTO team_members (team_id, person_id) VALUES (?, ?) ON CONFLICT (team_id, person_id) DO UPDATE SET is_personal = 0;

-- name: RemoveTeamMember :exec
DELETE FROM team_members WHERE team_id = ? AND person_id = ?;

-- name: TeamRoster :many
-- TeamRoster leaves out those who are known to be members only by their own tokens.
SELECT p.* FROM team_members m JOIN people p ON p.id = m.person_id WHERE m.team_id = ? AND NOT m.is_personal ORDER BY p.login;

-- name: TeamMembers :many
SELECT p.* FROM team_members m JOIN people p ON p.id = m.person_id WHERE m.team_id = ? ORDER BY p.login;

-- name: PersonByID :one
SELECT * FROM people WHERE id = ?;

-- name: PersonByLogin :one
SELECT * FROM people WHERE login = @login AND connection_id IS @connection_id ORDER BY id DESC LIMIT 1;

-- name: InsertRepo :one
INSERT INTO repos (org_id, connection_id, forge_id, slug, full_name, is_private, public_kinds, forge_url, default_branch, is_personal)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *;

-- name: RepoByID :one
SELECT * FROM repos WHERE id = ?;

-- name: RepoBySlug :one
SELECT * FROM repos WHERE slug = ?;

-- name: RepoPermission :one
SELECT permission FROM repo_permissions WHERE repo_id = ? AND user_id = ?;

-- name: ReadableRepos :many
SELECT r.* FROM repos r JOIN repo_permissions rp ON rp.repo_id = r.id
WHERE rp.user_id = @user_id AND rp.permission > 0 AND r.id < @before ORDER BY r.id DESC LIMIT @size;

-- name: SetGrant :exec
INSERT INTO grants (repo_id, person_id, permission, kinds, has_confidential) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (repo_id, person_id) DO UPDATE
SET permission = excluded.permission, kinds = excluded.kinds, has_confidential = excluded.has_confidential;

-- name: DeleteGrant :exec
DELETE FROM grants WHERE repo_id = ? AND person_id = ?;

-- name: SetWatch :exec
INSERT INTO watches (repo_id, user_id, kinds) VALUES (?, ?, ?)
ON CONFLICT (repo_id, user_id) DO UPDATE SET kinds = excluded.kinds;

-- name: DeleteWatch :exec
DELETE FROM watches WHERE repo_id = ? AND user_id = ?;

-- name: HasWatch :one
SELECT CAST(EXISTS (SELECT 1 FROM watches WHERE repo_id = ? AND user_id = ?) AS BOOLEAN);

-- name: WatchedKinds :one
SELECT kinds FROM watchers WHERE repo_id = ? AND user_id = ? LIMIT 1;

-- name: SetOrgWatch :exec
INSERT INTO org_watches (org_id, user_id, kinds) VALUES (?, ?, ?)
ON CONFLICT (org_id, user_id) DO UPDATE SET kinds = excluded.kinds;

-- name: DeleteOrgWatch :exec
DELETE FROM org_watches WHERE org_id = ? AND user_id = ?;
