-- +goose Up

-- What has been announced of each thread, so that nothing is announced twice.

-- That it was opened or published ('open'), closed or merged. Reopening deletes 'closed'.
CREATE TABLE announced_states (
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    state     TEXT NOT NULL,
    PRIMARY KEY (thread_id, state)
) STRICT, WITHOUT ROWID;

-- A forge's comment or review.
CREATE TABLE announced_notes (
    thread_id   INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    text_kind   TEXT NOT NULL, -- comment or review
    text_number INTEGER NOT NULL,
    PRIMARY KEY (thread_id, text_kind, text_number)
) STRICT, WITHOUT ROWID;

CREATE TABLE announced_mentions (
    thread_id   INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    text_kind   TEXT NOT NULL, -- description, comment or review
    text_number INTEGER NOT NULL,
    name        TEXT NOT NULL, -- bob, or acme/api
    PRIMARY KEY (thread_id, text_kind, text_number, name)
) STRICT, WITHOUT ROWID;

-- A check that failed. A row without a name stands for a whole suite.
CREATE TABLE announced_checks (
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    sha       TEXT NOT NULL,
    name      TEXT NOT NULL,
    PRIMARY KEY (thread_id, sha, name)
) STRICT, WITHOUT ROWID;

-- A suite whose failure was announced. The row goes when the first of its failed checks arrives.
CREATE TABLE announced_suites (
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    suite_id  INTEGER NOT NULL,
    PRIMARY KEY (thread_id, suite_id)
) STRICT, WITHOUT ROWID;

-- What a forge's thread once was, so that a late payload can be understood.

CREATE TABLE forge_closings (
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    state     TEXT NOT NULL,    -- closed or merged
    closed_at INTEGER NOT NULL, -- to the second
    PRIMARY KEY (thread_id, state, closed_at)
) STRICT, WITHOUT ROWID;

CREATE TABLE former_drafts (
    thread_id INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE
) STRICT;

CREATE TABLE former_heads (
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    sha       TEXT NOT NULL,
    PRIMARY KEY (thread_id, sha)
) STRICT, WITHOUT ROWID;

-- Format 1 kept all of these as text in one column. A cast to INTEGER reads the digits at the start of a text.

INSERT INTO announced_states (thread_id, state)
SELECT thread_id, iif(fact = 'opened', 'open', fact) FROM announcements WHERE fact IN ('opened', 'closed', 'merged');

-- 'comment 7', 'review 7'
INSERT INTO announced_notes (thread_id, text_kind, text_number)
SELECT thread_id, substr(fact, 1, instr(fact, ' ') - 1), CAST(substr(fact, instr(fact, ' ') + 1) AS INTEGER)
FROM announcements WHERE (fact LIKE 'comment %' OR fact LIKE 'review %') AND fact NOT LIKE '% @%';

-- 'description @bob', 'comment 7 @bob', 'review 7 @bob', and for local threads 'comment:created 7 @bob', 'review:submitted 7 @bob'
INSERT INTO announced_mentions (thread_id, text_kind, text_number, name)
SELECT thread_id, CASE WHEN fact LIKE 'description%' THEN 'description' WHEN fact LIKE 'comment%' THEN 'comment' ELSE 'review' END,
    CAST(substr(fact, instr(fact, ' ') + 1) AS INTEGER), substr(fact, instr(fact, ' @') + 2)
FROM announcements WHERE fact LIKE 'description @%' OR fact LIKE 'comment% @%' OR fact LIKE 'review% @%';

-- 'check SHA NAME'
INSERT INTO announced_checks (thread_id, sha, name)
SELECT thread_id, substr(fact, 7, instr(substr(fact, 7), ' ') - 1), substr(fact, 7 + instr(substr(fact, 7), ' '))
FROM announcements WHERE fact LIKE 'check %';

-- 'suite 7'
INSERT INTO announced_suites (thread_id, suite_id)
SELECT thread_id, CAST(substr(fact, 7) AS INTEGER) FROM announcements WHERE fact LIKE 'suite %';

-- 'closed at 2026-03-03T10:00:00Z', 'merged at 2026-03-03T10:00:00Z'
INSERT INTO forge_closings (thread_id, state, closed_at)
SELECT thread_id, substr(fact, 1, 6), unixepoch(substr(fact, 11)) * 1000
FROM announcements WHERE fact LIKE 'closed at %' OR fact LIKE 'merged at %';

INSERT INTO former_drafts (thread_id) SELECT thread_id FROM announcements WHERE fact = 'was a draft';

-- 'had the head SHA'
INSERT INTO former_heads (thread_id, sha) SELECT thread_id, substr(fact, 14) FROM announcements WHERE fact LIKE 'had the head %';

DROP TABLE announcements;
