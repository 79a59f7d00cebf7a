-- name: TokenLeftovers :many
SELECT l.thread_id, l.user_id,
    CAST(EXISTS (SELECT 1 FROM token_threads tt WHERE tt.thread_id = l.thread_id AND tt.user_id = l.user_id) AS BOOLEAN) AS is_back
FROM token_leftovers l LIMIT ?;

-- name: HasTokenLeftovers :one
SELECT CAST(EXISTS (SELECT 1 FROM token_leftovers) AS BOOLEAN);

-- name: DeleteTokenLeftover :exec
DELETE FROM token_leftovers WHERE thread_id = ? AND user_id = ?;

-- name: DeleteUnheldThread :execrows
DELETE FROM threads WHERE threads.id = ? AND is_personal AND NOT EXISTS (SELECT 1 FROM token_threads tt WHERE tt.thread_id = threads.id);

-- name: DeleteUnheldRepos :exec
-- DeleteUnheldRepos keeps a repository for the mute of someone whose token may bring it again.
DELETE FROM repos WHERE id IN (
    SELECT r.id FROM connections c CROSS JOIN repos r ON r.connection_id = c.id
    WHERE r.is_personal AND NOT EXISTS (SELECT 1 FROM threads t WHERE t.repo_id = r.id) AND NOT EXISTS (
        SELECT 1 FROM mutes m CROSS JOIN forge_tokens k ON k.user_id = m.user_id AND k.connection_id = c.id WHERE m.repo_id = r.id
    )
);

-- name: DeleteUnheldTeams :exec
DELETE FROM teams WHERE id IN (
    SELECT t.id FROM connections c CROSS JOIN orgs o ON o.connection_id = c.id CROSS JOIN teams t ON t.org_id = o.id
    WHERE t.is_personal AND NOT EXISTS (SELECT 1 FROM team_members tm WHERE tm.team_id = t.id)
      AND NOT EXISTS (SELECT 1 FROM review_requests rr WHERE rr.team_id = t.id)
);

-- name: DeleteUnheldOrgs :exec
DELETE FROM orgs WHERE id IN (
    SELECT o.id FROM connections c CROSS JOIN orgs o ON o.connection_id = c.id
    WHERE o.is_personal AND NOT EXISTS (SELECT 1 FROM repos r WHERE r.org_id = o.id)
      AND NOT EXISTS (SELECT 1 FROM teams t CROSS JOIN team_members tm ON tm.team_id = t.id WHERE t.org_id = o.id) AND NOT EXISTS (
        SELECT 1 FROM mutes m CROSS JOIN forge_tokens k ON k.user_id = m.user_id AND k.connection_id = c.id WHERE m.org_id = o.id
    )
);

-- name: PruneTokenThreads :execrows
-- PruneTokenThreads deletes what has been quiet for long, unless its owner has a line, a choice or an open pull request there.
DELETE FROM token_threads WHERE id IN (
    SELECT tt.id FROM forge_tokens k CROSS JOIN token_threads tt ON tt.token_id = k.id
    WHERE tt.due_at IS NULL AND k.created_at < @created_at AND max(coalesce(tt.notified_at, 0), coalesce(tt.thread_at, 0)) < k.listed_at - CAST(@retention_ms AS INTEGER)
      AND NOT (tt.is_unread AND tt.is_listed)
      AND NOT EXISTS (SELECT 1 FROM inbox_lines l WHERE l.thread_id = tt.thread_id AND l.user_id = tt.user_id)
      AND NOT EXISTS (SELECT 1 FROM unsubscribes un WHERE un.thread_id = tt.thread_id AND un.user_id = tt.user_id)
      AND NOT EXISTS (SELECT 1 FROM mutes m WHERE m.thread_id = tt.thread_id AND m.user_id = tt.user_id)
      AND NOT EXISTS (SELECT 1 FROM threads t WHERE t.id = tt.thread_id AND t.kind = 2 AND t.state = 'open')
    LIMIT @slice
);

-- name: DeleteTokenThreadsElsewhere :exec
DELETE FROM token_threads WHERE thread_id = ? AND NOT (forge_id = ? AND number = ?);

-- name: DeleteTokenThreads :exec
DELETE FROM token_threads WHERE token_id = ?;

-- name: DropTokenThreads :execrows
DELETE FROM token_threads WHERE id IN (SELECT tt.id FROM token_threads tt WHERE tt.token_id = ? LIMIT ?);
