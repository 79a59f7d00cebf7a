-- +goose Up

-- A date that lay in the future when a forge first gave it, and when that was. It counts as that
-- moment from then on, so a payload that comes again is not taken for a newer one.
CREATE TABLE future_dates (
    connection_id INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    forge_id      INTEGER NOT NULL, -- of the repository
    claimed_at    INTEGER NOT NULL,
    received_at   INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL,
    PRIMARY KEY (connection_id, forge_id, claimed_at)
) STRICT, WITHOUT ROWID;
CREATE INDEX future_dates_expiry ON future_dates (expires_at);

-- Future dates that are stored already make every later payload look old. They become now.
UPDATE forge_repos SET seen_at = unixepoch() * 1000 WHERE seen_at > unixepoch('now', '+5 minutes') * 1000;
UPDATE threads SET created_at = unixepoch() * 1000 WHERE created_at > unixepoch('now', '+5 minutes') * 1000;
UPDATE threads SET updated_at = unixepoch() * 1000 WHERE updated_at > unixepoch('now', '+5 minutes') * 1000;
UPDATE review_requests SET changed_at = unixepoch() * 1000 WHERE changed_at > unixepoch('now', '+5 minutes') * 1000;
UPDATE forge_asks SET asked_at = unixepoch() * 1000 WHERE asked_at > unixepoch('now', '+5 minutes') * 1000;
UPDATE forge_assignees SET listed_at = unixepoch() * 1000 WHERE listed_at > unixepoch('now', '+5 minutes') * 1000;
UPDATE forge_deletions SET deleted_at = unixepoch() * 1000 WHERE deleted_at > unixepoch('now', '+5 minutes') * 1000;
UPDATE checks SET updated_at = unixepoch() * 1000 WHERE updated_at > unixepoch('now', '+5 minutes') * 1000;
UPDATE comments SET created_at = unixepoch() * 1000 WHERE created_at > unixepoch('now', '+5 minutes') * 1000;
UPDATE reviews SET created_at = unixepoch() * 1000 WHERE created_at > unixepoch('now', '+5 minutes') * 1000;
UPDATE events SET happened_at = created_at WHERE happened_at > unixepoch('now', '+5 minutes') * 1000;
