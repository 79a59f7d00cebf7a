-- name: TokenThread :one
SELECT * FROM token_threads WHERE token_id = ? AND forge_id = ? AND kind = ? AND number = ?;

-- name: TokenThreadOf :one
SELECT * FROM token_threads INDEXED BY token_threads_thread WHERE thread_id = ? AND user_id = ? ORDER BY id DESC LIMIT 1;

-- name: SaveTokenThread :exec
INSERT INTO token_threads (
    token_id, user_id, forge_id, kind, number, thread_id, notification, notification_id, notified_at, is_unread, is_listed, marked_at,
    due_at, attempts, is_news, is_import, is_brief, is_unread_again, news_at, settled_at, thread_at, has_history, is_title_only, checked_at, missed_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (token_id, forge_id, kind, number) DO UPDATE SET
    thread_id = excluded.thread_id, notification = excluded.notification, notification_id = excluded.notification_id, notified_at = excluded.notified_at,
    is_unread = excluded.is_unread, is_listed = excluded.is_listed, marked_at = excluded.marked_at, due_at = excluded.due_at, attempts = excluded.attempts,
    is_news = excluded.is_news, is_import = excluded.is_import, is_brief = excluded.is_brief, is_unread_again = excluded.is_unread_again,
    news_at = excluded.news_at, settled_at = excluded.settled_at, thread_at = excluded.thread_at, has_history = excluded.has_history,
    is_title_only = excluded.is_title_only, checked_at = excluded.checked_at, missed_at = excluded.missed_at;

-- name: DueTokenThreads :many
-- DueTokenThreads has news before an import. Within each the oldest is first, since an inbox shows its lines in the order of their arrival.
SELECT * FROM token_threads INDEXED BY token_threads_to_read WHERE token_id = ? AND due_at <= ? ORDER BY is_import, coalesce(notified_at, thread_at), id LIMIT ?;

-- name: NextTokenThreadDue :one
SELECT due_at FROM token_threads INDEXED BY token_threads_due WHERE token_id = ? AND due_at IS NOT NULL ORDER BY due_at LIMIT 1;

-- name: TokenBacklog :one
-- TokenBacklog lets an import end without a thread that keeps failing.
SELECT CAST(total(is_import AND attempts < 3) AS INTEGER) AS to_import, CAST(total(attempts = 0) AS INTEGER) AS untried
FROM token_threads INDEXED BY token_threads_due WHERE token_id = ? AND due_at IS NOT NULL;

-- name: ImportInFull :exec
UPDATE token_threads SET is_brief = 0 WHERE id IN (
    SELECT newest.id FROM token_threads newest WHERE newest.token_id = ? ORDER BY newest.notified_at DESC, newest.id DESC LIMIT ?
);

-- name: TokenThreadsInSpan :many
SELECT * FROM token_threads
WHERE token_id = @token_id AND notified_at > @after AND notified_at < @before AND is_listed AND (is_unread OR CAST(@has_read AS BOOLEAN));

-- name: DeleteTokenNotifications :many
DELETE FROM token_threads WHERE token_id = ? AND notification_id IN (sqlc.slice(ids)) RETURNING forge_id;

-- name: TokenRepoNamed :one
-- TokenRepoNamed finds the repository of a thread that the token has brought before.
SELECT r.forge_id FROM repos r CROSS JOIN token_threads tt ON tt.token_id = @token_id AND tt.forge_id = r.forge_id
WHERE r.full_name COLLATE NOCASE = CAST(@name AS TEXT) AND r.connection_id = @connection_id AND tt.kind = @kind AND tt.number = @number;

-- name: HideTokenRepo :exec
-- HideTokenRepo spares what the token never could read and the forge still lists, such as an invitation.
UPDATE token_threads SET thread_id = NULL, notification = iif(is_listed AND is_unread, notification, X''), due_at = NULL, has_history = 1, checked_at = @checked_at
WHERE token_id = @token_id AND forge_id = @forge_id AND NOT (is_title_only AND is_listed);

-- name: RestoreTokenRepo :exec
-- RestoreTokenRepo imports again the hidden threads of a repository that the forge still lists as unread.
UPDATE token_threads SET due_at = @due_at, attempts = 0, is_news = 1, is_import = 1, news_at = NULL, settled_at = notified_at - 1
WHERE token_id = @token_id AND forge_id = @forge_id AND thread_id IS NULL AND due_at IS NULL AND length(notification) > 0;

-- name: SetTokenThreadDoubt :exec
UPDATE token_threads SET doubted_at = @doubted_at WHERE id = @id AND coalesce(doubted_at, 0) = CAST(@was AS INTEGER);

-- name: DoubtedTokenThreads :many
SELECT * FROM token_threads INDEXED BY token_threads_doubted WHERE token_id = ? AND doubted_at = 1 AND thread_id IS NOT NULL AND due_at IS NULL
ORDER BY checked_at LIMIT ?;

-- name: TokenThreadToCheck :one
-- TokenThreadToCheck takes turns among the repositories, and within each among its threads. A public repository's turn comes an hour later.
SELECT tt.* FROM token_threads tt
WHERE tt.token_id = @token_id AND length(tt.notification) > 0 AND tt.due_at IS NULL AND NOT (tt.is_title_only AND tt.is_listed) AND tt.forge_id = (
    SELECT o.forge_id FROM token_threads o LEFT JOIN repos r ON r.connection_id = @connection_id AND r.forge_id = o.forge_id
    WHERE o.token_id = @token_id AND length(o.notification) > 0 AND o.due_at IS NULL AND NOT (o.is_title_only AND o.is_listed) AND o.forge_id > 0
    GROUP BY o.forge_id ORDER BY coalesce(max(o.checked_at), 0) + iif(r.is_private IS 0, 3600000, 0) LIMIT 1
)
ORDER BY tt.checked_at, tt.notified_at DESC LIMIT 1;

-- name: TokenRequests :many
-- TokenRequests lists the review requests that wait on a token's owner, in the threads that it has brought.
SELECT sqlc.embed(tt), o.team_id, o.changed_at, t.is_personal
FROM open_requests o CROSS JOIN token_threads tt ON tt.thread_id = o.thread_id AND tt.user_id = o.user_id CROSS JOIN threads t ON t.id = o.thread_id
WHERE o.user_id = @user_id AND tt.token_id = @token_id;

-- name: TokenOwnPulls :many
SELECT tt.*
FROM threads t CROSS JOIN token_threads tt ON tt.thread_id = t.id AND tt.user_id = @user_id
WHERE t.author_id = @author_id AND t.state = 'open' AND t.kind = 2;

-- name: LatestNews :one
-- LatestNews is when the last thing happened of which someone has been notified on a thread, and the last that they have read.
SELECT CAST(coalesce(max(e.happened_at), 0) AS INTEGER) AS told_at, CAST(coalesce(max(e.happened_at * n.is_read), 0) AS INTEGER) AS read_at
FROM notifications n CROSS JOIN events e ON e.id = n.event_id WHERE n.thread_id = ? AND n.user_id = ?;

-- name: KindsToldInRepo :many
-- KindsToldInRepo lists the kinds of the events around a time that the team's webhook or sync has told someone of.
SELECT DISTINCT e.kind FROM threads t
CROSS JOIN notifications n ON n.thread_id = t.id AND n.user_id = @user_id CROSS JOIN events e ON e.id = n.event_id
WHERE t.repo_id = @repo_id AND (t.id = @thread_id OR CAST(@is_any_thread AS BOOLEAN))
  AND e.owner_user_id IS NULL AND e.happened_at >= @since AND e.happened_at <= @until;

-- name: UnreadLineAgain :one
UPDATE inbox_lines SET is_unread = 1, box = iif(box = 'done', 'inbox', box) WHERE thread_id = ? AND user_id = ? AND NOT is_unread RETURNING shown_event_id;

-- name: DueMark :one
-- DueMark says with the mark how its line stands now.
SELECT sqlc.embed(m), CAST(coalesce(l.event_id = m.event_id AND NOT l.is_unread, 0) AS BOOLEAN) AS is_read,
    CAST(coalesce(l.box = 'done', 0) AS BOOLEAN) AS is_done,
    CAST(EXISTS (SELECT 1 FROM unsubscribes un WHERE un.thread_id = m.thread_id AND un.user_id = @user_id) AS BOOLEAN) AS is_unsubscribed
FROM token_marks m LEFT JOIN inbox_lines l ON l.thread_id = m.thread_id AND l.user_id = @user_id
WHERE m.token_id = @token_id AND m.due_at <= @due_at ORDER BY m.due_at LIMIT 1;

-- name: NextMarkDue :one
SELECT due_at FROM token_marks WHERE token_id = ? AND due_at IS NOT NULL ORDER BY due_at LIMIT 1;

-- name: SetMarkDue :exec
UPDATE token_marks SET due_at = ?, attempts = ? WHERE id = ?;

-- name: WakeMarks :exec
UPDATE token_marks SET due_at = ? WHERE thread_id = ? AND token_id = ? AND due_at IS NULL;

-- name: DeleteMark :exec
DELETE FROM token_marks WHERE id = ?;

-- name: DeleteMarksOf :exec
DELETE FROM token_marks WHERE token_id = ?;
