-- name: ReplaceNotificationSettings :exec
REPLACE INTO notification_settings (
    user_id, days, start_minute, end_minute, break_through, dnd_ends_at, away_ends_at,
    has_digest, digest_minute, remind_after_ms, remind_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: AwayUntil :one
SELECT away_ends_at FROM notification_settings WHERE user_id = ? AND away_ends_at > ?;

-- name: SetPreference :exec
REPLACE INTO preferences (user_id, topic, channel, mode) VALUES (?, ?, ?, ?);

-- name: DeletePreference :exec
DELETE FROM preferences WHERE user_id = ? AND topic = ? AND channel = ?;

-- name: RemindAt :one
SELECT remind_at FROM notification_settings WHERE user_id = ?;

-- name: SetRemindAt :exec
UPDATE notification_settings SET remind_at = ? WHERE user_id = ?;

-- name: DueReminders :many
SELECT user_id FROM notification_settings WHERE remind_at <= ?;

-- name: NextReminder :one
SELECT remind_at FROM notification_settings WHERE remind_at > ? ORDER BY remind_at LIMIT 1;

-- name: RequestsToRemindOf :many
-- RequestsToRemindOf lists the old requests, direct ones first. It leaves out drafts.
SELECT o.thread_id, CAST(coalesce(tm.name, '') AS TEXT) AS team, CAST(coalesce((
    SELECT max(n.event_id) FROM notifications n JOIN events e ON e.id = n.event_id
    WHERE n.thread_id = o.thread_id AND n.user_id = o.user_id AND e.kind = 'review:requested'
), 0) AS INTEGER) AS request_event_id
FROM open_requests o LEFT JOIN teams tm ON tm.id = o.team_id
WHERE o.user_id = @user_id AND o.changed_at <= @asked_by
  AND NOT EXISTS (SELECT 1 FROM threads t WHERE t.id = o.thread_id AND t.is_draft)
  AND EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = o.thread_id AND tr.user_id = o.user_id)
ORDER BY o.team_id IS NOT NULL, o.changed_at;

-- name: OpenRequestOrigin :one
SELECT actor_id, changed_at FROM open_requests WHERE thread_id = ? AND user_id = ? ORDER BY changed_at LIMIT 1;

-- name: SetTimezone :exec
UPDATE users SET timezone = ? WHERE id = ?;
