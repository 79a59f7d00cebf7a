-- These delete what the syncs of a connection have stored. Those that may have many rows take one slice.

-- name: ForgetOrgAdmins :exec
DELETE FROM org_admins WHERE org_id IN (SELECT o.id FROM orgs o WHERE o.connection_id = ?);

-- name: ForgetForgeHooks :exec
DELETE FROM forge_hooks WHERE org_id IN (SELECT o.id FROM orgs o WHERE o.connection_id = ?);

-- name: ForgetGoneRepos :exec
DELETE FROM gone_repos WHERE repo_id IN (SELECT r.id FROM repos r WHERE r.connection_id = ?);

-- name: DeleteSyncNotices :exec
DELETE FROM notices WHERE topic LIKE ?;

-- name: DeleteSync :exec
DELETE FROM syncs WHERE connection_id = ?;

-- name: ForgetSyncedOrgs :exec
DELETE FROM synced_orgs WHERE org_id IN (SELECT o.id FROM orgs o WHERE o.connection_id = ?);

-- name: ForgetSyncedTeams :exec
DELETE FROM synced_teams WHERE team_id IN (SELECT t.id FROM orgs o JOIN teams t ON t.org_id = o.id WHERE o.connection_id = ?);

-- name: ForgetTeamDoubts :exec
DELETE FROM team_doubts WHERE team_id IN (SELECT t.id FROM orgs o JOIN teams t ON t.org_id = o.id WHERE o.connection_id = ?);

-- name: ForgetSyncedRepos :exec
DELETE FROM synced_repos WHERE repo_id IN (SELECT r.id FROM repos r WHERE r.connection_id = ?);

-- name: ForgetSteps :exec
DELETE FROM sync_steps WHERE connection_id = ?;

-- name: ForgetGaps :exec
DELETE FROM sync_gaps WHERE connection_id = ?;

-- name: ForgetGrants :execrows
DELETE FROM grants WHERE (repo_id, person_id) IN (
    SELECT x.repo_id, x.person_id FROM repos o CROSS JOIN grants x ON x.repo_id = o.id WHERE o.connection_id = @connection_id LIMIT @size
);

-- name: ForgetTeamGrants :execrows
DELETE FROM team_grants WHERE (repo_id, team_id) IN (
    SELECT x.repo_id, x.team_id FROM repos o CROSS JOIN team_grants x ON x.repo_id = o.id WHERE o.connection_id = @connection_id LIMIT @size
);

-- name: ForgetMemberGrants :execrows
DELETE FROM member_grants WHERE (repo_id) IN (
    SELECT x.repo_id FROM repos o CROSS JOIN member_grants x ON x.repo_id = o.id WHERE o.connection_id = @connection_id LIMIT @size
);

-- name: ForgetDoubts :execrows
DELETE FROM access_doubts WHERE (repo_id, person_id) IN (
    SELECT x.repo_id, x.person_id FROM repos o CROSS JOIN access_doubts x ON x.repo_id = o.id WHERE o.connection_id = @connection_id LIMIT @size
);

-- name: ForgetForgeWatches :execrows
DELETE FROM forge_watches WHERE (repo_id, person_id) IN (
    SELECT x.repo_id, x.person_id FROM repos o CROSS JOIN forge_watches x ON x.repo_id = o.id WHERE o.connection_id = @connection_id LIMIT @size
);

-- name: ForgetOrgMembers :execrows
DELETE FROM org_members WHERE (org_id, person_id) IN (
    SELECT x.org_id, x.person_id FROM orgs o CROSS JOIN org_members x ON x.org_id = o.id WHERE o.connection_id = @connection_id LIMIT @size
);

-- name: ForgetTeamMembers :execrows
DELETE FROM team_members WHERE (team_id, person_id) IN (
    SELECT x.team_id, x.person_id FROM people o CROSS JOIN team_members x ON x.person_id = o.id WHERE o.connection_id = @connection_id AND NOT x.is_personal LIMIT @size
);

-- name: ForgetAnswers :execrows
DELETE FROM forge_answers WHERE forge_answers.id IN (SELECT a.id FROM forge_answers a WHERE a.connection_id = @connection_id LIMIT @size);
