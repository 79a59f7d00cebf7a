-- +goose Up
-- A connection has a row here while it has an API token.
CREATE TABLE syncs (
    connection_id    INTEGER PRIMARY KEY REFERENCES connections ON DELETE CASCADE,
    whole_at         INTEGER NOT NULL, -- when everything is next read
    narrow_at        INTEGER,          -- when the repositories that something waits for are
    unlimited_at     INTEGER,          -- the end of a rate limit, which holds back both
    synced_at        INTEGER,
    forge_at         INTEGER,          -- by the forge's clock: the last whole survey, or else the first contact
    failing_at       INTEGER,          -- the first failure of those in a row
    failures         INTEGER NOT NULL DEFAULT 0,
    error            TEXT NOT NULL DEFAULT '',
    gaps             TEXT NOT NULL DEFAULT '', -- one to a line
    token_expires_at INTEGER
) STRICT;

-- The repositories whose readers have been read. Times are by the forge's clock.
CREATE TABLE synced_repos (
    repo_id       INTEGER PRIMARY KEY REFERENCES repos ON DELETE CASCADE,
    news_at       INTEGER NOT NULL, -- what happened before this is history
    caught_up_at  INTEGER,
    is_behind     INTEGER NOT NULL DEFAULT 0 -- it wants a catch-up before the next whole sync
) STRICT;

-- What a forge said that waits for a sync to say who may hear it.
CREATE TABLE deferred_changes (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    connection_id INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    forge_id      INTEGER NOT NULL, -- the repository's
    number        INTEGER NOT NULL, -- the thread's
    changes       BLOB NOT NULL,
    digest        BLOB, -- of the webhook that brought them, if one did
    created_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX deferred_changes_thread ON deferred_changes (connection_id, forge_id, number);

-- The organizations' webhooks to Belfry that the token has seen.
CREATE TABLE forge_hooks (
    org_id INTEGER PRIMARY KEY REFERENCES orgs ON DELETE CASCADE,
    fault  TEXT NOT NULL
) STRICT;

CREATE TABLE oauth_apps (
    connection_id INTEGER PRIMARY KEY REFERENCES connections ON DELETE CASCADE,
    client_id     TEXT NOT NULL,
    client_secret BLOB NOT NULL -- sealed
) STRICT;

-- The id is 0 until a sync has seen the organization. From then on the name follows a rename.
CREATE TABLE admitted_orgs (
    connection_id INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    name          TEXT NOT NULL COLLATE NOCASE,
    forge_id      INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (connection_id, name)
) STRICT, WITHOUT ROWID;

-- Who belongs to an admitted organization. A sync that was reading while someone signed in must not undo that.
CREATE TABLE admissions (
    person_id    INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    signed_in_at INTEGER
) STRICT;

-- The accounts made by signing in through a forge. One is suspended as a leaver while left_at equals its suspended_at.
CREATE TABLE forge_accounts (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    left_at INTEGER
) STRICT;
