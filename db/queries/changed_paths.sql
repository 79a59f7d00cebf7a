-- name: ChangedPathsRow :one
SELECT thread_id, head_sha, base_branch, is_cut, names FROM changed_paths WHERE thread_id = ?;

-- name: ReplaceChangedPaths :exec
REPLACE INTO changed_paths (thread_id, head_sha, base_branch, is_cut, names) VALUES (?, ?, ?, ?, ?);

-- name: ChangedFilesRow :one
SELECT * FROM changed_paths WHERE thread_id = ?;

-- name: SetChangedFiles :exec
UPDATE changed_paths SET files = ? WHERE thread_id = ?;

-- name: HasConnectionToken :one
SELECT CAST(EXISTS (SELECT 1 FROM connections WHERE id = ? AND token IS NOT NULL) AS BOOLEAN);

-- name: TokensOfListedThread :many
-- TokensOfListedThread gives the own tokens whose forge has listed a thread for them.
SELECT pt.token_id FROM token_threads tt CROSS JOIN path_tokens pt ON pt.token_id = tt.token_id
WHERE tt.thread_id = @thread_id AND EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = tt.thread_id AND tr.user_id = tt.user_id)
ORDER BY tt.is_title_only LIMIT @most;

-- name: TokensOfReaders :many
SELECT pt.token_id FROM path_tokens pt
WHERE pt.connection_id = @connection_id AND EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = @thread_id AND tr.user_id = pt.user_id)
LIMIT @most;

-- name: OwnTokenByID :one
SELECT * FROM forge_tokens WHERE id = ?;

-- name: AddPathRead :exec
INSERT INTO path_reads (thread_id, connection_id, head_sha, base_branch, asked_at, due_at) VALUES (@thread_id, @connection_id, @head_sha, @base_branch, @now, @now)
ON CONFLICT DO UPDATE SET
    head_sha = excluded.head_sha, base_branch = excluded.base_branch, asked_at = excluded.asked_at, due_at = excluded.due_at, failures = 0, fault = '';

-- name: PathReadOf :one
SELECT * FROM path_reads WHERE thread_id = ?;

-- name: AwaitPathsFrom :exec
UPDATE path_reads SET first_event_id = coalesce(first_event_id, @event_id) WHERE thread_id = @thread_id;

-- name: MarkPathsAsNews :exec
UPDATE path_reads SET is_news = 1, news_person_id = iif(is_news AND news_person_id IS NOT @news_person_id, NULL, @news_person_id) WHERE thread_id = @thread_id;

-- name: HurryPathRead :exec
-- HurryPathRead puts a read before those that a search has asked for. It follows WantPaths in one transaction.
UPDATE path_reads SET is_hurried = 1 WHERE thread_id = ?;

-- name: DeletePathRead :exec
DELETE FROM path_reads WHERE thread_id = ?;

-- name: PostponePathRead :exec
UPDATE path_reads SET due_at = ?, spare_at = ?, failures = ?, fault = ? WHERE thread_id = ?;

-- name: RestartPathReads :exec
UPDATE path_reads SET asked_at = @now, due_at = @now, spare_at = NULL, failures = 0, fault = '' WHERE connection_id = @connection_id;

-- name: DuePathReads :many
SELECT thread_id, is_awaited, failures FROM path_read_turns WHERE connection_id = @connection_id AND due_at <= @now
ORDER BY is_awaited DESC, failures, due_at, thread_id DESC LIMIT @most;

-- name: NextPathRead :one
SELECT CAST(coalesce(min(due_at), 0) AS INTEGER) FROM path_read_turns WHERE connection_id = @connection_id AND due_at > CAST(@after AS INTEGER);

-- name: PathFailureOf :one
SELECT * FROM path_failures WHERE thread_id = ?;

-- name: ReplacePathFailure :exec
REPLACE INTO path_failures (thread_id, connection_id, head_sha, base_branch, failed_at, fault) VALUES (?, ?, ?, ?, ?, ?);

-- name: DeletePathFailures :exec
DELETE FROM path_failures WHERE connection_id = ?;

-- name: PauseSync :exec
UPDATE syncs SET unlimited_at = max(coalesce(unlimited_at, 0), CAST(@until AS INTEGER)) WHERE connection_id = @connection_id;

-- name: PathLanes :many
SELECT id FROM connections c WHERE EXISTS (SELECT 1 FROM path_reads r WHERE r.connection_id = c.id);
