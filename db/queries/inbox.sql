-- name: InboxLines :many
SELECT l.event_id, l.shown_event_id, l.total, l.is_unread, n.reason, n.is_addressed, n.team
FROM inbox_lines l
JOIN notifications n ON n.thread_id = l.thread_id AND n.user_id = l.user_id AND n.event_id = l.shown_event_id
JOIN thread_readers tr ON tr.thread_id = l.thread_id AND tr.user_id = l.user_id
WHERE l.user_id = @user_id AND l.event_id < @before
ORDER BY l.event_id DESC LIMIT @size;

-- name: UnreadLines :one
SELECT count(*) FROM inbox_lines l
JOIN thread_readers tr ON tr.thread_id = l.thread_id AND tr.user_id = l.user_id
WHERE l.user_id = ? AND l.is_unread;
