-- +goose Up
-- These let a search of a large inbox start from the few threads that can match.
-- The collation keeps other statements off events_kind: SQLite would take a kind to be rare, and start their joins there.
CREATE INDEX events_kind ON events (kind COLLATE NOCASE, thread_id);
CREATE INDEX people_bots ON people (id) WHERE is_bot = 1;
CREATE INDEX threads_labelled ON threads (repo_id, labels) WHERE labels <> '';

-- A repository gets the next version whenever anyone may have lost access to it. A badge then checks
-- only the repositories with a higher version than it has seen, and not all of its own.
CREATE TABLE badge_repo_versions (
    version INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id INTEGER NOT NULL UNIQUE REFERENCES repos ON DELETE CASCADE
) STRICT;

-- Inserting a repository here gives it a new version.
CREATE VIEW badge_repo_doubts AS SELECT 0 AS repo_id;

DROP TRIGGER badge_repos_changed;
DROP TRIGGER badge_member_grants_changed;
DROP TRIGGER badge_member_grants_deleted;
DROP TRIGGER badge_team_grants_changed;
DROP TRIGGER badge_team_grants_deleted;

-- +goose StatementBegin
CREATE TRIGGER badge_repo_doubted INSTEAD OF INSERT ON badge_repo_doubts BEGIN
    DELETE FROM badge_repo_versions WHERE repo_id = NEW.repo_id;
    INSERT INTO badge_repo_versions (repo_id) SELECT id FROM repos WHERE id = NEW.repo_id;
END;

CREATE TRIGGER badge_repos_changed AFTER UPDATE OF org_id, connection_id, forge_id, public_kinds, is_personal ON repos
WHEN (OLD.org_id, OLD.connection_id, OLD.forge_id, OLD.public_kinds, OLD.is_personal)
    IS NOT (NEW.org_id, NEW.connection_id, NEW.forge_id, NEW.public_kinds, NEW.is_personal) BEGIN
    INSERT INTO badge_repo_doubts VALUES (OLD.id);
END;

CREATE TRIGGER badge_member_grants_changed AFTER UPDATE OF repo_id, org_id, permission, kinds ON member_grants
WHEN (OLD.repo_id, OLD.org_id, OLD.permission, OLD.kinds) IS NOT (NEW.repo_id, NEW.org_id, NEW.permission, NEW.kinds) BEGIN
    INSERT INTO badge_repo_doubts VALUES (OLD.repo_id);
END;

CREATE TRIGGER badge_member_grants_deleted AFTER DELETE ON member_grants BEGIN
    INSERT INTO badge_repo_doubts VALUES (OLD.repo_id);
END;

CREATE TRIGGER badge_team_grants_changed AFTER UPDATE OF repo_id, team_id, permission, kinds ON team_grants
WHEN (OLD.repo_id, OLD.team_id, OLD.permission, OLD.kinds) IS NOT (NEW.repo_id, NEW.team_id, NEW.permission, NEW.kinds) BEGIN
    INSERT INTO badge_repo_doubts VALUES (OLD.repo_id);
END;

CREATE TRIGGER badge_team_grants_deleted AFTER DELETE ON team_grants BEGIN
    INSERT INTO badge_repo_doubts VALUES (OLD.repo_id);
END;
-- +goose StatementEnd
