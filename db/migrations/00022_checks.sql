-- +goose Up

-- A check is known by its suite as well as its name. A check without a suite has 0. One that was
-- stored before Belfry kept suites has -1, and gives way to the next result of the same name.
ALTER TABLE checks RENAME TO checks_by_name;
CREATE TABLE checks (
    repo_id    INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    sha        TEXT NOT NULL,
    suite      INTEGER NOT NULL,
    is_suite   INTEGER NOT NULL, -- the result of the whole suite, of which there is one
    name       TEXT NOT NULL,
    workflow   TEXT NOT NULL,
    branch     TEXT NOT NULL, -- that it ran for; empty if the forge did not say
    state      TEXT NOT NULL,
    url        TEXT NOT NULL,
    sequence   INTEGER NOT NULL,
    is_dated   INTEGER NOT NULL, -- else updated_at is when it arrived
    updated_at INTEGER NOT NULL,
    PRIMARY KEY (repo_id, sha, suite, is_suite, name)
) STRICT, WITHOUT ROWID;
INSERT INTO checks SELECT repo_id, sha, -1, 0, name, '', '', state, url, 0, state <> 'pending', updated_at FROM checks_by_name;
DROP TABLE checks_by_name;
CREATE INDEX checks_age ON checks (updated_at);

-- The checks on a pull request's head that have been announced and have failed ever since.
-- A row without a name stands for a whole suite.
ALTER TABLE announced_checks RENAME TO announced_checks_by_name;
CREATE TABLE announced_checks (
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    sha       TEXT NOT NULL,
    suite     INTEGER NOT NULL,
    name      TEXT NOT NULL,
    PRIMARY KEY (thread_id, sha, suite, name)
) STRICT, WITHOUT ROWID;
INSERT INTO announced_checks SELECT thread_id, sha, -1, name FROM announced_checks_by_name WHERE name <> '';
INSERT OR IGNORE INTO announced_checks
SELECT c.thread_id, c.sha, s.suite_id, '' FROM announced_checks_by_name c JOIN announced_suites s ON s.thread_id = c.thread_id WHERE c.name = '';
-- A suite whose failure was announced becomes a result of its own.
INSERT OR IGNORE INTO checks
SELECT t.repo_id, a.sha, a.suite, 1, 'checks', '', '', 'failure', '', 0, 1, t.updated_at FROM announced_checks a JOIN threads t ON t.id = a.thread_id WHERE a.name = '';
DROP TABLE announced_checks_by_name;
DROP TABLE announced_suites;
