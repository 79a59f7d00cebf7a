-- +goose Up
CREATE TABLE threads (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id         INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    kind            INTEGER NOT NULL,
    number          INTEGER NOT NULL,
    ref             TEXT NOT NULL,
    title           TEXT NOT NULL,
    state           TEXT NOT NULL,
    is_draft        INTEGER NOT NULL,
    is_confidential INTEGER NOT NULL,
    head_sha        TEXT NOT NULL,
    author_id       INTEGER REFERENCES people ON DELETE SET NULL,
    forge_url       TEXT NOT NULL,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL, -- by the forge's clock, for a connected thread
    UNIQUE (repo_id, kind, number)
) STRICT;
CREATE INDEX threads_head ON threads (repo_id, head_sha);
CREATE INDEX threads_author ON threads (author_id, state);
-- A repository's page lists and counts its threads from this alone.
CREATE INDEX threads_listed ON threads (repo_id, id, kind, state);

-- Text is kept for local threads only.
CREATE TABLE descriptions (
    thread_id INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    body      TEXT NOT NULL
) STRICT;

CREATE TABLE comments (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id   INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    author_id   INTEGER REFERENCES people ON DELETE SET NULL,
    body        TEXT NOT NULL,
    is_internal INTEGER NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX comments_thread ON comments (thread_id, is_internal);
CREATE INDEX comments_author ON comments (author_id);

CREATE TABLE reviews (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id  INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    author_id  INTEGER REFERENCES people ON DELETE SET NULL,
    verdict    TEXT NOT NULL,
    body       TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX reviews_thread ON reviews (thread_id);
CREATE INDEX reviews_author ON reviews (author_id);

CREATE TABLE checks (
    repo_id    INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    sha        TEXT NOT NULL,
    name       TEXT NOT NULL,
    state      TEXT NOT NULL,
    url        TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    PRIMARY KEY (repo_id, sha, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX checks_age ON checks (updated_at);

-- Who is subscribed, and why. Reasons are a sum: 1 review requested, 2 assigned, 4 author,
-- 8 mentioned, 16 team mentioned, 32 participating, 64 watching.
CREATE TABLE participants (
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    reasons   INTEGER NOT NULL,
    PRIMARY KEY (thread_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX participants_person ON participants (person_id);

CREATE TABLE unsubscribes (
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    user_id   INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (thread_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX unsubscribes_user ON unsubscribes (user_id);

-- The next three tables hold what has been announced, which is less than what is known.
CREATE TABLE assignees (
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (thread_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX assignees_person ON assignees (person_id);

CREATE TABLE review_requests (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id  INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    person_id  INTEGER REFERENCES people ON DELETE CASCADE,
    team_id    INTEGER REFERENCES teams ON DELETE CASCADE,
    actor_id   INTEGER REFERENCES people ON DELETE SET NULL, -- who brought it to its state
    state      TEXT NOT NULL,
    changed_at INTEGER NOT NULL,
    CHECK ((person_id IS NULL) <> (team_id IS NULL)),
    UNIQUE (thread_id, person_id),
    UNIQUE (thread_id, team_id)
) STRICT;
CREATE INDEX review_requests_person ON review_requests (person_id, state);
CREATE INDEX review_requests_team ON review_requests (team_id, state);
CREATE INDEX review_requests_actor ON review_requests (actor_id);

CREATE TABLE announcements (
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    fact      TEXT NOT NULL,
    PRIMARY KEY (thread_id, fact)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id   INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    actor_id    INTEGER REFERENCES people ON DELETE SET NULL,
    details     TEXT NOT NULL,
    is_echo     INTEGER NOT NULL,
    is_internal INTEGER NOT NULL,
    happened_at INTEGER NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX events_thread ON events (thread_id);
CREATE INDEX events_actor ON events (actor_id);

-- The review requests that wait on an account, directly (with no team) or through a team.
CREATE VIEW open_requests AS
SELECT rr.thread_id, p.user_id, rr.team_id, rr.actor_id, rr.changed_at
FROM review_requests rr
JOIN threads t ON t.id = rr.thread_id
JOIN people p ON p.id = rr.person_id
WHERE rr.state = 'open' AND t.state = 'open'
UNION ALL
SELECT rr.thread_id, p.user_id, rr.team_id, rr.actor_id, rr.changed_at
FROM review_requests rr
JOIN threads t ON t.id = rr.thread_id
JOIN team_members m ON m.team_id = rr.team_id
JOIN people p ON p.id = m.person_id
WHERE rr.state = 'open' AND t.state = 'open' AND p.id IS NOT t.author_id;
