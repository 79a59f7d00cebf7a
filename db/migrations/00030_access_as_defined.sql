-- +goose Up
-- Access is stored as the forge defines it: for an organization's members, for a team, or for one person.

-- A restricted member gets nothing from being one.
CREATE TABLE org_members (
    org_id        INTEGER NOT NULL REFERENCES orgs ON DELETE CASCADE,
    person_id     INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    is_restricted INTEGER NOT NULL,
    PRIMARY KEY (org_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX org_members_person ON org_members (person_id);

-- What every member of the repository's organization may do in it.
CREATE TABLE member_grants (
    repo_id    INTEGER PRIMARY KEY REFERENCES repos ON DELETE CASCADE,
    org_id     INTEGER NOT NULL REFERENCES orgs ON DELETE CASCADE,
    permission INTEGER NOT NULL,
    kinds      INTEGER NOT NULL,
    is_base    INTEGER NOT NULL -- it comes from the base permission, and not just from the repository's visibility
) STRICT;
CREATE INDEX member_grants_org ON member_grants (org_id);

CREATE TABLE team_grants (
    repo_id    INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    team_id    INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    permission INTEGER NOT NULL,
    kinds      INTEGER NOT NULL,
    PRIMARY KEY (repo_id, team_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX team_grants_team ON team_grants (team_id);

-- A forge's grant that is not direct is one for which it gave no reason. So any removal of that person may have ended it.
ALTER TABLE grants ADD COLUMN is_direct INTEGER NOT NULL DEFAULT 0;

-- Someone whose access a webhook has closed, and who may still have another way in. It lasts until the repository's access is read again.
CREATE TABLE access_doubts (
    repo_id   INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (repo_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX access_doubts_person ON access_doubts (person_id);

-- The same for someone who may still be in a team, until its members are read again.
CREATE TABLE team_doubts (
    team_id   INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (team_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX team_doubts_person ON team_doubts (person_id);

CREATE VIEW doubted_readers AS
SELECT d.repo_id, d.person_id FROM access_doubts d
UNION ALL
SELECT g.repo_id, d.person_id FROM team_grants g JOIN team_doubts d ON d.team_id = g.team_id;

-- Every way in which a person may get into a repository, apart from administering its organization. Use it only
-- with one of the two ids, and not under an aggregate in a correlated subquery, for which SQLite would build all of it.
CREATE VIEW repo_grants AS
SELECT g.repo_id, g.person_id, g.permission, g.kinds FROM grants g
UNION ALL
SELECT mg.repo_id, om.person_id, mg.permission, mg.kinds FROM member_grants mg JOIN org_members om ON om.org_id = mg.org_id AND NOT om.is_restricted
UNION ALL
SELECT tg.repo_id, tm.person_id, tg.permission, tg.kinds FROM team_grants tg JOIN team_members tm ON tm.team_id = tg.team_id AND NOT tm.is_personal;

DROP VIEW repo_permissions;
CREATE VIEW repo_permissions AS
SELECT r.id AS repo_id, u.id AS user_id, CAST(coalesce(nullif(CASE WHEN r.is_personal THEN 0 WHEN u.is_admin THEN 3 ELSE (
    SELECT max(CASE
        WHEN EXISTS (SELECT 1 FROM connections c WHERE c.id = r.connection_id AND c.token IS NULL)
            THEN r.public_kinds <> 0 OR EXISTS (
                SELECT 1 FROM participants pa CROSS JOIN threads t ON t.id = pa.thread_id
                WHERE pa.person_id = p.id AND pa.reasons & 39 AND t.repo_id = r.id AND NOT t.is_personal
            )
        WHEN EXISTS (SELECT 1 FROM org_admins oa WHERE oa.org_id = r.org_id AND oa.person_id = p.id) THEN 3
        ELSE coalesce(
            (SELECT g.permission FROM repo_grants g WHERE g.repo_id = r.id AND g.person_id = p.id ORDER BY g.permission DESC LIMIT 1),
            r.public_kinds <> 0
        )
    END)
    FROM people p WHERE p.user_id = u.id AND p.connection_id IS r.connection_id
) END, 0), EXISTS (
    SELECT 1 FROM forge_tokens k CROSS JOIN token_threads tt ON tt.token_id = k.id AND tt.forge_id = r.forge_id
    WHERE k.user_id = u.id AND k.connection_id = r.connection_id AND tt.thread_id IS NOT NULL
      AND (r.is_personal OR NOT k.is_refused AND tt.doubted_at IS NULL)
)) AS INTEGER) AS permission
FROM repos r JOIN users u ON u.suspended_at IS NULL;

DROP VIEW thread_readers;
CREATE VIEW thread_readers AS
SELECT t.id AS thread_id, u.id AS user_id
FROM threads t JOIN repos r ON r.id = t.repo_id JOIN users u ON u.suspended_at IS NULL
WHERE iif(CASE
    WHEN t.is_personal THEN 0
    WHEN u.is_admin THEN 1
    WHEN t.kind = 64 THEN EXISTS (SELECT 1 FROM repo_permissions rp WHERE rp.repo_id = r.id AND rp.user_id = u.id AND rp.permission = 3)
    WHEN t.is_confidential THEN EXISTS (SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = t.id AND tc.user_id = u.id)
    WHEN r.connection_id IS NULL AND r.public_kinds & iif(t.kind < 8, t.kind, iif(t.kind = 8, 1, 2)) THEN 1
    ELSE EXISTS (
        SELECT 1 FROM people p
        WHERE p.user_id = u.id AND p.connection_id IS r.connection_id AND CASE
            WHEN r.public_kinds & iif(t.kind < 8, t.kind, iif(t.kind = 8, 1, 2)) THEN 1
            WHEN EXISTS (SELECT 1 FROM connections c WHERE c.id = r.connection_id AND c.token IS NULL)
                THEN EXISTS (SELECT 1 FROM participants pa WHERE pa.thread_id = t.id AND pa.person_id = p.id AND pa.reasons & 39)
            ELSE EXISTS (SELECT 1 FROM repo_grants g WHERE g.repo_id = r.id AND g.person_id = p.id AND g.kinds & iif(t.kind < 8, t.kind, iif(t.kind = 8, 1, 2)))
                OR EXISTS (SELECT 1 FROM org_admins oa WHERE oa.org_id = r.org_id AND oa.person_id = p.id)
        END
    )
END, 1, EXISTS (
    SELECT 1 FROM token_threads tt CROSS JOIN forge_tokens k ON k.id = tt.token_id
    WHERE tt.thread_id = t.id AND tt.user_id = u.id AND (r.is_personal OR NOT k.is_refused AND tt.doubted_at IS NULL)
));

-- The organizations whose members have been read.
CREATE TABLE synced_orgs (
    org_id     INTEGER PRIMARY KEY REFERENCES orgs ON DELETE CASCADE,
    permission INTEGER NOT NULL, -- the base permission, which every member has in every repository; 0 for none
    has_base   INTEGER NOT NULL, -- the forge has said what that is
    is_current INTEGER NOT NULL  -- all its members were read in the latest survey
) STRICT;

-- What the sync knows of a team.
CREATE TABLE synced_teams (
    team_id         INTEGER PRIMARY KEY REFERENCES teams ON DELETE CASCADE,
    parent_forge_id INTEGER NOT NULL, -- its members count as members of that team too; 0 for none
    is_read         INTEGER NOT NULL  -- its members have been read
) STRICT;

INSERT INTO synced_teams SELECT t.id, 0, 1 FROM teams t JOIN orgs o ON o.id = t.org_id JOIN syncs s ON s.connection_id = o.connection_id WHERE NOT t.is_personal;

-- A repository is listed long before its access is read, if the organization is large.
ALTER TABLE synced_repos ADD COLUMN is_read INTEGER NOT NULL DEFAULT 1;
-- What the latest survey's list said of it. It is quiet if nothing is open there.
ALTER TABLE synced_repos ADD COLUMN is_listed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE synced_repos ADD COLUMN is_quiet INTEGER NOT NULL DEFAULT 0;
ALTER TABLE synced_repos ADD COLUMN active_at INTEGER;
-- Something has happened to it since its last turn.
ALTER TABLE synced_repos ADD COLUMN is_changed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE synced_repos ADD COLUMN turn_at INTEGER;
-- The latest sync gave it no turn, so its readers and watchers may be out of date.
ALTER TABLE synced_repos ADD COLUMN is_skipped INTEGER NOT NULL DEFAULT 0;
-- The start of the period in which catch-ups have found nothing. Asking from there again gets a free "not modified".
ALTER TABLE synced_repos ADD COLUMN unchanged_at INTEGER;
-- The threads that an unfinished catch-up has stored, as JSON.
ALTER TABLE synced_repos ADD COLUMN progress BLOB;

-- What is left of the sync that is under way.
CREATE TABLE sync_steps (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    connection_id INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    kind          INTEGER NOT NULL, -- the lowest goes first
    org           TEXT NOT NULL COLLATE NOCASE,
    forge_id      INTEGER NOT NULL, -- of a team or a repository
    is_deep       INTEGER NOT NULL DEFAULT 0,
    is_done       INTEGER NOT NULL DEFAULT 0, -- an organization's step is kept, so that it is not added again
    found_id      INTEGER NOT NULL DEFAULT 0, -- the id of the organization that has that name
    UNIQUE (connection_id, kind, org, forge_id)
) STRICT;
CREATE INDEX sync_steps_next ON sync_steps (connection_id, is_done, kind, id);

-- What the token may not read.
CREATE TABLE sync_gaps (
    connection_id INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    forge_id      INTEGER NOT NULL, -- of the repository; 0 for anything else
    message       TEXT NOT NULL,
    PRIMARY KEY (connection_id, forge_id, message)
) STRICT, WITHOUT ROWID;

-- When the organizations are next read, even though the repositories of the last sync are still taking turns.
ALTER TABLE syncs ADD COLUMN survey_at INTEGER;
-- When the latest survey began, by Belfry's clock and by the forge's.
ALTER TABLE syncs ADD COLUMN survey_began_at INTEGER;
ALTER TABLE syncs ADD COLUMN survey_forge_at INTEGER;
-- When the sync that is under way goes on. None if no sync is under way.
ALTER TABLE syncs ADD COLUMN resumes_at INTEGER;
-- The partial syncs that have failed in a row. A full sync that works does not end their failure.
ALTER TABLE syncs ADD COLUMN partial_failures INTEGER NOT NULL DEFAULT 0;
-- The first step that has failed since the latest survey began.
ALTER TABLE syncs ADD COLUMN step_error TEXT NOT NULL DEFAULT '';

-- It would like fresh lists, but goes by the stored ones if the forge gives none.
ALTER TABLE deferred_changes ADD COLUMN is_optional INTEGER NOT NULL DEFAULT 0;
CREATE INDEX deferred_changes_order ON deferred_changes (connection_id);
CREATE INDEX teams_forge ON teams (org_id, forge_id);

-- A forge's answers, for conditional requests. They hold only the fields that Belfry reads, and no text of a comment or description.
CREATE TABLE forge_answers (
    id            INTEGER PRIMARY KEY,
    connection_id INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    request       TEXT NOT NULL,
    used_at       INTEGER NOT NULL,
    answer        BLOB NOT NULL,
    UNIQUE (connection_id, request)
) STRICT;
CREATE INDEX forge_answers_used ON forge_answers (used_at);

-- +goose StatementBegin
CREATE TRIGGER repo_transferred AFTER UPDATE OF org_id ON repos WHEN NEW.org_id <> OLD.org_id BEGIN
    DELETE FROM member_grants WHERE repo_id = NEW.id;
    DELETE FROM team_grants WHERE repo_id = NEW.id;
    UPDATE synced_repos SET is_read = 0, is_changed = 1 WHERE repo_id = NEW.id;
END;

-- As for grants, a loss of access puts what own tokens have brought in doubt.
CREATE TRIGGER org_member_deleted AFTER DELETE ON org_members WHEN EXISTS (SELECT 1 FROM forge_tokens WHERE person_id = OLD.person_id) BEGIN
    INSERT INTO token_doubts SELECT OLD.person_id, id FROM repos WHERE org_id = OLD.org_id AND NOT is_personal;
END;

CREATE TRIGGER org_member_restricted AFTER UPDATE ON org_members WHEN NEW.is_restricted > OLD.is_restricted BEGIN
    INSERT INTO token_doubts SELECT OLD.person_id, repo_id FROM member_grants WHERE org_id = OLD.org_id;
END;

CREATE TRIGGER team_member_deleted AFTER DELETE ON team_members WHEN EXISTS (SELECT 1 FROM forge_tokens WHERE person_id = OLD.person_id) BEGIN
    INSERT INTO token_doubts SELECT OLD.person_id, repo_id FROM team_grants WHERE team_id = OLD.team_id;
END;

CREATE TRIGGER team_deleted BEFORE DELETE ON teams BEGIN
    DELETE FROM team_grants WHERE team_id = OLD.id;
END;

CREATE TRIGGER team_grant_deleted AFTER DELETE ON team_grants BEGIN
    INSERT INTO token_doubts SELECT k.person_id, OLD.repo_id FROM team_members m CROSS JOIN forge_tokens k ON k.person_id = m.person_id WHERE m.team_id = OLD.team_id;
END;

CREATE TRIGGER team_grant_narrowed AFTER UPDATE ON team_grants WHEN OLD.kinds & ~NEW.kinds BEGIN
    INSERT INTO token_doubts SELECT k.person_id, OLD.repo_id FROM team_members m CROSS JOIN forge_tokens k ON k.person_id = m.person_id WHERE m.team_id = OLD.team_id;
END;

CREATE TRIGGER member_grant_deleted AFTER DELETE ON member_grants BEGIN
    UPDATE token_threads SET doubted_at = 1 WHERE thread_id IN (SELECT id FROM threads WHERE repo_id = OLD.repo_id);
END;
-- +goose StatementEnd
