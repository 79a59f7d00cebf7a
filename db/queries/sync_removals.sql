-- name: IsInChildTeam :one
SELECT CAST(EXISTS (
    SELECT 1 FROM team_members m CROSS JOIN teams t ON t.id = m.team_id CROSS JOIN synced_teams s ON s.team_id = t.id
    WHERE m.person_id = ? AND t.org_id = ? AND s.parent_forge_id = ?
) AS BOOLEAN);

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

-- name: AddAccessStep :exec
REPLACE INTO sync_steps (connection_id, kind, org, forge_id) SELECT r.connection_id, CAST(@kind AS INTEGER), '', r.forge_id FROM repos r WHERE r.id = @id;
