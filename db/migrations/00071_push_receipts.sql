-- +goose Up
-- The browsers that have a message which another browser of the person still
-- waits for, so that its retry does not alert them again.
CREATE TABLE push_receipts (
    subscription_id INTEGER NOT NULL REFERENCES push_subscriptions ON DELETE CASCADE,
    message_id      TEXT NOT NULL,
    touched_at      INTEGER NOT NULL,
    PRIMARY KEY (subscription_id, message_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX push_receipts_age ON push_receipts (touched_at);
