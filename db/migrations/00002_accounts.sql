-- +goose Up
-- Times are Unix milliseconds throughout.
CREATE TABLE connections (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL UNIQUE COLLATE NOCASE,
    kind       TEXT NOT NULL,
    url        TEXT NOT NULL,
    secret     BLOB NOT NULL, -- sealed
    token      BLOB,          -- sealed
    created_at INTEGER NOT NULL
) STRICT;

-- An account has the id of its local person.
CREATE TABLE users (
    id           INTEGER PRIMARY KEY,
    login        TEXT NOT NULL UNIQUE COLLATE NOCASE,
    email        TEXT NOT NULL COLLATE NOCASE,
    timezone     TEXT NOT NULL,
    is_admin     INTEGER NOT NULL,
    suspended_at INTEGER,
    created_at   INTEGER NOT NULL
) STRICT;
CREATE INDEX users_email ON users (email);

-- Whoever acts: an account on a forge, or (with no connection) a Belfry account.
CREATE TABLE people (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    connection_id INTEGER REFERENCES connections ON DELETE CASCADE,
    forge_id      INTEGER NOT NULL,
    login         TEXT NOT NULL COLLATE NOCASE,
    is_bot        INTEGER NOT NULL,
    user_id       INTEGER REFERENCES users ON DELETE SET NULL,
    UNIQUE (connection_id, forge_id)
) STRICT;
CREATE INDEX people_user ON people (user_id, connection_id);
CREATE INDEX people_login ON people (login, connection_id);

CREATE TABLE passwords (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    hash    BLOB NOT NULL
) STRICT;

CREATE TABLE sessions (
    hash       BLOB PRIMARY KEY,
    user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_user ON sessions (user_id);

CREATE TABLE api_tokens (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name       TEXT NOT NULL,
    hash       BLOB NOT NULL UNIQUE,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX api_tokens_user ON api_tokens (user_id);

-- Links that work once.
CREATE TABLE links (
    hash       BLOB PRIMARY KEY,
    purpose    TEXT NOT NULL,
    user_id    INTEGER REFERENCES users ON DELETE CASCADE,
    email      TEXT NOT NULL DEFAULT '', -- the address that the link confirms
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX links_user ON links (user_id);

-- Who has lately had Belfry mail a link. A row goes when it is an hour old and another comes.
CREATE TABLE link_requests (
    subject    BLOB NOT NULL, -- a hash, since a stranger may have typed anything
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX link_requests_subject ON link_requests (subject);
CREATE INDEX link_requests_age ON link_requests (created_at);

CREATE TABLE idempotency_keys (
    user_id     INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name        TEXT NOT NULL,
    fingerprint BLOB NOT NULL,
    answer      BLOB NOT NULL,
    expires_at  INTEGER NOT NULL,
    PRIMARY KEY (user_id, name)
) STRICT;
CREATE INDEX idempotency_keys_expiry ON idempotency_keys (expires_at);

CREATE TABLE notices (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id      INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    topic        TEXT NOT NULL,
    message      TEXT NOT NULL,
    path         TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    dismissed_at INTEGER,
    UNIQUE (topic, user_id)
) STRICT;
CREATE INDEX notices_user ON notices (user_id);
