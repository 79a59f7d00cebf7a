-- +goose Up
-- A person's log comes first, and then each channel's waiting rows, so that one channel's lane never steps over another's.
DROP INDEX deliveries_user;
CREATE INDEX deliveries_user ON deliveries (user_id, iif(due_at IS NULL, '', channel), due_at);

-- A lane whose person has changed their settings, and which has yet to work out again when its rows are due.
-- A further change gives the row a new id.
CREATE TABLE retimes (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    channel TEXT NOT NULL,
    UNIQUE (user_id, channel)
) STRICT;
CREATE INDEX retimes_channel ON retimes (channel);

-- The badge remembers which of a person's unread lines they could not read, and checks only those again while their
-- version stays the same. It changes whenever they may have lost access, and when a line joins the badge without
-- a new event, whose fan-out would have checked it. The row of user 0 counts for everyone.
CREATE TABLE badge_versions (
    user_id INTEGER PRIMARY KEY,
    version INTEGER NOT NULL
) STRICT;

-- Inserting a user here gives them a new version.
CREATE VIEW badge_doubts AS SELECT 0 AS user_id;

-- +goose StatementBegin
CREATE TRIGGER badge_doubted INSTEAD OF INSERT ON badge_doubts WHEN NEW.user_id = 0 OR EXISTS (SELECT 1 FROM users WHERE id = NEW.user_id) BEGIN
    INSERT INTO badge_versions VALUES (NEW.user_id, random()) ON CONFLICT DO UPDATE SET version = excluded.version;
END;

CREATE TRIGGER badge_line_returned AFTER UPDATE OF box, is_unread ON inbox_lines
WHEN NEW.event_id <= OLD.event_id AND NEW.is_unread AND NEW.box = 'inbox' AND NOT (OLD.is_unread AND OLD.box = 'inbox') BEGIN
    INSERT INTO badge_doubts VALUES (NEW.user_id);
END;

-- The rest watch all that the view thread_readers reads, in which a new row can only give access.
-- TestTheBadgeHearsOfEveryLossOfAccess fails when it reads something that they do not watch.
CREATE TRIGGER badge_users_deleted AFTER DELETE ON users BEGIN
    DELETE FROM badge_versions WHERE user_id = OLD.id;
END;

CREATE TRIGGER badge_users_changed AFTER UPDATE OF is_admin, suspended_at ON users
WHEN (OLD.is_admin, OLD.suspended_at) IS NOT (NEW.is_admin, NEW.suspended_at) BEGIN
    INSERT INTO badge_doubts VALUES (OLD.id);
END;

CREATE TRIGGER badge_people_changed AFTER UPDATE OF user_id, connection_id ON people
WHEN (OLD.user_id, OLD.connection_id) IS NOT (NEW.user_id, NEW.connection_id) BEGIN
    INSERT INTO badge_doubts VALUES (OLD.user_id);
END;

CREATE TRIGGER badge_people_deleted AFTER DELETE ON people BEGIN
    INSERT INTO badge_doubts VALUES (OLD.user_id);
END;

CREATE TRIGGER badge_connections_changed AFTER UPDATE OF token ON connections
WHEN (OLD.token IS NULL) <> (NEW.token IS NULL) BEGIN
    INSERT INTO badge_doubts VALUES (0);
END;

CREATE TRIGGER badge_repos_changed AFTER UPDATE OF org_id, connection_id, forge_id, public_kinds, is_personal ON repos
WHEN (OLD.org_id, OLD.connection_id, OLD.forge_id, OLD.public_kinds, OLD.is_personal)
    IS NOT (NEW.org_id, NEW.connection_id, NEW.forge_id, NEW.public_kinds, NEW.is_personal) BEGIN
    INSERT INTO badge_doubts VALUES (0);
END;

CREATE TRIGGER badge_threads_changed AFTER UPDATE OF repo_id, kind, is_confidential, is_personal ON threads
WHEN (OLD.repo_id, OLD.kind, OLD.is_confidential, OLD.is_personal) IS NOT (NEW.repo_id, NEW.kind, NEW.is_confidential, NEW.is_personal) BEGIN
    INSERT INTO badge_doubts SELECT user_id FROM inbox_lines WHERE thread_id = OLD.id;
END;

CREATE TRIGGER badge_participants_changed AFTER UPDATE OF thread_id, person_id, reasons ON participants
WHEN (OLD.thread_id, OLD.person_id) IS NOT (NEW.thread_id, NEW.person_id) OR OLD.reasons & ~NEW.reasons BEGIN
    INSERT INTO badge_doubts SELECT user_id FROM people WHERE id = OLD.person_id;
END;

CREATE TRIGGER badge_participants_deleted AFTER DELETE ON participants BEGIN
    INSERT INTO badge_doubts SELECT user_id FROM people WHERE id = OLD.person_id;
END;

CREATE TRIGGER badge_grants_changed AFTER UPDATE OF repo_id, person_id, permission, kinds, has_confidential ON grants
WHEN (OLD.repo_id, OLD.person_id, OLD.permission, OLD.kinds, OLD.has_confidential)
    IS NOT (NEW.repo_id, NEW.person_id, NEW.permission, NEW.kinds, NEW.has_confidential) BEGIN
    INSERT INTO badge_doubts SELECT user_id FROM people WHERE id = OLD.person_id;
END;

CREATE TRIGGER badge_grants_deleted AFTER DELETE ON grants BEGIN
    INSERT INTO badge_doubts SELECT user_id FROM people WHERE id = OLD.person_id;
END;

CREATE TRIGGER badge_org_admins_changed AFTER UPDATE OF org_id, person_id ON org_admins
WHEN (OLD.org_id, OLD.person_id) IS NOT (NEW.org_id, NEW.person_id) BEGIN
    INSERT INTO badge_doubts SELECT user_id FROM people WHERE id = OLD.person_id;
END;

CREATE TRIGGER badge_org_admins_deleted AFTER DELETE ON org_admins BEGIN
    INSERT INTO badge_doubts SELECT user_id FROM people WHERE id = OLD.person_id;
END;

CREATE TRIGGER badge_org_members_changed AFTER UPDATE OF org_id, person_id, is_restricted ON org_members
WHEN (OLD.org_id, OLD.person_id, OLD.is_restricted) IS NOT (NEW.org_id, NEW.person_id, NEW.is_restricted) BEGIN
    INSERT INTO badge_doubts SELECT user_id FROM people WHERE id = OLD.person_id;
END;

CREATE TRIGGER badge_org_members_deleted AFTER DELETE ON org_members BEGIN
    INSERT INTO badge_doubts SELECT user_id FROM people WHERE id = OLD.person_id;
END;

CREATE TRIGGER badge_team_members_changed AFTER UPDATE OF team_id, person_id, is_personal ON team_members
WHEN (OLD.team_id, OLD.person_id, OLD.is_personal) IS NOT (NEW.team_id, NEW.person_id, NEW.is_personal) BEGIN
    INSERT INTO badge_doubts SELECT user_id FROM people WHERE id = OLD.person_id;
END;

CREATE TRIGGER badge_team_members_deleted AFTER DELETE ON team_members BEGIN
    INSERT INTO badge_doubts SELECT user_id FROM people WHERE id = OLD.person_id;
END;

CREATE TRIGGER badge_member_grants_changed AFTER UPDATE OF repo_id, org_id, permission, kinds ON member_grants
WHEN (OLD.repo_id, OLD.org_id, OLD.permission, OLD.kinds) IS NOT (NEW.repo_id, NEW.org_id, NEW.permission, NEW.kinds) BEGIN
    INSERT INTO badge_doubts VALUES (0);
END;

CREATE TRIGGER badge_member_grants_deleted AFTER DELETE ON member_grants BEGIN
    INSERT INTO badge_doubts VALUES (0);
END;

CREATE TRIGGER badge_team_grants_changed AFTER UPDATE OF repo_id, team_id, permission, kinds ON team_grants
WHEN (OLD.repo_id, OLD.team_id, OLD.permission, OLD.kinds) IS NOT (NEW.repo_id, NEW.team_id, NEW.permission, NEW.kinds) BEGIN
    INSERT INTO badge_doubts VALUES (0);
END;

CREATE TRIGGER badge_team_grants_deleted AFTER DELETE ON team_grants BEGIN
    INSERT INTO badge_doubts VALUES (0);
END;

CREATE TRIGGER badge_forge_tokens_changed AFTER UPDATE OF user_id, connection_id, is_refused ON forge_tokens
WHEN (OLD.user_id, OLD.connection_id, OLD.is_refused) IS NOT (NEW.user_id, NEW.connection_id, NEW.is_refused) BEGIN
    INSERT INTO badge_doubts VALUES (OLD.user_id);
END;

CREATE TRIGGER badge_forge_tokens_deleted AFTER DELETE ON forge_tokens BEGIN
    INSERT INTO badge_doubts VALUES (OLD.user_id);
END;

CREATE TRIGGER badge_token_threads_changed AFTER UPDATE OF token_id, user_id, forge_id, thread_id, doubted_at ON token_threads
WHEN OLD.thread_id IS NOT NULL AND (OLD.token_id, OLD.user_id, OLD.forge_id, OLD.thread_id, OLD.doubted_at)
    IS NOT (NEW.token_id, NEW.user_id, NEW.forge_id, NEW.thread_id, NEW.doubted_at) BEGIN
    INSERT INTO badge_doubts VALUES (OLD.user_id);
END;

CREATE TRIGGER badge_token_threads_deleted AFTER DELETE ON token_threads BEGIN
    INSERT INTO badge_doubts VALUES (OLD.user_id);
END;

-- As before, but it passes over the lines that were marked ahead of the mute.
DROP TRIGGER actor_muted;
CREATE TRIGGER actor_muted AFTER INSERT ON mutes WHEN NEW.actor_id IS NOT NULL BEGIN
    UPDATE inbox_lines SET sole_actor_id = NEW.actor_id WHERE user_id = NEW.user_id AND is_unread AND sole_actor_id <> NEW.actor_id AND NOT EXISTS (
        SELECT 1 FROM notifications n JOIN events e ON e.id = n.event_id
        WHERE n.thread_id = inbox_lines.thread_id AND n.user_id = NEW.user_id AND NOT n.is_read AND e.actor_id IS NOT NEW.actor_id
    );
END;
-- +goose StatementEnd
