-- +goose Up
-- One line per person and thread, so that nothing ever adds up notifications.
CREATE TABLE inbox_lines (
    thread_id      INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    user_id        INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    repo_id        INTEGER NOT NULL,
    event_id       INTEGER NOT NULL, -- the last to arrive: the line's place in the list
    shown_event_id INTEGER NOT NULL, -- the one that gives the sentence
    total          INTEGER NOT NULL,
    reasons        INTEGER NOT NULL,
    is_unread      INTEGER NOT NULL,
    PRIMARY KEY (thread_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX inbox_lines_order ON inbox_lines (user_id, event_id);

-- A notification goes when its line does. Events go only with their thread.
CREATE TABLE notifications (
    thread_id    INTEGER NOT NULL,
    user_id      INTEGER NOT NULL,
    event_id     INTEGER NOT NULL,
    reason       INTEGER NOT NULL,
    is_addressed INTEGER NOT NULL,
    team         TEXT NOT NULL,
    is_read      INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (thread_id, user_id, event_id),
    FOREIGN KEY (thread_id, user_id) REFERENCES inbox_lines (thread_id, user_id) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- Each row has one subject: a thread, a repository, an organization, an actor, or all bots.
CREATE TABLE mutes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    thread_id  INTEGER REFERENCES threads ON DELETE CASCADE,
    repo_id    INTEGER REFERENCES repos ON DELETE CASCADE,
    org_id     INTEGER REFERENCES orgs ON DELETE CASCADE,
    actor_id   INTEGER REFERENCES people ON DELETE CASCADE,
    is_bots    INTEGER NOT NULL DEFAULT 0,
    expires_at INTEGER,
    CHECK ((thread_id IS NOT NULL) + (repo_id IS NOT NULL) + (org_id IS NOT NULL) + (actor_id IS NOT NULL) + is_bots = 1),
    UNIQUE (thread_id, user_id),
    UNIQUE (repo_id, user_id),
    UNIQUE (org_id, user_id),
    UNIQUE (actor_id, user_id)
) STRICT;
CREATE INDEX mutes_user ON mutes (user_id);
