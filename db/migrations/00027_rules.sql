-- +goose Up
CREATE TABLE rules (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id           INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    position          INTEGER NOT NULL, -- in the person's list, from 1
    filter            TEXT NOT NULL,
    action            TEXT NOT NULL,
    is_even_addressed INTEGER NOT NULL
) STRICT;
CREATE INDEX rules_user ON rules (user_id, position);

CREATE TABLE views (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name    TEXT NOT NULL,
    filter  TEXT NOT NULL
) STRICT;
CREATE INDEX views_user ON views (user_id);

-- Every event is matched against everyone's rules, so they are kept in memory. These numbers say when
-- that copy is out of date: a person's changes with their rules and views, and that of user 0 with
-- anyone's. They are random, so that a change which is rolled back is never taken for a later one.
CREATE TABLE filter_versions (
    user_id INTEGER PRIMARY KEY,
    version INTEGER NOT NULL
) STRICT;

-- +goose StatementBegin
CREATE TRIGGER rule_added AFTER INSERT ON rules BEGIN
    REPLACE INTO filter_versions VALUES (0, random()), (NEW.user_id, random());
END;
CREATE TRIGGER rule_changed AFTER UPDATE ON rules BEGIN
    REPLACE INTO filter_versions VALUES (0, random()), (NEW.user_id, random());
END;
CREATE TRIGGER rule_deleted AFTER DELETE ON rules BEGIN
    UPDATE filter_versions SET version = random() WHERE user_id IN (0, OLD.user_id);
END;
CREATE TRIGGER view_added AFTER INSERT ON views BEGIN
    REPLACE INTO filter_versions VALUES (0, random()), (NEW.user_id, random());
END;
CREATE TRIGGER view_changed AFTER UPDATE ON views BEGIN
    REPLACE INTO filter_versions VALUES (0, random()), (NEW.user_id, random());
END;
CREATE TRIGGER view_deleted AFTER DELETE ON views BEGIN
    UPDATE filter_versions SET version = random() WHERE user_id IN (0, OLD.user_id);
END;
CREATE TRIGGER user_deleted AFTER DELETE ON users BEGIN
    DELETE FROM filter_versions WHERE user_id = OLD.id;
END;
-- +goose StatementEnd

-- All that a search asks of a thread itself, so that one can go through every thread quickly.
CREATE INDEX threads_searched ON threads (state, is_draft, kind, author_id, base_branch, labels, ref, title);

CREATE INDEX events_echoes ON events (thread_id) WHERE is_echo = 1;

ALTER TABLE notifications ADD COLUMN is_done_by_rule INTEGER NOT NULL DEFAULT 0;

-- The filter of the follow rule without which the person would not have been told.
ALTER TABLE deliveries ADD COLUMN followed_by TEXT NOT NULL DEFAULT '';
