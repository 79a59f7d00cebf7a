-- name: IsAssigned :one
SELECT CAST(EXISTS (SELECT 1 FROM assignees a JOIN people p ON p.id = a.person_id WHERE a.thread_id = ? AND p.user_id = ?) AS BOOLEAN);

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
-- KnowsOfFailure tells whether the news of a failing branch left on a channel, or was read in the inbox.
SELECT CAST(EXISTS (
    SELECT 1 FROM deliveries d INDEXED BY deliveries_thread CROSS JOIN events e
    WHERE d.thread_id = @thread_id AND d.user_id = @user_id AND d.channel = @channel AND d.status = 'sent' AND e.id = d.event_id AND e.kind = 'branch:failed'
) OR EXISTS (
    SELECT 1 FROM notifications n WHERE n.thread_id = @thread_id AND n.user_id = @user_id AND n.is_read
) AS BOOLEAN);
