-- name: LineOf :one
SELECT box, is_saved, event_id FROM inbox_lines WHERE thread_id = ? AND user_id = ?;

-- name: FirstUnread :one
-- FirstUnread falls back on the notification of one event, which was the first unread until the pane was opened.
SELECT sqlc.embed(e) FROM notifications n CROSS JOIN events e ON e.id = n.event_id
WHERE n.thread_id = @thread_id AND n.user_id = @user_id AND (NOT n.is_read OR n.event_id = @event_id)
ORDER BY n.is_read, e.happened_at, e.id LIMIT 1;

-- name: CountNotificationsAfter :one
SELECT count(*) FROM notifications WHERE thread_id = ? AND user_id = ? AND event_id > ?;
