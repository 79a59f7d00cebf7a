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

-- name: HastenDeliveries :many
UPDATE deliveries SET due_at = @now WHERE thread_id = @thread_id AND cause = @cause AND due_at IS NOT NULL RETURNING user_id, channel, destination_id;

-- name: EventsFrom :many
SELECT * FROM events WHERE thread_id = ? AND id >= ? AND created_at >= ? AND NOT is_retracted ORDER BY id;

-- name: NotificationsOfEvent :many
SELECT user_id, reason, is_addressed, team, is_read, is_done_by_rule FROM notifications WHERE thread_id = ? AND event_id = ? ORDER BY user_id;

-- name: UsersToldOfThread :many
-- UsersToldOfThread leaves out those whose rules have sent all of it to Done.
SELECT l.user_id FROM inbox_lines l WHERE l.thread_id = ? AND EXISTS (
    SELECT 1 FROM notifications n WHERE n.thread_id = l.thread_id AND n.user_id = l.user_id AND NOT n.is_done_by_rule
) ORDER BY l.user_id;

-- name: IsLineDoneByRule :one
SELECT CAST(EXISTS (
    SELECT 1 FROM inbox_lines l JOIN notifications n ON n.thread_id = l.thread_id AND n.user_id = l.user_id AND n.event_id = l.shown_event_id
    WHERE l.thread_id = ? AND l.user_id = ? AND n.is_done_by_rule
) AS BOOLEAN);

-- name: UsersBeyondEvent :many
SELECT n.user_id FROM notifications n JOIN events e ON e.id = n.event_id WHERE n.thread_id = @thread_id AND n.event_id > @event_id AND NOT e.is_echo
UNION
SELECT p.user_id FROM events e JOIN people p ON p.id = e.actor_id WHERE e.thread_id = @thread_id AND e.id > @event_id AND NOT e.is_echo AND p.user_id IS NOT NULL;

-- name: EchoesOf :many
SELECT id, details, happened_at FROM events WHERE thread_id = ? AND is_echo = 1 AND kind = ? AND text_kind = ? AND text_number = ?;

-- name: UnsentDeliveriesOf :many
SELECT id, user_id, channel, destination_id, cause FROM deliveries
WHERE thread_id = ? AND event_id = ? AND status IN ('pending', 'skipped') AND message_id = '' AND NOT is_reminder;

-- name: UndoDoneByRule :exec
UPDATE notifications SET is_read = 0, is_done_by_rule = 0 WHERE thread_id = ? AND user_id = ? AND event_id = ?;

-- name: ReturnLine :exec
UPDATE inbox_lines SET is_unread = 1, box = iif(box = 'done', 'inbox', box), position = @position, sole_actor_id = 0,
    event_id = max(event_id, @event_id), shown_event_id = max(shown_event_id, @event_id)
WHERE thread_id = @thread_id AND user_id = @user_id;
