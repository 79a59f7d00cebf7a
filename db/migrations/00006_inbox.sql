-- +goose Up
-- One line per person and thread, so that nothing ever adds up notifications.
CREATE TABLE inbox_lines (
    thread_id      INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    user_id        INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    repo_id        INTEGER NOT NULL,
    kind           INTEGER NOT NULL, -- the thread's
    event_id       INTEGER NOT NULL, -- the last to arrive
    shown_event_id INTEGER NOT NULL, -- the one that gives the sentence
    -- The line's place in the list: event_id << 20, which leaves room between events for snoozes that end.
    position       INTEGER NOT NULL,
    total          INTEGER NOT NULL,
    reasons        INTEGER NOT NULL,
    is_unread      INTEGER NOT NULL,
    is_saved       INTEGER NOT NULL DEFAULT 0,
    box            TEXT NOT NULL DEFAULT 'inbox', -- or 'snoozed' or 'done'
    wakes_at       INTEGER,
    -- The bot or muted person who alone made the line unread; -1 for several bots; else 0.
    voice          INTEGER NOT NULL,
    -- The thread is or was confidential or muted, so the line cannot be judged with others like it.
    is_apart       INTEGER NOT NULL,
    PRIMARY KEY (thread_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX inbox_lines_pile ON inbox_lines (user_id, box, is_unread, is_saved, repo_id, kind, reasons, voice, is_apart, position);
CREATE INDEX inbox_lines_waking ON inbox_lines (wakes_at) WHERE wakes_at IS NOT NULL;

-- A notification goes when its line does. Its event is not pruned before that.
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
CREATE INDEX mutes_bots ON mutes (is_bots, user_id) WHERE is_bots = 1;
CREATE INDEX mutes_expiry ON mutes (expires_at) WHERE expires_at IS NOT NULL;
