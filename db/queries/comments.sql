-- name: MarkNoteDeleted :exec
INSERT INTO announced_notes (thread_id, text_kind, text_number, is_deleted) VALUES (?, 'comment', ?, 1)
ON CONFLICT (thread_id, text_kind, text_number) DO UPDATE SET is_deleted = 1;

-- name: IsNoteDeleted :one
SELECT CAST(EXISTS (SELECT 1 FROM announced_notes WHERE thread_id = ? AND text_kind = ? AND text_number = ? AND is_deleted) AS BOOLEAN);

-- name: CommentByID :one
SELECT * FROM comments WHERE id = ?;

-- name: DeleteComment :exec
DELETE FROM comments WHERE thread_id = @thread_id AND (id = @id OR (forge_id = @forge_id AND forge_id <> 0));

-- name: RetractEvents :many
UPDATE events SET is_retracted = 1
WHERE thread_id = @thread_id AND kind = 'comment:created' AND NOT is_retracted
  AND (json_extract(details, '$.comment_id') = CAST(@comment_id AS INTEGER) OR json_extract(details, '$.note_id') = CAST(@note_id AS INTEGER))
RETURNING id;

-- name: DeleteNotificationsOf :many
DELETE FROM notifications WHERE thread_id = ? AND event_id = ? RETURNING user_id;

-- name: ForgeCommentsBefore :many
-- ForgeCommentsBefore leaves out internal notes, which a token may be unable to list.
SELECT forge_id FROM comments WHERE thread_id = ? AND is_internal = 0 AND forge_id <> 0 AND created_at < ?;

-- name: IsCommentFromBeforeMove :one
SELECT CAST(EXISTS (
    SELECT 1 FROM moved_issues m JOIN comments c ON c.thread_id = m.thread_id
    WHERE m.thread_id = ? AND c.forge_id = 0 AND c.author_id = ? AND c.created_at = ?
) AS BOOLEAN);
