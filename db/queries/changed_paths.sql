-- name: ChangedPathsRow :one
SELECT * FROM changed_paths WHERE thread_id = ?;

-- name: ReplaceChangedPaths :exec
REPLACE INTO changed_paths (thread_id, head_sha, base_branch, is_cut, names) VALUES (?, ?, ?, ?, ?);

-- name: CanReadPaths :one
SELECT CAST(EXISTS (SELECT 1 FROM connections c WHERE c.id = @connection_id AND c.token IS NOT NULL)
    OR EXISTS (SELECT 1 FROM token_threads tt WHERE tt.thread_id = @thread_id) AS BOOLEAN);

-- name: AddPathRead :exec
INSERT INTO path_reads (thread_id, asked_at, due_at) VALUES (@thread_id, @now, @now) ON CONFLICT DO NOTHING;

-- name: PathReadOf :one
SELECT * FROM path_reads WHERE thread_id = ?;

-- name: AwaitPathsFrom :exec
UPDATE path_reads SET first_event_id = coalesce(first_event_id, @event_id) WHERE thread_id = @thread_id;

-- name: MarkPathsAsNews :exec
UPDATE path_reads SET is_news = 1 WHERE thread_id = ?;

-- name: DeletePathRead :exec
DELETE FROM path_reads WHERE thread_id = ?;
