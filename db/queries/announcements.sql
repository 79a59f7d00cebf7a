-- name: AnnounceState :execrows
INSERT INTO announced_states (thread_id, state) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: ForgetAnnouncedState :exec
DELETE FROM announced_states WHERE thread_id = ? AND state = ?;

-- name: AnnounceNote :execrows
INSERT INTO announced_notes (thread_id, text_kind, text_number) VALUES (?, ?, ?) ON CONFLICT DO NOTHING;

-- name: AnnounceMention :execrows
INSERT INTO announced_mentions (thread_id, text_kind, text_number, name) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING;

-- name: AnnounceCheck :execrows
INSERT INTO announced_checks (thread_id, sha, name) VALUES (?, ?, ?) ON CONFLICT DO NOTHING;

-- name: HasAnnouncedCheck :one
SELECT CAST(EXISTS (SELECT 1 FROM announced_checks WHERE thread_id = ? AND sha = ?) AS BOOLEAN);

-- name: AnnounceSuite :exec
INSERT INTO announced_suites (thread_id, suite_id) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: ForgetAnnouncedSuite :execrows
DELETE FROM announced_suites WHERE thread_id = ? AND suite_id = ?;
