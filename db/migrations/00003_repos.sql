-- +goose Up
CREATE TABLE orgs (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    connection_id INTEGER REFERENCES connections ON DELETE CASCADE,
    forge_id      INTEGER NOT NULL,
    name          TEXT NOT NULL COLLATE NOCASE,
    slug          TEXT NOT NULL UNIQUE COLLATE NOCASE
) STRICT;
CREATE INDEX orgs_forge ON orgs (connection_id, forge_id);

CREATE TABLE org_admins (
    org_id    INTEGER NOT NULL REFERENCES orgs ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (org_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX org_admins_person ON org_admins (person_id);

CREATE TABLE teams (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    org_id   INTEGER NOT NULL REFERENCES orgs ON DELETE CASCADE,
    forge_id INTEGER NOT NULL,
    name     TEXT NOT NULL COLLATE NOCASE,
    UNIQUE (org_id, name)
) STRICT;

CREATE TABLE team_members (
    team_id   INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (team_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX team_members_person ON team_members (person_id);

-- A set of thread kinds is a sum: 1 issues, 2 pull requests, 4 releases.
CREATE TABLE repos (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    org_id        INTEGER NOT NULL REFERENCES orgs ON DELETE CASCADE,
    connection_id INTEGER REFERENCES connections ON DELETE CASCADE,
    forge_id      INTEGER NOT NULL,
    slug          TEXT NOT NULL UNIQUE COLLATE NOCASE,
    full_name     TEXT NOT NULL,
    is_private    INTEGER NOT NULL,
    public_kinds  INTEGER NOT NULL,
    forge_url     TEXT NOT NULL,
    UNIQUE (connection_id, forge_id)
) STRICT;
CREATE INDEX repos_org ON repos (org_id);
-- A pasted address finds its repository.
CREATE INDEX repos_forge_url ON repos (forge_url COLLATE NOCASE);
CREATE INDEX repos_full_name ON repos (full_name COLLATE NOCASE);

-- A local collaborator, or a reader whom the forge's API lists.
CREATE TABLE grants (
    repo_id          INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    person_id        INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    permission       INTEGER NOT NULL, -- 1 read, 2 write, 3 admin
    kinds            INTEGER NOT NULL,
    has_confidential INTEGER NOT NULL, -- the role suffices for confidential threads
    PRIMARY KEY (repo_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX grants_person ON grants (person_id);

-- A choice made in Belfry. With no kinds it is the choice not to watch.
CREATE TABLE watches (
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    kinds   INTEGER NOT NULL,
    PRIMARY KEY (repo_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX watches_user ON watches (user_id);

CREATE TABLE org_watches (
    org_id  INTEGER NOT NULL REFERENCES orgs ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    kinds   INTEGER NOT NULL,
    PRIMARY KEY (org_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX org_watches_user ON org_watches (user_id);

CREATE TABLE forge_watches (
    repo_id   INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (repo_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX forge_watches_person ON forge_watches (person_id);

-- A choice about the repository outranks one about its organization, which outranks the forge's.
CREATE VIEW watchers AS
SELECT w.repo_id, w.user_id, w.kinds FROM watches w
UNION ALL
SELECT r.id, ow.user_id, ow.kinds
FROM repos r JOIN org_watches ow ON ow.org_id = r.org_id
WHERE NOT EXISTS (SELECT 1 FROM watches w WHERE w.repo_id = r.id AND w.user_id = ow.user_id)
UNION ALL
SELECT r.id, p.user_id, 7
FROM repos r JOIN forge_watches fw ON fw.repo_id = r.id JOIN people p ON p.id = fw.person_id
WHERE p.user_id IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM watches w WHERE w.repo_id = r.id AND w.user_id = p.user_id)
  AND NOT EXISTS (SELECT 1 FROM org_watches ow WHERE ow.org_id = r.org_id AND ow.user_id = p.user_id);
