-- name: RequestedReviews :many
SELECT sqlc.embed(t), sqlc.embed(r), o.changed_at, CAST(coalesce(tm.name, '') AS TEXT) AS team,
    CAST(coalesce(author.login, '') AS TEXT) AS author, CAST(coalesce(asker.login, '') AS TEXT) AS asker
FROM open_requests o
JOIN threads t ON t.id = o.thread_id
JOIN repos r ON r.id = t.repo_id
LEFT JOIN teams tm ON tm.id = o.team_id
LEFT JOIN people author ON author.id = t.author_id
LEFT JOIN people asker ON asker.id = o.actor_id
WHERE o.user_id = ? AND EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = t.id AND tr.user_id = o.user_id)
ORDER BY t.is_draft, o.changed_at, t.id;

-- name: OwnOpenPulls :many
SELECT sqlc.embed(t), sqlc.embed(r)
FROM people p
JOIN threads t ON t.author_id = p.id AND t.state = 'open' AND t.kind = 2
JOIN repos r ON r.id = t.repo_id
WHERE p.user_id = ? AND EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = t.id AND tr.user_id = p.user_id)
  AND NOT EXISTS (SELECT 1 FROM gone_repos g WHERE g.repo_id = r.id)
ORDER BY t.id;

-- name: ChangedPulls :many
SELECT sqlc.embed(t), sqlc.embed(r), c.created_at, c.outdated_at, CAST(coalesce(author.login, '') AS TEXT) AS author
FROM people p
JOIN changed_since_review c ON c.person_id = p.id
JOIN threads t ON t.id = c.thread_id
JOIN repos r ON r.id = t.repo_id
LEFT JOIN people author ON author.id = t.author_id
WHERE p.user_id = ? AND EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = t.id AND tr.user_id = p.user_id)
ORDER BY c.outdated_at, t.id;

-- name: PullReviews :many
-- PullReviews leaves out the author's own reviews, the dismissed, and those of anyone who has been asked again.
SELECT p.login, p.is_bot, rv.verdict, rv.created_at
FROM reviews rv JOIN threads t ON t.id = rv.thread_id JOIN people p ON p.id = rv.author_id
WHERE rv.thread_id = ? AND rv.author_id IS NOT t.author_id AND NOT rv.is_dismissed AND NOT EXISTS (
    SELECT 1 FROM review_requests rr WHERE rr.thread_id = rv.thread_id AND rr.state = 'open' AND (
        rr.person_id = p.id OR EXISTS (SELECT 1 FROM team_members m WHERE m.team_id = rr.team_id AND m.person_id = p.id)
    )
)
ORDER BY rv.created_at, rv.id;
