-- +goose Up
-- What became of the mail that carries a link: waiting, sent or failed. Empty if none is known.
ALTER TABLE links ADD COLUMN mail_state TEXT NOT NULL DEFAULT '';
-- Why the last attempt at that mail failed, in plain words.
ALTER TABLE links ADD COLUMN mail_fault TEXT NOT NULL DEFAULT '';
