-- +goose Up

-- The bot or muted person who alone made a line unread; -1 for several bots; else 0.
ALTER TABLE inbox_lines RENAME COLUMN voice TO sole_actor_id;
ALTER TABLE inbox_piles RENAME COLUMN voice TO sole_actor_id;

-- The thread is or was confidential or muted, so access and mutes must be checked for this line by itself.
ALTER TABLE inbox_lines RENAME COLUMN is_apart TO needs_row_check;
ALTER TABLE inbox_piles RENAME COLUMN is_apart TO needs_row_check;

-- When the next full sync is due, and the next partial one, which reads only the repositories that something waits for.
ALTER TABLE syncs RENAME COLUMN whole_at TO full_sync_at;
ALTER TABLE syncs RENAME COLUMN narrow_at TO partial_sync_at;

ALTER TABLE letters RENAME TO system_mails;
DROP INDEX letters_due;
CREATE INDEX system_mails_due ON system_mails (due_at);
