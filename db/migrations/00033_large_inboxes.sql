-- +goose Up
-- A person's log comes first, and then each channel's waiting rows, so that one channel's lane never steps over another's.
DROP INDEX deliveries_user;
CREATE INDEX deliveries_user ON deliveries (user_id, iif(due_at IS NULL, '', channel), due_at);

-- A lane whose person has changed their settings, and which has yet to work out again when its rows are due.
-- A further change gives the row a new id.
CREATE TABLE retimes (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    channel TEXT NOT NULL,
    UNIQUE (user_id, channel)
) STRICT;
CREATE INDEX retimes_channel ON retimes (channel);
