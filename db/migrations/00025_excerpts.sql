-- +goose Up

-- Connections that exist were made under the promise that no text is stored.
ALTER TABLE connections ADD COLUMN is_keeping_excerpts INTEGER NOT NULL DEFAULT 0;
-- How often that has been turned off. What was stored under a lower number is hidden at once, and waits to be erased.
ALTER TABLE connections ADD COLUMN erasures INTEGER NOT NULL DEFAULT 0;
ALTER TABLE deferred_changes ADD COLUMN has_excerpts INTEGER NOT NULL DEFAULT 0;
ALTER TABLE deferred_changes ADD COLUMN erasures INTEGER NOT NULL DEFAULT 0;
CREATE INDEX deferred_changes_excerpts ON deferred_changes (connection_id, erasures) WHERE has_excerpts = 1;

-- The description, comment or review that an event tells of. A forge's comment has the forge's number.
ALTER TABLE events ADD COLUMN text_kind TEXT NOT NULL DEFAULT '';
ALTER TABLE events ADD COLUMN text_number INTEGER NOT NULL DEFAULT 0;
UPDATE events SET
    text_kind = CASE kind WHEN 'comment:created' THEN 'comment' WHEN 'review:submitted' THEN 'review' ELSE 'description' END,
    text_number = coalesce(
        json_extract(details, '$.note_id'), json_extract(details, '$.forge_review'), json_extract(details, '$.comment_id'), json_extract(details, '$.review_id'), 0
    )
WHERE NOT is_echo AND kind IN ('comment:created', 'review:submitted', 'issue:opened', 'pr:opened', 'discussion:opened');
CREATE INDEX events_text ON events (thread_id, text_kind, text_number) WHERE text_kind <> '';

-- What is kept of one text, as the team has it or as one person's own token has.
CREATE TABLE excerpts (
    id            INTEGER PRIMARY KEY,
    thread_id     INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    text_kind     TEXT NOT NULL,
    text_number   INTEGER NOT NULL,
    owner_user_id INTEGER REFERENCES users ON DELETE CASCADE,
    connection_id INTEGER, -- its thread's
    erasures      INTEGER NOT NULL, -- its connection's when it was stored; -1 once it has been emptied and waits to be deleted
    author_id     INTEGER REFERENCES people ON DELETE SET NULL,
    url           TEXT NOT NULL,
    is_internal   INTEGER NOT NULL,
    passages      TEXT NOT NULL, -- '[]' if it has no prose any more. The row then keeps an older payload from bringing that back
    line_number   INTEGER NOT NULL DEFAULT 0, -- the comment on a line of code that stands in for a review without prose
    edited_at     INTEGER NOT NULL, -- by the forge's clock
    expires_at    INTEGER -- set while it is an edit of a text whose event has yet to arrive
) STRICT;
CREATE UNIQUE INDEX excerpts_text ON excerpts (thread_id, text_kind, text_number, coalesce(owner_user_id, 0));
CREATE INDEX excerpts_owner ON excerpts (owner_user_id) WHERE owner_user_id IS NOT NULL;
CREATE INDEX excerpts_author ON excerpts (author_id);
CREATE INDEX excerpts_erasures ON excerpts (connection_id, erasures);
CREATE INDEX excerpts_expiry ON excerpts (expires_at) WHERE expires_at IS NOT NULL;

CREATE VIEW kept_excerpts AS
SELECT x.* FROM excerpts x WHERE x.erasures = coalesce((SELECT c.erasures FROM connections c WHERE c.id = x.connection_id), 0);

-- The one excerpt of each text that someone is shown, if they may read its thread.
CREATE VIEW shown_excerpts AS
SELECT x.id, x.thread_id, x.text_kind, x.text_number, x.author_id, x.url, x.passages, u.id AS user_id
FROM kept_excerpts x JOIN users u
WHERE x.passages <> '[]' AND CASE
    -- Their own token has read an internal note, but the team's sync may have learned since that their role no longer suffices.
    WHEN x.owner_user_id IS NOT NULL THEN x.owner_user_id = u.id AND (NOT x.is_internal OR u.is_admin OR NOT EXISTS (
        SELECT 1 FROM threads t JOIN synced_repos s ON s.repo_id = t.repo_id WHERE t.id = x.thread_id AND NOT EXISTS (
            SELECT 1 FROM people p JOIN grants g ON g.person_id = p.id AND g.repo_id = t.repo_id WHERE p.user_id = u.id AND g.has_confidential
        )
    ))
    WHEN EXISTS (
        SELECT 1 FROM kept_excerpts own
        WHERE own.thread_id = x.thread_id AND own.text_kind = x.text_kind AND own.text_number = x.text_number AND own.owner_user_id = u.id
    ) THEN 0
    ELSE NOT x.is_internal OR EXISTS (SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = x.thread_id AND tc.user_id = u.id)
END;

-- A note's excerpt goes with the last event that tells of it. A description stands under any line, and goes with the thread's last event.
-- +goose StatementBegin
CREATE TRIGGER event_deleted AFTER DELETE ON events BEGIN
    DELETE FROM excerpts
    WHERE OLD.text_kind IN ('comment', 'review') AND thread_id = OLD.thread_id AND text_kind = OLD.text_kind AND text_number = OLD.text_number AND NOT EXISTS (
        SELECT 1 FROM events e WHERE e.thread_id = OLD.thread_id AND e.text_kind <> '' AND e.text_kind = OLD.text_kind AND e.text_number = OLD.text_number
    );
    DELETE FROM excerpts WHERE thread_id = OLD.thread_id AND NOT EXISTS (SELECT 1 FROM events e WHERE e.thread_id = OLD.thread_id);
END;
-- +goose StatementEnd

-- The people whose mail quotes excerpts.
CREATE TABLE mail_excerpt_readers (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE
) STRICT;
