-- +goose Up
-- A pile is the lines of one inbox that no filter, mute or rule of access can tell apart. Counts
-- add up piles and lists merge the piles' newest lines, so neither slows down as an inbox grows.
-- Only the triggers below write here.
CREATE TABLE inbox_piles (
    user_id   INTEGER NOT NULL,
    box       TEXT NOT NULL,
    is_unread INTEGER NOT NULL,
    is_saved  INTEGER NOT NULL,
    repo_id   INTEGER NOT NULL,
    kind      INTEGER NOT NULL,
    reasons   INTEGER NOT NULL,
    voice     INTEGER NOT NULL,
    is_apart  INTEGER NOT NULL,
    lines     INTEGER NOT NULL,
    PRIMARY KEY (user_id, box, is_unread, is_saved, repo_id, kind, reasons, voice, is_apart)
) STRICT, WITHOUT ROWID;

-- +goose StatementBegin
CREATE TRIGGER inbox_line_added AFTER INSERT ON inbox_lines BEGIN
    INSERT INTO inbox_piles VALUES (NEW.user_id, NEW.box, NEW.is_unread, NEW.is_saved, NEW.repo_id, NEW.kind, NEW.reasons, NEW.voice, NEW.is_apart, 1)
    ON CONFLICT DO UPDATE SET lines = lines + 1;
END;

CREATE TRIGGER inbox_line_changed AFTER UPDATE ON inbox_lines
WHEN (OLD.box, OLD.is_unread, OLD.is_saved, OLD.repo_id, OLD.kind, OLD.reasons, OLD.voice, OLD.is_apart)
  <> (NEW.box, NEW.is_unread, NEW.is_saved, NEW.repo_id, NEW.kind, NEW.reasons, NEW.voice, NEW.is_apart)
BEGIN
    DELETE FROM inbox_piles WHERE lines = 1 AND (user_id, box, is_unread, is_saved, repo_id, kind, reasons, voice, is_apart)
        = (OLD.user_id, OLD.box, OLD.is_unread, OLD.is_saved, OLD.repo_id, OLD.kind, OLD.reasons, OLD.voice, OLD.is_apart);
    UPDATE inbox_piles SET lines = lines - 1 WHERE (user_id, box, is_unread, is_saved, repo_id, kind, reasons, voice, is_apart)
        = (OLD.user_id, OLD.box, OLD.is_unread, OLD.is_saved, OLD.repo_id, OLD.kind, OLD.reasons, OLD.voice, OLD.is_apart);
    INSERT INTO inbox_piles VALUES (NEW.user_id, NEW.box, NEW.is_unread, NEW.is_saved, NEW.repo_id, NEW.kind, NEW.reasons, NEW.voice, NEW.is_apart, 1)
    ON CONFLICT DO UPDATE SET lines = lines + 1;
END;

CREATE TRIGGER inbox_line_deleted AFTER DELETE ON inbox_lines BEGIN
    DELETE FROM inbox_piles WHERE lines = 1 AND (user_id, box, is_unread, is_saved, repo_id, kind, reasons, voice, is_apart)
        = (OLD.user_id, OLD.box, OLD.is_unread, OLD.is_saved, OLD.repo_id, OLD.kind, OLD.reasons, OLD.voice, OLD.is_apart);
    UPDATE inbox_piles SET lines = lines - 1 WHERE (user_id, box, is_unread, is_saved, repo_id, kind, reasons, voice, is_apart)
        = (OLD.user_id, OLD.box, OLD.is_unread, OLD.is_saved, OLD.repo_id, OLD.kind, OLD.reasons, OLD.voice, OLD.is_apart);
END;

CREATE TRIGGER thread_made_confidential AFTER UPDATE OF is_confidential ON threads
WHEN NEW.is_confidential AND NOT OLD.is_confidential BEGIN
    UPDATE inbox_lines SET is_apart = 1 WHERE thread_id = NEW.id;
END;

CREATE TRIGGER thread_muted AFTER INSERT ON mutes WHEN NEW.thread_id IS NOT NULL BEGIN
    UPDATE inbox_lines SET is_apart = 1 WHERE thread_id = NEW.thread_id AND user_id = NEW.user_id;
END;

CREATE TRIGGER actor_muted AFTER INSERT ON mutes WHEN NEW.actor_id IS NOT NULL BEGIN
    UPDATE inbox_lines SET voice = NEW.actor_id WHERE user_id = NEW.user_id AND is_unread AND NOT EXISTS (
        SELECT 1 FROM notifications n JOIN events e ON e.id = n.event_id
        WHERE n.thread_id = inbox_lines.thread_id AND n.user_id = NEW.user_id AND NOT n.is_read AND e.actor_id IS NOT NEW.actor_id
    );
END;
-- +goose StatementEnd

-- Each person's latest action on their inbox, with what its lines were before, for undo.
CREATE TABLE triages (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    verb     TEXT NOT NULL,
    lines    INTEGER NOT NULL DEFAULT 0,
    wakes_at INTEGER
) STRICT;
CREATE INDEX triages_user ON triages (user_id);

CREATE TABLE triaged_lines (
    triage_id             INTEGER NOT NULL REFERENCES triages ON DELETE CASCADE,
    thread_id             INTEGER NOT NULL,
    position              INTEGER NOT NULL,
    box                   TEXT NOT NULL,
    is_saved              INTEGER NOT NULL,
    wakes_at              INTEGER,
    first_unread_event_id INTEGER, -- none if the line was read
    PRIMARY KEY (triage_id, thread_id)
) STRICT, WITHOUT ROWID;
