-- name: AnnounceState :execrows
INSERT INTO announced_states (thread_id, state) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: ForgetAnnouncedState :exec
DELETE FROM announced_states WHERE thread_id = ? AND state = ?;

-- name: AnnounceNote :execrows
INSERT INTO announced_notes (thread_id, text_kind, text_number) VALUES (?, ?, ?) ON CONFLICT DO NOTHING;

-- name: AnnounceMention :execrows
INSERT INTO announced_mentions (thread_id, text_kind, text_number, name) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING;

-- name: KeepMentions :exec
-- KeepMentions takes the names with a space on both sides of each.
UPDATE announced_mentions SET is_removed = instr(CAST(@names AS TEXT), ' ' || name || ' ') = 0, edited_at = @edited_at
WHERE thread_id = @thread_id AND text_kind = @text_kind AND text_number = @text_number AND coalesce(edited_at, 0) <= @edited_at;

-- name: HasAnnouncedState :one
SELECT CAST(EXISTS (SELECT 1 FROM announced_states WHERE thread_id = ? AND state = ?) AS BOOLEAN);

-- name: AwaitReady :exec
INSERT INTO former_drafts (thread_id) VALUES (?) ON CONFLICT (thread_id) DO UPDATE SET ready_at = NULL;

-- name: ReadyAt :one
SELECT ready_at FROM former_drafts WHERE thread_id = ?;

-- name: AnnounceReady :exec
INSERT INTO former_drafts (thread_id, ready_at) VALUES (?, ?) ON CONFLICT (thread_id) DO UPDATE SET ready_at = excluded.ready_at;

-- name: MergeQueueEntry :one
SELECT * FROM merge_queue_entries WHERE thread_id = ?;

-- name: SetMergeQueueEntry :exec
REPLACE INTO merge_queue_entries (thread_id, queued_at, dropped_at) VALUES (?, ?, ?);
