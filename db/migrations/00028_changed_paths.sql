-- +goose Up
-- The paths that a pull request changed when they were last read.
CREATE TABLE changed_paths (
    thread_id   INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    head_sha    TEXT NOT NULL,
    base_branch TEXT NOT NULL,
    is_cut      INTEGER NOT NULL, -- it changes more than are listed
    names       TEXT NOT NULL     -- one to a line
) STRICT;

-- The pull requests whose paths are to be read from their forge.
CREATE TABLE path_reads (
    thread_id      INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    asked_at       INTEGER NOT NULL,
    due_at         INTEGER NOT NULL,
    -- When the paths come, rules are asked again about this event and those after it.
    first_event_id INTEGER,
    -- The pull request has changed, so a follow rule that the paths match tells of it.
    is_news        INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX path_reads_due ON path_reads (due_at);
