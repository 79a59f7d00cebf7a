-- +goose Up

-- A branch moved from one commit to another. The default branch's head is worked out from
-- these, since they may arrive in any order. The branch is empty for the head of a pull request.
CREATE TABLE pushes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id    INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    branch     TEXT NOT NULL,
    sha        TEXT NOT NULL,
    before_sha TEXT NOT NULL, -- empty if it is not known
    actor_id   INTEGER REFERENCES people ON DELETE SET NULL,
    title      TEXT NOT NULL,
    url        TEXT NOT NULL,
    pushed_at  INTEGER NOT NULL, -- or the commit's date, where the forge gives no other
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX pushes_commit ON pushes (repo_id, sha);
CREATE INDEX pushes_branch ON pushes (repo_id, branch, pushed_at);
CREATE INDEX pushes_actor ON pushes (actor_id);
CREATE INDEX pushes_age ON pushes (created_at);

-- A repository whose default branch is failing, with the thread that is open about it.
CREATE TABLE red_branches (
    repo_id      INTEGER PRIMARY KEY REFERENCES repos ON DELETE CASCADE,
    thread_id    INTEGER NOT NULL UNIQUE REFERENCES threads ON DELETE CASCADE,
    taker_id     INTEGER REFERENCES users ON DELETE SET NULL, -- who is on it
    taken_at     INTEGER,
    untaken_at   INTEGER, -- since when nobody has been on it; none if the team is not to be told
    settles_at   INTEGER  -- when the branch counts as passing, if no further result comes
) STRICT;
CREATE INDEX red_branches_taker ON red_branches (taker_id);

-- The checks that failed while a build's thread was open: model.BuildFailures.
CREATE TABLE builds (
    thread_id INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    failures  TEXT NOT NULL
) STRICT;

-- The team that is told of a failing default branch that nobody has taken.
CREATE TABLE escalations (
    repo_id  INTEGER PRIMARY KEY REFERENCES repos ON DELETE CASCADE,
    team_id  INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    after_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX escalations_team ON escalations (team_id);
