-- +goose Up
CREATE INDEX checks_age ON checks (updated_at);

-- The repositories that have lost old threads to pruning. With a thread goes the record of
-- what was announced on it, so nothing that the forge dates before this moment is news.
CREATE TABLE pruned_repos (
    repo_id   INTEGER PRIMARY KEY REFERENCES repos ON DELETE CASCADE,
    pruned_at INTEGER NOT NULL
) STRICT;
