-- name: ExcerptKeeping :one
SELECT is_keeping_excerpts, erasures FROM connections WHERE id = ?;

-- name: ExcerptsOfText :many
SELECT * FROM excerpts WHERE thread_id = ? AND text_kind = ? AND text_number = ? AND erasures = ?;

-- name: ExcerptsOfThread :many
SELECT * FROM excerpts WHERE thread_id = ? AND erasures = ?;

-- name: HasEventOfText :one
-- HasEventOfText counts, as do HasEvents and TextsWithEvents, the team's events and the owner's. With no owner it counts all.
SELECT CAST(EXISTS (
    SELECT 1 FROM events WHERE thread_id = @thread_id AND text_kind <> '' AND text_kind = @text_kind AND text_number = @text_number
      AND NOT is_retracted AND coalesce(owner_user_id = @owner_user_id, 1)
) AS BOOLEAN);

-- name: HasEvents :one
SELECT CAST(EXISTS (SELECT 1 FROM events WHERE thread_id = @thread_id AND coalesce(owner_user_id = @owner_user_id, 1)) AS BOOLEAN);

-- name: TextsWithEvents :many
SELECT text_kind, text_number FROM events
WHERE thread_id = @thread_id AND text_kind <> '' AND NOT is_retracted AND coalesce(owner_user_id = @owner_user_id, 1);

-- name: IsNoteAnnounced :one
SELECT CAST(EXISTS (SELECT 1 FROM announced_notes WHERE thread_id = ? AND text_kind = ? AND text_number = ?) AS BOOLEAN);

-- name: CommentsFromBeforeMove :many
SELECT DISTINCT e.text_number, p.forge_id, e.happened_at
FROM events e JOIN people p ON p.id = e.actor_id JOIN comments c ON c.id = json_extract(e.details, '$.comment_id')
WHERE e.thread_id = (SELECT m.thread_id FROM moved_issues m WHERE m.thread_id = ?) AND e.text_kind = 'comment' AND c.forge_id = 0;

-- name: SaveExcerpt :exec
REPLACE INTO excerpts (thread_id, text_kind, text_number, owner_user_id, connection_id, erasures, author_id, url, is_internal, passages, line_number, edited_at, expires_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: StopExcerptExpiry :exec
UPDATE excerpts SET expires_at = NULL WHERE id = ?;

-- name: DeleteExcerpt :exec
DELETE FROM excerpts WHERE id = ?;

-- name: DeleteCommentExcerpts :exec
DELETE FROM excerpts WHERE thread_id = @thread_id AND (text_kind = 'comment' AND text_number = @text_number OR line_number <> 0 AND line_number = @text_number);

-- name: ReviewQuotingLine :one
SELECT text_number FROM excerpts WHERE thread_id = ? AND text_kind = 'review' AND line_number = ? LIMIT 1;

-- name: HasOwnExcerpts :one
SELECT CAST(EXISTS (SELECT 1 FROM excerpts WHERE thread_id = ? AND owner_user_id = ?) AS BOOLEAN);

-- name: EmptyExcerpt :exec
UPDATE excerpts SET passages = '[]', edited_at = ? WHERE id = ?;

-- name: EmptyExpiredExcerpts :execrows
UPDATE excerpts SET passages = '[]', expires_at = NULL WHERE id IN (SELECT x.id FROM excerpts x WHERE x.expires_at <= ? LIMIT ?);

-- name: ShownExcerpt :one
SELECT x.url, x.passages, CAST(coalesce(p.login, '') AS TEXT) AS author
FROM shown_excerpts x LEFT JOIN people p ON p.id = x.author_id
WHERE x.user_id = ? AND x.thread_id = ? AND x.text_kind = ? AND x.text_number = ?;

-- name: StartKeepingExcerpts :exec
UPDATE connections SET is_keeping_excerpts = 1 WHERE id = ?;

-- name: StopKeepingExcerpts :exec
UPDATE connections SET is_keeping_excerpts = 0, erasures = erasures + 1 WHERE id = ?;

-- name: HasExcerptsToErase :one
SELECT CAST(EXISTS (
    SELECT 1 FROM connections c
    WHERE EXISTS (SELECT 1 FROM excerpts x WHERE x.connection_id = c.id AND x.erasures < c.erasures)
       OR EXISTS (SELECT 1 FROM deferred_changes d WHERE d.has_excerpts = 1 AND d.connection_id = c.id AND d.erasures < c.erasures)
) AS BOOLEAN);

-- name: EmptyHiddenExcerpts :execrows
UPDATE excerpts SET passages = '[]', erasures = -1 WHERE id IN (
    SELECT x.id FROM connections c CROSS JOIN excerpts x ON x.connection_id = c.id AND x.erasures >= 0 AND x.erasures < c.erasures LIMIT ?
);

-- name: DeleteHiddenExcerpts :exec
DELETE FROM excerpts WHERE id IN (
    SELECT x.id FROM connections c CROSS JOIN excerpts x ON x.connection_id = c.id AND x.erasures < c.erasures LIMIT ?
);

-- name: DeferredChangesToErase :many
SELECT d.* FROM connections c CROSS JOIN deferred_changes d ON d.has_excerpts = 1 AND d.connection_id = c.id AND d.erasures < c.erasures LIMIT ?;

-- name: DeferredWithExcerpts :many
SELECT * FROM deferred_changes WHERE connection_id = ? AND forge_id = ? AND number = ? AND has_excerpts;

-- name: SetDeferredWithoutExcerpts :exec
UPDATE deferred_changes SET changes = ?, has_excerpts = 0 WHERE id = ?;

-- name: WantsMailExcerpts :one
SELECT CAST(EXISTS (SELECT 1 FROM mail_excerpt_readers WHERE user_id = ?) AS BOOLEAN);

-- name: AddMailExcerptReader :exec
INSERT INTO mail_excerpt_readers (user_id) VALUES (?) ON CONFLICT DO NOTHING;

-- name: DeleteMailExcerptReader :exec
DELETE FROM mail_excerpt_readers WHERE user_id = ?;
