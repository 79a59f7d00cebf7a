-- +goose Up
-- The paths that a pull request changed when they were last read.
CREATE TABLE changed_paths (
    thread_id   INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    head_sha    TEXT NOT NULL,
    base_branch TEXT NOT NULL,
    is_cut      INTEGER NOT NULL, -- it changes more than are listed
    names       TEXT NOT NULL,    -- one to a line
    files       TEXT NOT NULL DEFAULT '' -- what the reading pane shows, as JSON; empty if only the names are known
) STRICT;

-- The pull requests whose paths are to be read from their forge.
CREATE TABLE path_reads (
    thread_id      INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    asked_at       INTEGER NOT NULL,
    due_at         INTEGER NOT NULL,
    -- When the paths come, rules are asked again about this event and those after it.
    first_event_id INTEGER,
    -- The pull request has changed, so a follow rule that the paths match tells of it.
    is_news        INTEGER NOT NULL DEFAULT 0,
    news_person_id INTEGER, -- who changed it, unless several did
    connection_id  INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    -- What they were last asked for. Another head or base starts the retries afresh.
    head_sha       TEXT NOT NULL,
    base_branch    TEXT NOT NULL,
    -- Someone has opened the pull request, or a webhook waits.
    is_hurried     INTEGER NOT NULL DEFAULT 0,
    -- A read that nothing waits for is not made before this, which leaves a token's quota to the others.
    spare_at       INTEGER,
    failures       INTEGER NOT NULL DEFAULT 0,
    fault          TEXT NOT NULL DEFAULT '' -- why they have not come yet
) STRICT;
CREATE INDEX path_reads_due ON path_reads (connection_id, due_at);

CREATE VIEW path_read_turns AS
SELECT thread_id, connection_id, failures, CAST(first_event_id IS NOT NULL OR is_news OR is_hurried AS BOOLEAN) AS is_awaited,
    CAST(iif(first_event_id IS NOT NULL OR is_news OR is_hurried, due_at, max(due_at, coalesce(spare_at, 0))) AS INTEGER) AS due_at
FROM path_reads;

-- The heads whose paths Belfry has given up reading.
CREATE TABLE path_failures (
    thread_id     INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    connection_id INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    head_sha      TEXT NOT NULL,
    base_branch   TEXT NOT NULL,
    failed_at     INTEGER NOT NULL,
    fault         TEXT NOT NULL
) STRICT;
CREATE INDEX path_failures_connection ON path_failures (connection_id);

-- The own tokens that may be sent to read a pull request's paths, if their owner may read it.
CREATE VIEW path_tokens AS
SELECT k.id AS token_id, k.user_id, k.connection_id
FROM forge_tokens k CROSS JOIN connections c ON c.id = k.connection_id
WHERE NOT k.is_refused AND k.url = c.url;
