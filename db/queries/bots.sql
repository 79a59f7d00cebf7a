-- name: BotMarks :many
SELECT m.id, CAST(coalesce(c.name, '') AS TEXT) AS connection, CAST(coalesce(p.login, m.login) AS TEXT) AS login, m.person_id, m.is_forge_bot
FROM bot_marks m LEFT JOIN people p ON p.id = m.person_id LEFT JOIN connections c ON c.id = m.connection_id
WHERE c.is_deleted IS NOT 1
ORDER BY m.id DESC;

-- name: BotMarkOfPerson :one
SELECT id FROM bot_marks WHERE person_id = ?;

-- name: WaitingBotMark :one
SELECT id FROM bot_marks WHERE connection_id = ? AND login = ? AND person_id IS NULL;

-- name: InsertBotMark :one
INSERT INTO bot_marks (connection_id, person_id, login, is_forge_bot) VALUES (?, ?, ?, ?) RETURNING id;

-- name: GiveBotMark :exec
-- GiveBotMark puts a waiting mark on a person. If they have one already, it takes its place.
UPDATE OR REPLACE bot_marks
SET person_id = @person_id, is_forge_bot = coalesce((SELECT own.is_forge_bot FROM bot_marks own WHERE own.person_id = @person_id), @is_forge_bot)
WHERE bot_marks.id = @id;

-- name: NoteForgeBot :exec
UPDATE bot_marks SET is_forge_bot = 1 WHERE person_id = ? AND NOT is_forge_bot;

-- name: DeleteBotMark :exec
DELETE FROM bot_marks WHERE id = ?;

-- name: SetPersonIsBot :exec
UPDATE people SET is_bot = ? WHERE id = ?;

-- name: SetUserIsBot :exec
UPDATE users SET is_bot = ? WHERE id = ?;

-- name: AddBotChange :exec
REPLACE INTO bot_changes (person_id) VALUES (?);

-- name: FirstBotChange :one
SELECT * FROM bot_changes ORDER BY id LIMIT 1;

-- name: DeleteBotChange :exec
DELETE FROM bot_changes WHERE id = ?;

-- name: LinesOfBotChange :many
-- LinesOfBotChange lists the lines that may be wrong now. A new bot can change only a sole_actor_id of 0, and a former one only -1.
SELECT l.thread_id, l.user_id, l.total FROM inbox_lines l
WHERE l.thread_id IN (SELECT e.thread_id FROM events e WHERE e.actor_id = @actor_id)
  AND l.sole_actor_id = (SELECT p.is_bot - 1 FROM people p WHERE p.id = @actor_id);
