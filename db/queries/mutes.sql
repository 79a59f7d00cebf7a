-- name: InsertMute :one
INSERT INTO mutes (user_id, thread_id, repo_id, org_id, actor_id, is_bots, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id;

-- name: SetMuteEnd :exec
UPDATE mutes SET expires_at = ? WHERE id = ?;

-- name: DeleteMute :execrows
DELETE FROM mutes WHERE id = ? AND user_id = ?;

-- name: PruneMutes :execrows
DELETE FROM mutes WHERE id IN (SELECT old.id FROM mutes old WHERE old.expires_at <= ? LIMIT ?);

-- name: MutesOfUser :many
-- MutesOfUser lists the mutes in force, with whether the person may still see each subject.
SELECT sqlc.embed(m), CAST(CASE
    WHEN m.thread_id IS NOT NULL THEN EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = m.thread_id AND tr.user_id = m.user_id)
    WHEN m.repo_id IS NOT NULL THEN EXISTS (SELECT 1 FROM repo_permissions rp WHERE rp.repo_id = m.repo_id AND rp.user_id = m.user_id AND rp.permission > 0)
    ELSE 1
END AS BOOLEAN) AS can_read
FROM mutes m WHERE m.user_id = @user_id AND (m.expires_at IS NULL OR m.expires_at > @now) ORDER BY m.id DESC;

-- name: MutesOfEvent :many
SELECT m.* FROM mutes m WHERE m.thread_id = @thread_id
UNION ALL SELECT m.* FROM mutes m WHERE m.repo_id = @repo_id
UNION ALL SELECT m.* FROM mutes m WHERE m.org_id = @org_id
UNION ALL SELECT m.* FROM mutes m WHERE m.actor_id = @actor_id
UNION ALL SELECT m.* FROM mutes m WHERE m.is_bots = 1 AND CAST(@by_bot AS BOOLEAN);

-- name: KnownPeople :many
-- KnownPeople finds, by id or by login, people who are local or on a forge where the person has an account.
SELECT p.id FROM people p
WHERE (p.id = @person_id OR p.login = @login)
  AND (CAST(@is_admin AS BOOLEAN) OR EXISTS (SELECT 1 FROM people me WHERE me.user_id = @user_id AND me.connection_id IS p.connection_id))
ORDER BY p.id;

-- name: DeleteEndedMutes :exec
DELETE FROM mutes WHERE user_id = ? AND expires_at <= ?;

-- name: LinesOnlyBy :many
-- LinesOnlyBy lists the lines that one actor alone made unread, and that do not say so yet.
SELECT l.thread_id FROM inbox_lines l WHERE l.user_id = @user_id AND l.is_unread AND l.sole_actor_id <> @actor_id AND NOT EXISTS (
    SELECT 1 FROM notifications n JOIN events e ON e.id = n.event_id
    WHERE n.thread_id = l.thread_id AND n.user_id = l.user_id AND NOT n.is_read AND e.actor_id IS NOT @actor_id
);

-- name: MarkLineAsOnlyBy :exec
UPDATE inbox_lines SET sole_actor_id = @actor_id WHERE inbox_lines.thread_id = @thread_id AND inbox_lines.user_id = @user_id AND is_unread AND NOT EXISTS (
    SELECT 1 FROM notifications n JOIN events e ON e.id = n.event_id
    WHERE n.thread_id = inbox_lines.thread_id AND n.user_id = inbox_lines.user_id AND NOT n.is_read AND e.actor_id IS NOT @actor_id
);
