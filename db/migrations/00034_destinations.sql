-- +goose Up
-- Where a person gets chat messages. One that is removed loses its address, and its row stays until no delivery names it.
CREATE TABLE destinations (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id          INTEGER REFERENCES users ON DELETE SET NULL,
    kind             TEXT NOT NULL,
    name             TEXT NOT NULL,
    sealed_address   BLOB,                       -- none once it is removed
    has_private      INTEGER NOT NULL,           -- its messages name private repositories and their threads
    has_excerpts     INTEGER NOT NULL,
    is_active        INTEGER NOT NULL,
    disabled_because TEXT NOT NULL DEFAULT '',   -- set if Belfry switched it off
    created_at       INTEGER NOT NULL,
    succeeded_at     INTEGER,
    failed_at        INTEGER,                    -- the latest failure, unless a success has followed it
    problem          TEXT NOT NULL DEFAULT '',   -- of that failure
    failures         INTEGER NOT NULL DEFAULT 0, -- in a row, of those that a retry may mend
    first_failed_at  INTEGER,                    -- the first of those
    denials          INTEGER NOT NULL DEFAULT 0, -- the latest of those in which the service refused the token
    probe_at         INTEGER,                    -- set while the breaker is open
    burst_free_at    INTEGER                     -- when the service's rate limit allows a whole burst again
) STRICT;
CREATE INDEX destinations_user ON destinations (user_id);

ALTER TABLE deliveries ADD COLUMN destination_id INTEGER REFERENCES destinations ON DELETE CASCADE;
CREATE INDEX deliveries_destination ON deliveries (destination_id, due_at) WHERE destination_id IS NOT NULL;

-- As before, but each destination is a lane of its own.
ALTER TABLE retimes RENAME TO old_retimes;
CREATE TABLE retimes (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id        INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    channel        TEXT NOT NULL,
    destination_id INTEGER REFERENCES destinations ON DELETE CASCADE
) STRICT;
INSERT INTO retimes (id, user_id, channel) SELECT id, user_id, channel FROM old_retimes;
DROP TABLE old_retimes;
CREATE UNIQUE INDEX retimes_lane ON retimes (user_id, channel, coalesce(destination_id, 0));
CREATE INDEX retimes_channel ON retimes (channel);
CREATE INDEX retimes_destination ON retimes (destination_id);

-- A notice about a destination is for its owner.
ALTER TABLE notices ADD COLUMN destination_id INTEGER REFERENCES destinations ON DELETE CASCADE;
CREATE INDEX notices_destination ON notices (destination_id);

DROP VIEW readable_notices;
CREATE VIEW readable_notices AS
SELECT n.id, n.user_id, n.topic, n.message, n.path, n.created_at, n.dismissed_at
FROM notices n JOIN users u ON u.id = n.user_id AND u.suspended_at IS NULL
WHERE u.is_admin OR n.token_id IS NOT NULL OR n.destination_id IS NOT NULL
    OR EXISTS (SELECT 1 FROM webhook_administrators wa WHERE wa.webhook_id = n.webhook_id AND wa.user_id = n.user_id);
