-- name: RevokeGrantsIn :exec
DELETE FROM grants WHERE person_id = @person_id AND EXISTS (SELECT 1 FROM repos r WHERE r.id = grants.repo_id AND r.org_id = @org_id);

-- name: ClearDoubtsIn :exec
DELETE FROM access_doubts WHERE person_id = @person_id AND EXISTS (SELECT 1 FROM repos r WHERE r.id = access_doubts.repo_id AND r.org_id = @org_id);

-- name: UnexplainedGrants :many
SELECT g.repo_id, r.org_id FROM grants g JOIN repos r ON r.id = g.repo_id WHERE g.person_id = ? AND NOT g.is_direct;

-- name: DemoteDirectGrants :exec
-- GitHub gives a collaborator's highest permission, which may be that of a team.
UPDATE grants SET permission = 1 WHERE grants.person_id = @person_id AND grants.permission = 3
  AND grants.repo_id IN (SELECT g.repo_id FROM team_grants g WHERE g.team_id = @team_id AND g.permission = 3 AND (g.repo_id = @repo_id OR @repo_id IS NULL));

-- name: AddTeamDoubt :exec
INSERT INTO team_doubts (team_id, person_id) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: CloseToMembers :one
DELETE FROM member_grants WHERE NOT is_base AND repo_id = (SELECT r.id FROM repos r WHERE r.connection_id = ? AND r.forge_id = ?) RETURNING repo_id;

-- name: DeleteGrantsOfRepo :exec
DELETE FROM grants WHERE repo_id = ?;

-- name: DeleteTeamGrantsOfRepo :exec
DELETE FROM team_grants WHERE repo_id = ?;

-- name: DeleteGrantsOfTeam :exec
DELETE FROM team_grants WHERE team_id = ?;

-- name: AddDoubt :exec
INSERT INTO access_doubts (repo_id, person_id) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: AddAccessStep :exec
REPLACE INTO sync_steps (connection_id, kind, org, forge_id) SELECT r.connection_id, CAST(@kind AS INTEGER), '', r.forge_id FROM repos r WHERE r.id = @id;
