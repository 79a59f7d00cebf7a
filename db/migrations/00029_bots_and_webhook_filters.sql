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
