-- name: IsAssigned :one
SELECT CAST(EXISTS (SELECT 1 FROM assignees a JOIN people p ON p.id = a.person_id WHERE a.thread_id = ? AND p.user_id = ?) AS BOOLEAN);

-- name: MentionsIn :many
-- MentionsIn tells, for each mention of someone or their teams in a text, whether an edit has removed it.
SELECT m.is_removed FROM announced_mentions m JOIN threads t ON t.id = m.thread_id JOIN repos r ON r.id = t.repo_id
WHERE m.thread_id = @thread_id AND m.text_kind = @text_kind AND m.text_number = @text_number AND EXISTS (
    SELECT 1 FROM people p WHERE p.user_id = @user_id AND p.connection_id IS r.connection_id AND (p.login = m.name OR EXISTS (
        SELECT 1 FROM team_members tm JOIN teams team ON team.id = tm.team_id JOIN orgs o ON o.id = team.org_id
        WHERE tm.person_id = p.id AND lower(o.name || '/' || team.name) = m.name
    ))
);

-- name: FollowsBesidesMention :one
-- FollowsBesidesMention tells whether someone would have heard of an event even if it had not mentioned them (reasons 24).
SELECT CAST(
    EXISTS (SELECT 1 FROM participants pa JOIN people p ON p.id = pa.person_id WHERE pa.thread_id = @thread_id AND p.user_id = @user_id AND pa.reasons & 24 <> pa.reasons)
    OR EXISTS (SELECT 1 FROM notifications n WHERE n.thread_id = @thread_id AND n.user_id = @user_id AND n.event_id < @event_id)
    OR EXISTS (SELECT 1 FROM threads t JOIN watchers w ON w.repo_id = t.repo_id WHERE t.id = @thread_id AND w.user_id = @user_id AND w.kinds & t.kind)
AS BOOLEAN);

-- name: IsReviewDismissed :one
SELECT CAST(EXISTS (SELECT 1 FROM reviews WHERE id = ? AND is_dismissed) AS BOOLEAN);

-- name: HasStandingVerdict :one
SELECT CAST(EXISTS (
    SELECT 1 FROM reviews rv JOIN people p ON p.id = rv.author_id
    WHERE rv.thread_id = ? AND p.login = ? AND rv.verdict <> 'commented' AND NOT rv.is_dismissed
) AS BOOLEAN);

-- name: HasChangedSinceReview :one
SELECT CAST(EXISTS (SELECT 1 FROM changed_since_review c JOIN people p ON p.id = c.person_id WHERE c.thread_id = ? AND p.user_id = ?) AS BOOLEAN);

-- name: KnowsOfFailure :one
-- KnowsOfFailure tells whether the news of a failing branch left by a lane, or was read in the inbox.
SELECT CAST(EXISTS (
    SELECT 1 FROM deliveries d INDEXED BY deliveries_thread CROSS JOIN events e
    WHERE d.thread_id = @thread_id AND d.user_id = @user_id AND d.channel = @channel AND d.destination_id IS @destination_id
      AND d.status = 'sent' AND e.id = d.event_id AND e.kind = 'branch:failed'
) OR EXISTS (
    SELECT 1 FROM notifications n WHERE n.thread_id = @thread_id AND n.user_id = @user_id AND n.is_read
) AS BOOLEAN);
