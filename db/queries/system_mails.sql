-- name: InsertSystemMail :exec
INSERT INTO system_mails (content, created_at, due_at, notice_id) VALUES (?, ?, ?, ?);

-- name: FirstSystemMail :one
SELECT * FROM system_mails ORDER BY due_at, id LIMIT 1;

-- name: PostponeSystemMail :exec
UPDATE system_mails SET due_at = ?, attempts = attempts + 1 WHERE id = ?;

-- name: DeleteSystemMail :exec
DELETE FROM system_mails WHERE id = ?;

-- name: PruneSystemMails :exec
DELETE FROM system_mails WHERE created_at < ?;

-- name: SetLinkMail :one
UPDATE links SET mail_state = ?, mail_fault = ? WHERE hash = ? RETURNING user_id;

-- name: MailedLink :one
SELECT email, mail_state, mail_fault FROM links
WHERE user_id = @user_id AND purpose = @purpose AND expires_at > @now AND mail_state <> '' ORDER BY expires_at DESC LIMIT 1;
