-- +goose Up

-- Each secret goes on signing for a day after it was replaced, however many rotations follow.
CREATE TABLE replaced_secrets (
    id            INTEGER PRIMARY KEY,
    webhook_id    INTEGER NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    sealed_secret BLOB NOT NULL,
    replaced_at   INTEGER NOT NULL
) STRICT;
CREATE INDEX replaced_secrets_webhook ON replaced_secrets (webhook_id, replaced_at);

INSERT INTO replaced_secrets (webhook_id, sealed_secret, replaced_at)
SELECT id, sealed_old_secret, rotated_at FROM webhooks WHERE length(sealed_old_secret) > 0;
ALTER TABLE webhooks DROP COLUMN sealed_old_secret;
ALTER TABLE webhooks DROP COLUMN rotated_at;
