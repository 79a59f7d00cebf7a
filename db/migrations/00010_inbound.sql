-- +goose Up
-- The last few webhooks of each connection. The digest is of the body, which is not kept.
CREATE TABLE inbound_log (
    id            INTEGER PRIMARY KEY,
    connection_id INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    delivery      TEXT NOT NULL,
    digest        BLOB NOT NULL,
    event         TEXT NOT NULL,
    subject       TEXT NOT NULL,
    outcome       TEXT NOT NULL,
    detail        TEXT NOT NULL,
    received_at   INTEGER NOT NULL
) STRICT;
CREATE INDEX inbound_log_connection ON inbound_log (connection_id, id, digest);

-- The other tables let a late or repeated payload be told from news. Their times are the forge's.

-- When a repository's name and visibility were last described.
CREATE TABLE forge_repos (
    repo_id INTEGER PRIMARY KEY REFERENCES repos ON DELETE CASCADE,
    seen_at INTEGER NOT NULL
) STRICT;

-- Whom the newest payload lists as assigned, announced or not.
CREATE TABLE forge_assignees (
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    listed_at INTEGER NOT NULL,
    PRIMARY KEY (thread_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX forge_assignees_person ON forge_assignees (person_id);

-- The last time that someone was asked for a review, even if a request was open already.
CREATE TABLE forge_asks (
    thread_id       INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    person_id       INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    actor_id        INTEGER REFERENCES people ON DELETE SET NULL,
    asked_at        INTEGER NOT NULL,
    is_through_team INTEGER NOT NULL,
    PRIMARY KEY (thread_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX forge_asks_person ON forge_asks (person_id);
CREATE INDEX forge_asks_actor ON forge_asks (actor_id);

-- A review has a forge_id of 0 while it is known only from a webhook that gave none.
CREATE TABLE forge_reviews (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id   INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    person_id   INTEGER REFERENCES people ON DELETE CASCADE,
    verdict     TEXT NOT NULL,
    forge_id    INTEGER NOT NULL,
    happened_at INTEGER NOT NULL,
    received_at INTEGER NOT NULL -- by Belfry's clock
) STRICT;
CREATE INDEX forge_reviews_thread ON forge_reviews (thread_id);
CREATE INDEX forge_reviews_person ON forge_reviews (person_id);

-- A deleted thread or, with a kind and number of 0, a deleted repository.
CREATE TABLE forge_deletions (
    connection_id INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    forge_id      INTEGER NOT NULL, -- of the repository
    kind          INTEGER NOT NULL,
    number        INTEGER NOT NULL,
    deleted_at    INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL, -- by Belfry's clock
    PRIMARY KEY (connection_id, forge_id, kind, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX forge_deletions_expiry ON forge_deletions (expires_at);

-- The repositories that have lost old threads to pruning. With a thread goes the record of
-- what was announced on it, so nothing that the forge dates before this moment is news.
CREATE TABLE pruned_repos (
    repo_id   INTEGER PRIMARY KEY REFERENCES repos ON DELETE CASCADE,
    pruned_at INTEGER NOT NULL
) STRICT;
