-- name: ThreadTimeline :many
-- ThreadTimeline lists an echo only to those whom it notified, and only if nothing else stands for its note, as with a line comment.
SELECT sqlc.embed(e), CAST(coalesce(
    (SELECT c.body FROM comments c WHERE c.id = json_extract(e.details, '$.comment_id')),
    (SELECT r.body FROM reviews r WHERE r.id = json_extract(e.details, '$.review_id')), ''
) AS TEXT) AS body,
    CAST(EXISTS (SELECT 1 FROM reviews r WHERE r.id = json_extract(e.details, '$.review_id') AND r.is_dismissed) AS BOOLEAN) AS is_dismissed,
    CAST(EXISTS (SELECT 1 FROM reviews r WHERE r.id = json_extract(e.details, '$.review_id') AND r.id = (
        SELECT l.id FROM reviews l WHERE l.thread_id = r.thread_id AND l.author_id = r.author_id AND l.verdict <> 'commented'
        ORDER BY l.created_at DESC, l.id DESC LIMIT 1
    )) AS BOOLEAN) AS is_latest_verdict
FROM events e
WHERE e.thread_id = @thread_id AND e.id < @before AND NOT e.is_retracted AND iif(e.is_echo, e.text_kind IN ('comment', 'review') AND e.id = (
    SELECT o.id FROM events o
    WHERE o.thread_id = e.thread_id AND o.text_kind <> '' AND o.text_kind = e.text_kind AND o.text_number = e.text_number AND iif(
        o.is_echo, EXISTS (SELECT 1 FROM notifications n WHERE n.thread_id = o.thread_id AND n.user_id = @user_id AND n.event_id = o.id),
        NOT o.is_off_timeline AND coalesce(o.owner_user_id, @user_id) = @user_id
    )
    ORDER BY o.is_echo, o.id LIMIT 1
), NOT e.is_off_timeline) AND (
    e.owner_user_id = @user_id OR e.owner_user_id IS NULL AND (NOT e.is_internal OR EXISTS (
        SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = e.thread_id AND tc.user_id = @user_id
    ))
)
ORDER BY e.id DESC LIMIT @size;

-- name: ThreadDescription :one
SELECT CAST(coalesce((SELECT body FROM descriptions WHERE thread_id = ?), '') AS TEXT);

-- name: ThreadReviewers :many
-- A later comment does not take back an approval or a request for changes. Belfry cannot tell what
-- a forge's team or an unlinked account may read, so they count as having access.
SELECT rr.id, CAST(coalesce(p.login, tm.name) AS TEXT) AS name, rr.team_id, p.user_id, rr.actor_id, rr.state, rr.changed_at, CAST(coalesce((
    SELECT r.verdict FROM reviews r WHERE r.thread_id = rr.thread_id AND r.author_id = rr.person_id AND NOT r.is_dismissed
    ORDER BY r.verdict = 'commented', r.created_at DESC, r.id DESC LIMIT 1
), '') AS TEXT) AS verdict, CAST(CASE
    WHEN p.user_id IS NOT NULL THEN EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = t.id AND tr.user_id = p.user_id)
    WHEN repo.connection_id IS NOT NULL THEN 1
    ELSE EXISTS (
        SELECT 1 FROM team_members m JOIN people member ON member.id = m.person_id
        JOIN thread_readers tr ON tr.thread_id = t.id AND tr.user_id = member.user_id
        WHERE m.team_id = rr.team_id AND m.person_id IS NOT t.author_id
    )
END AS BOOLEAN) AS has_access
FROM review_requests rr JOIN threads t ON t.id = rr.thread_id JOIN repos repo ON repo.id = t.repo_id
LEFT JOIN people p ON p.id = rr.person_id LEFT JOIN teams tm ON tm.id = rr.team_id
WHERE rr.thread_id = ? ORDER BY 2, 1;

-- name: SuggestedLogins :many
SELECT p.login FROM people p WHERE p.user_id IS NOT NULL AND p.id IN (
    SELECT g.person_id FROM repo_grants g WHERE g.repo_id = @repo_id UNION SELECT oa.person_id FROM org_admins oa WHERE oa.org_id = @org_id
) ORDER BY p.login LIMIT 200;

-- name: SuggestedTeams :many
SELECT name FROM teams WHERE org_id = ? ORDER BY name LIMIT 200;

-- name: ThreadCounts :one
-- ThreadCounts has no row for someone who may not read the thread.
SELECT
    (SELECT count(*) FROM comments c WHERE c.thread_id = t.id AND (c.is_internal = 0 OR EXISTS (
        SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = t.id AND tc.user_id = tr.user_id
    ))) AS comments,
    (SELECT count(*) FROM reviews r WHERE r.thread_id = t.id) AS reviews,
    CAST(coalesce((SELECT e.id FROM events e WHERE e.thread_id = t.id AND NOT e.is_echo AND coalesce(e.owner_user_id, tr.user_id) = tr.user_id AND (NOT e.is_internal OR EXISTS (
        SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = t.id AND tc.user_id = tr.user_id
    )) ORDER BY e.id DESC LIMIT 1), 0) AS INTEGER) AS latest_event
FROM threads t JOIN thread_readers tr ON tr.thread_id = t.id
WHERE t.id = @thread_id AND tr.user_id = @user_id;
