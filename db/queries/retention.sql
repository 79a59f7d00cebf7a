-- name: ThreadsWithOldEvents :many
SELECT DISTINCT thread_id FROM events WHERE thread_id > CAST(@after AS INTEGER) AND created_at < @created_at ORDER BY thread_id LIMIT @slice;

-- name: PruneLines :execrows
DELETE FROM inbox_lines WHERE inbox_lines.thread_id = @thread_id AND inbox_lines.user_id IN (
    SELECT l.user_id FROM inbox_lines l JOIN events e ON e.id = l.event_id
    WHERE l.thread_id = @thread_id AND e.created_at < @created_at AND NOT l.is_unread AND NOT l.is_saved AND l.box <> 'snoozed'
      AND NOT EXISTS (SELECT 1 FROM deliveries d WHERE d.thread_id = l.thread_id AND d.user_id = l.user_id)
    LIMIT @slice
);

-- name: PruneNotifications :execrows
-- PruneNotifications thins out the lines that stay. Each keeps its count and its sentence.
DELETE FROM notifications WHERE notifications.thread_id = @thread_id AND (notifications.user_id, notifications.event_id) IN (
    SELECT n.user_id, n.event_id FROM notifications n
    JOIN inbox_lines l ON l.thread_id = n.thread_id AND l.user_id = n.user_id
    JOIN events e ON e.id = n.event_id
    WHERE n.thread_id = @thread_id AND n.is_read AND e.created_at < @created_at AND n.event_id <> l.event_id AND n.event_id <> l.shown_event_id
      AND NOT EXISTS (SELECT 1 FROM deliveries d WHERE d.thread_id = n.thread_id AND d.user_id = n.user_id AND d.event_id = n.event_id)
    LIMIT @slice
);

-- name: PruneEvents :execrows
-- PruneEvents spares local threads, whose events are their conversation.
DELETE FROM events WHERE id IN (
    SELECT e.id FROM threads t JOIN repos r ON r.id = t.repo_id CROSS JOIN events e ON e.thread_id = t.id
    WHERE e.thread_id = @thread_id AND r.connection_id IS NOT NULL AND e.created_at < @created_at
      AND e.id NOT IN (SELECT n.event_id FROM notifications n WHERE n.thread_id = @thread_id)
      AND e.id NOT IN (SELECT d.event_id FROM deliveries d WHERE d.thread_id = @thread_id AND d.event_id IS NOT NULL)
    LIMIT @slice
);

-- name: PruneChecks :execrows
-- PruneChecks keeps the results on the head of a pull request that is open, or local.
DELETE FROM checks WHERE (checks.repo_id, checks.sha, checks.suite, checks.is_suite, checks.name) IN (
    SELECT c.repo_id, c.sha, c.suite, c.is_suite, c.name FROM checks c JOIN repos r ON r.id = c.repo_id
    WHERE c.updated_at < @updated_at AND NOT EXISTS (
        SELECT 1 FROM threads t WHERE t.repo_id = c.repo_id AND t.head_sha = c.sha AND (t.state = 'open' OR r.connection_id IS NULL)
    )
    LIMIT @slice
);

-- name: PrunePushes :execrows
-- PrunePushes keeps the last push to a repository's default branch.
DELETE FROM pushes WHERE id IN (
    SELECT p.id FROM pushes p JOIN repos r ON r.id = p.repo_id
    WHERE p.created_at < @created_at AND (p.branch <> r.default_branch OR p.branch = '' OR EXISTS (
        SELECT 1 FROM pushes later WHERE later.repo_id = p.repo_id AND later.branch = p.branch AND (later.pushed_at, later.id) > (p.pushed_at, p.id)
    ))
    LIMIT @slice
);

-- name: LongGoneRepo :one
-- LongGoneRepo is a repository that a sync has still not found after some time.
SELECT g.repo_id FROM gone_repos g JOIN repos r ON r.id = g.repo_id JOIN syncs s ON s.connection_id = r.connection_id
WHERE s.synced_at > g.gone_at + CAST(@retention_ms AS INTEGER) LIMIT 1;

-- name: PruneForgeThreads :many
-- PruneForgeThreads deletes finished threads, and the kinds that never finish (releases, discussions and commits), for which nobody has a line, a mute or an unsubscribe.
-- A connection that is younger than the cut-off keeps all its threads, since a forge's dates do not say how long Belfry has known one.
DELETE FROM threads WHERE id IN (
    SELECT t.id FROM threads t JOIN repos r ON r.id = t.repo_id JOIN connections c ON c.id = r.connection_id
    WHERE (t.state <> 'open' OR t.kind IN (4, 8, 32)) AND t.updated_at < @updated_at AND c.created_at < @updated_at
      AND NOT EXISTS (SELECT 1 FROM events e WHERE e.thread_id = t.id)
      AND NOT EXISTS (SELECT 1 FROM deliveries d WHERE d.thread_id = t.id)
      AND NOT EXISTS (SELECT 1 FROM comments n WHERE n.thread_id = t.id AND n.created_at >= @updated_at)
      AND NOT EXISTS (SELECT 1 FROM reviews v WHERE v.thread_id = t.id AND v.created_at >= @updated_at)
      AND NOT EXISTS (SELECT 1 FROM unsubscribes u WHERE u.thread_id = t.id)
      AND NOT EXISTS (SELECT 1 FROM mutes m WHERE m.thread_id = t.id)
    LIMIT @slice
) RETURNING repo_id;

-- name: SetRepoPruned :exec
INSERT INTO pruned_repos (repo_id, pruned_at) VALUES (?, ?)
ON CONFLICT (repo_id) DO UPDATE SET pruned_at = max(pruned_repos.pruned_at, excluded.pruned_at);

-- name: HasPrunedAfter :one
SELECT CAST(EXISTS (SELECT 1 FROM pruned_repos WHERE repo_id = ? AND pruned_at > ?) AS BOOLEAN);

-- name: PruneNotices :exec
DELETE FROM notices WHERE dismissed_at < ?;
