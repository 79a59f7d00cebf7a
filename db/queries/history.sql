-- name: ReposAtAddress :many
SELECT * FROM repos WHERE forge_url COLLATE NOCASE = CAST(@address AS TEXT);

-- name: ReposCalled :many
SELECT * FROM repos WHERE full_name COLLATE NOCASE = CAST(@name AS TEXT) ORDER BY connection_id;

-- name: ReposCalledOn :many
SELECT * FROM repos WHERE full_name COLLATE NOCASE = CAST(@name AS TEXT) AND connection_id = @connection_id;

-- name: ExplainedEvents :many
-- ExplainedEvents lists the events of a thread that a reader may know of, each with their notification, if any.
SELECT sqlc.embed(e), CAST(coalesce(n.reason, 0) AS INTEGER) AS told_because,
    CAST(coalesce(n.is_addressed, 0) AS BOOLEAN) AS is_addressed, CAST(coalesce(n.team, '') AS TEXT) AS team
FROM events e LEFT JOIN notifications n ON n.thread_id = e.thread_id AND n.user_id = @user_id AND n.event_id = e.id
WHERE e.thread_id = @thread_id AND (NOT e.is_echo OR n.event_id IS NOT NULL OR e.omissions NOT IN ('', '[]'))
  AND iif(e.owner_user_id IS NOT NULL, n.event_id IS NOT NULL,
    NOT e.is_internal OR EXISTS (SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = e.thread_id AND tc.user_id = @user_id))
ORDER BY e.id DESC LIMIT @size;

-- name: WasNotifiedOf :one
SELECT CAST(EXISTS (SELECT 1 FROM inbox_lines WHERE thread_id = ? AND user_id = ?) AS BOOLEAN);

-- name: PeopleOfUserOn :many
SELECT id, login FROM people WHERE user_id = @user_id AND connection_id IS @connection_id;

-- name: ForgeLinks :many
SELECT c.id, c.name, c.kind, c.url,
    CAST(EXISTS (SELECT 1 FROM people p WHERE p.user_id = ? AND p.connection_id = c.id) AS BOOLEAN) AS is_linked
FROM connections c WHERE NOT c.is_deleted ORDER BY c.id;

-- name: ConnectionName :one
SELECT name FROM connections WHERE id = ?;
