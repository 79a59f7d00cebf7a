-- +goose Up
-- The accounts that an administrator has marked as bots. people.is_bot is set for these and for the forges' own bots.
CREATE TABLE bot_marks (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    connection_id INTEGER REFERENCES connections ON DELETE CASCADE,   -- none for a Belfry account
    person_id     INTEGER UNIQUE REFERENCES people ON DELETE CASCADE, -- none until the forge has named the login
    login         TEXT NOT NULL COLLATE NOCASE,                       -- as it was marked
    is_forge_bot  INTEGER NOT NULL                                    -- it stays a bot without the mark
) STRICT;
CREATE INDEX bot_marks_login ON bot_marks (connection_id, login);

-- The same as is_bot of the account's local person.
ALTER TABLE users ADD COLUMN is_bot INTEGER NOT NULL DEFAULT 0;

-- People whose is_bot has changed, until sole_actor_id agrees on all the lines that they caused.
CREATE TABLE bot_changes (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id INTEGER NOT NULL UNIQUE REFERENCES people ON DELETE CASCADE
) STRICT;

ALTER TABLE webhooks ADD COLUMN filter TEXT NOT NULL DEFAULT '';

-- Events that match a webhook's filter if their pull request's paths do. They become deliveries only then.
CREATE TABLE webhook_waits (
    id         INTEGER PRIMARY KEY,
    webhook_id INTEGER NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    thread_id  INTEGER NOT NULL, -- no foreign key: an event outlasts its thread, as a delivery does
    filter     TEXT NOT NULL,    -- the webhook's when the event happened
    event      TEXT NOT NULL,
    name       TEXT NOT NULL,    -- these three are as in webhook_payloads
    message    TEXT NOT NULL,
    body       BLOB NOT NULL,
    ends_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX webhook_waits_thread ON webhook_waits (thread_id);
CREATE INDEX webhook_waits_webhook ON webhook_waits (webhook_id);
CREATE INDEX webhook_waits_end ON webhook_waits (ends_at);
