-- name: OrgSummaries :many
SELECT sqlc.embed(o),
    (SELECT count(*) FROM repos r WHERE r.org_id = o.id AND NOT r.is_personal) AS repos,
    (SELECT count(*) FROM teams t WHERE t.org_id = o.id AND NOT t.is_personal) AS teams
FROM orgs o WHERE NOT o.is_personal ORDER BY o.connection_id IS NOT NULL, o.slug;

-- name: ReposInOrg :many
SELECT * FROM repos WHERE org_id = ? ORDER BY slug;

-- name: TeamsInOrg :many
SELECT * FROM teams WHERE org_id = ? AND NOT is_personal ORDER BY name;

-- name: AdminsOfOrg :many
SELECT p.* FROM org_admins oa JOIN people p ON p.id = oa.person_id
WHERE oa.org_id = ? AND (p.user_id IS NOT NULL OR p.connection_id IS NOT NULL) ORDER BY p.login;

-- name: DeleteOrgAdmin :exec
DELETE FROM org_admins WHERE org_id = ? AND person_id = ?;

-- name: DeleteTeamNamed :execrows
DELETE FROM teams WHERE org_id = ? AND name = ?;

-- name: CollaboratorsOf :many
SELECT p.login, g.permission FROM grants g JOIN people p ON p.id = g.person_id
WHERE g.repo_id = ? AND (p.user_id IS NOT NULL OR p.connection_id IS NOT NULL) ORDER BY p.login;

-- name: SetLocalVisibility :exec
UPDATE repos SET is_private = ?, public_kinds = ? WHERE id = ?;
