-- +goose Up

-- A date from a forge that lay in the future when it first arrived, and the date that replaces it.
CREATE TABLE future_dates (
    connection_id INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    forge_id      INTEGER NOT NULL, -- of the repository
    claimed_at    INTEGER NOT NULL,
    corrected_at  INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL,
    PRIMARY KEY (connection_id, forge_id, claimed_at)
) STRICT, WITHOUT ROWID;
CREATE INDEX future_dates_expiry ON future_dates (expires_at);

-- Future dates that are stored already make every later payload look old. They become now, and
-- are remembered, so that their payloads do not count as new if they come again.
INSERT INTO future_dates (connection_id, forge_id, claimed_at, corrected_at, expires_at)
SELECT r.connection_id, r.forge_id, dates.claimed_at, unixepoch() * 1000, unixepoch('now', '+30 days') * 1000
FROM (
    SELECT repo_id, seen_at AS claimed_at FROM forge_repos
    UNION SELECT repo_id, updated_at FROM threads WHERE updated_at > unixepoch() * 1000
    UNION SELECT t.repo_id, e.happened_at FROM events e JOIN threads t ON t.id = e.thread_id WHERE e.happened_at > unixepoch() * 1000
) dates JOIN repos r ON r.id = dates.repo_id
WHERE r.connection_id IS NOT NULL AND dates.claimed_at > unixepoch() * 1000;

UPDATE forge_repos SET seen_at = unixepoch() * 1000 WHERE seen_at > unixepoch() * 1000;
UPDATE threads SET created_at = unixepoch() * 1000 WHERE created_at > unixepoch() * 1000;
UPDATE threads SET updated_at = unixepoch() * 1000 WHERE updated_at > unixepoch() * 1000;
UPDATE review_requests SET changed_at = unixepoch() * 1000 WHERE changed_at > unixepoch() * 1000;
UPDATE forge_asks SET asked_at = unixepoch() * 1000 WHERE asked_at > unixepoch() * 1000;
UPDATE forge_assignees SET listed_at = unixepoch() * 1000 WHERE listed_at > unixepoch() * 1000;
UPDATE forge_reviews SET happened_at = unixepoch() * 1000 WHERE happened_at > unixepoch() * 1000;
UPDATE forge_deletions SET deleted_at = unixepoch() * 1000 WHERE deleted_at > unixepoch() * 1000;
UPDATE checks SET updated_at = unixepoch() * 1000 WHERE updated_at > unixepoch() * 1000;
UPDATE comments SET created_at = unixepoch() * 1000 WHERE created_at > unixepoch() * 1000;
UPDATE reviews SET created_at = unixepoch() * 1000 WHERE created_at > unixepoch() * 1000;
UPDATE events SET happened_at = created_at WHERE happened_at > unixepoch() * 1000;
