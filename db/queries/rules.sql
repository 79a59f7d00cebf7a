-- name: RulesOfUser :many
SELECT * FROM rules WHERE user_id = ? ORDER BY position;

-- name: ViewsOfUser :many
SELECT * FROM views WHERE user_id = ? ORDER BY id;

-- name: FilterVersion :one
SELECT version FROM filter_versions WHERE user_id = 0;

-- name: FilterVersions :many
SELECT * FROM filter_versions WHERE user_id > 0 ORDER BY user_id;

-- name: FactsRow :one
SELECT CAST(coalesce(c.name, '') AS TEXT) AS forge_name, CAST(coalesce(c.kind, '') AS TEXT) AS forge_kind,
    CAST(EXISTS (SELECT 1 FROM announced_checks ac WHERE ac.thread_id = t.id AND ac.sha = t.head_sha AND t.state = 'open')
        OR EXISTS (SELECT 1 FROM red_branches rb WHERE rb.thread_id = t.id) AS BOOLEAN) AS is_failing
FROM threads t JOIN repos r ON r.id = t.repo_id LEFT JOIN connections c ON c.id = r.connection_id
WHERE t.id = ?;
