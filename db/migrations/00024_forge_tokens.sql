-- +goose Up

-- A person's own token for a forge, and how far its polls have got.
CREATE TABLE forge_tokens (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id         INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    connection_id   INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    person_id       INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    secret          BLOB NOT NULL, -- sealed
    url             TEXT NOT NULL, -- the address that it was given for, and the only one that it is sent to
    limits          INTEGER NOT NULL,
    is_written_back INTEGER NOT NULL DEFAULT 1,
    created_at      INTEGER NOT NULL,
    expires_at      INTEGER,
    cursor          TEXT NOT NULL DEFAULT '',
    started_at      INTEGER, -- by the forge's clock: the first listing. What happened before it sends no mail
    listed_at       INTEGER, -- by the forge's clock: the last listing that was read to its end
    is_listing      INTEGER NOT NULL DEFAULT 1,
    is_importing    INTEGER NOT NULL DEFAULT 1,
    import_size     INTEGER NOT NULL DEFAULT 0,
    is_catching_up  INTEGER NOT NULL DEFAULT 0,
    turn            INTEGER NOT NULL DEFAULT 0, -- which upkeep comes next
    rounds          TEXT NOT NULL DEFAULT '', -- how far it has got in the lists of open pull requests
    interval_ms     INTEGER NOT NULL DEFAULT 0, -- that the forge asks for
    polled_at       INTEGER,
    poll_at         INTEGER NOT NULL,
    marks_at        INTEGER, -- no mark leaves before this
    resumes_at      INTEGER, -- no request is made before this
    due_at          INTEGER NOT NULL, -- when there is next anything to do
    failures        INTEGER NOT NULL DEFAULT 0,
    failing_at      INTEGER, -- the first failure of those in a row
    error           TEXT NOT NULL DEFAULT '',
    is_refused      INTEGER NOT NULL DEFAULT 0,
    UNIQUE (user_id, connection_id)
) STRICT;
CREATE INDEX forge_tokens_connection ON forge_tokens (connection_id);
CREATE INDEX forge_tokens_person ON forge_tokens (person_id);
CREATE INDEX forge_tokens_due ON forge_tokens (due_at);

-- A thread that a token's forge has listed. While it has a thread_id, the token's owner may read that thread.
CREATE TABLE token_threads (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    token_id        INTEGER NOT NULL REFERENCES forge_tokens ON DELETE CASCADE,
    user_id         INTEGER NOT NULL,
    forge_id        INTEGER NOT NULL, -- the repository's
    kind            INTEGER NOT NULL,
    number          INTEGER NOT NULL,
    thread_id       INTEGER REFERENCES threads ON DELETE CASCADE, -- none until it has been read, and after the forge has hidden it

    -- What the forge's inbox says of it. These times are the forge's.
    notification    BLOB NOT NULL, -- forge.Notification
    notification_id TEXT NOT NULL,
    notified_at     INTEGER,
    is_unread       INTEGER NOT NULL,
    is_listed       INTEGER NOT NULL, -- it has not dropped out of that inbox
    marked_at       INTEGER, -- when Belfry last marked it

    -- What waits to be done.
    due_at          INTEGER, -- when its history is to be read
    attempts        INTEGER NOT NULL,
    is_news         INTEGER NOT NULL, -- what is found is told, and not only stored
    is_import       INTEGER NOT NULL,
    is_brief        INTEGER NOT NULL, -- it gets a line without its history being read
    is_unread_again INTEGER NOT NULL,

    -- How far it has been read. These times are the forge's.
    news_at         INTEGER, -- what happened before this is not told
    settled_at      INTEGER, -- notified_at, when it was last read
    thread_at       INTEGER, -- the latest date known of the thread itself
    has_history     INTEGER NOT NULL,
    is_title_only   INTEGER NOT NULL, -- the forge lists it, and has never let the token read it

    checked_at      INTEGER, -- when the forge was last asked whether it may be read
    doubted_at      INTEGER, -- since when the forge has refused it, or 1 if the next poll is to ask whether it is hidden
    missed_at       INTEGER, -- when a list of open pull requests lacked it, though Belfry has it as one of them
    UNIQUE (token_id, forge_id, kind, number)
) STRICT;
CREATE INDEX token_threads_thread ON token_threads (thread_id, user_id);
CREATE INDEX token_threads_due ON token_threads (token_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX token_threads_to_read ON token_threads (token_id, is_import, coalesce(notified_at, thread_at)) WHERE due_at IS NOT NULL;
CREATE INDEX token_threads_doubted ON token_threads (token_id) WHERE doubted_at = 1;
CREATE INDEX token_threads_notified ON token_threads (token_id, notified_at);

-- What someone did to a line, to be done on the forge too. Without a due_at it waits for the forge's inbox to have news of the thread.
CREATE TABLE token_marks (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    token_id        INTEGER NOT NULL REFERENCES forge_tokens ON DELETE CASCADE,
    thread_id       INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    is_subscription INTEGER NOT NULL,
    mark            TEXT NOT NULL,
    event_id        INTEGER, -- the line's last event then. Later news makes a read or done void
    created_at      INTEGER NOT NULL,
    due_at          INTEGER,
    attempts        INTEGER NOT NULL DEFAULT 0,
    UNIQUE (thread_id, token_id, is_subscription)
) STRICT;
CREATE INDEX token_marks_due ON token_marks (token_id, due_at);

-- A thread that a token no longer gives access to. What it brought there has yet to be deleted.
CREATE TABLE token_leftovers (
    thread_id INTEGER NOT NULL,
    user_id   INTEGER NOT NULL,
    PRIMARY KEY (thread_id, user_id)
) STRICT, WITHOUT ROWID;

-- What is personal has been brought by people's own tokens alone. It stops being so when the team's webhook or sync brings it.
ALTER TABLE orgs ADD COLUMN is_personal INTEGER NOT NULL DEFAULT 0;
ALTER TABLE repos ADD COLUMN is_personal INTEGER NOT NULL DEFAULT 0;
ALTER TABLE threads ADD COLUMN is_personal INTEGER NOT NULL DEFAULT 0;
ALTER TABLE teams ADD COLUMN is_personal INTEGER NOT NULL DEFAULT 0;
ALTER TABLE team_members ADD COLUMN is_personal INTEGER NOT NULL DEFAULT 0;

-- An event that a person's own token brought is theirs alone.
ALTER TABLE events ADD COLUMN owner_user_id INTEGER REFERENCES users ON DELETE CASCADE;
-- The token was the first to bring it, so the team is still to be told when its own webhook or sync does.
ALTER TABLE events ADD COLUMN is_owed INTEGER NOT NULL DEFAULT 0;
-- That has happened, so it outlasts the token.
ALTER TABLE events ADD COLUMN is_shared INTEGER NOT NULL DEFAULT 0;
-- Its owner's timeline has another event that says the same, or they have no token for it any more.
ALTER TABLE events ADD COLUMN is_off_timeline INTEGER NOT NULL DEFAULT 0;
CREATE INDEX events_owner ON events (owner_user_id) WHERE owner_user_id IS NOT NULL;
CREATE INDEX events_owed ON events (thread_id, kind) WHERE is_owed = 1;

ALTER TABLE notices ADD COLUMN token_id INTEGER REFERENCES forge_tokens ON DELETE CASCADE;
CREATE INDEX notices_token ON notices (token_id);

-- +goose StatementBegin
CREATE TRIGGER person_unlinked AFTER UPDATE OF user_id ON people WHEN NEW.user_id IS NOT OLD.user_id BEGIN
    DELETE FROM forge_tokens WHERE person_id = NEW.id;
END;

CREATE TRIGGER forge_token_deleted AFTER DELETE ON forge_tokens BEGIN
    DELETE FROM team_members WHERE person_id = OLD.person_id AND is_personal;
END;

CREATE TRIGGER token_thread_deleted AFTER DELETE ON token_threads WHEN OLD.thread_id IS NOT NULL BEGIN
    INSERT INTO token_leftovers VALUES (OLD.thread_id, OLD.user_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER token_thread_hidden AFTER UPDATE OF thread_id ON token_threads WHEN OLD.thread_id IS NOT NULL AND NEW.thread_id IS NULL BEGIN
    INSERT INTO token_leftovers VALUES (OLD.thread_id, OLD.user_id) ON CONFLICT DO NOTHING;
END;

-- In a repository that the team has too, access through a token differs from thread to thread.
CREATE TRIGGER token_thread_read AFTER UPDATE OF thread_id ON token_threads WHEN NEW.thread_id IS NOT OLD.thread_id BEGIN
    UPDATE inbox_lines SET needs_row_check = 1
    WHERE thread_id = NEW.thread_id AND user_id = NEW.user_id AND repo_id IN (SELECT id FROM repos WHERE id = inbox_lines.repo_id AND NOT is_personal);
END;

CREATE TRIGGER repo_shared AFTER UPDATE OF is_personal ON repos WHEN OLD.is_personal AND NOT NEW.is_personal BEGIN
    UPDATE inbox_lines SET needs_row_check = 1 WHERE thread_id IN (SELECT id FROM threads WHERE repo_id = NEW.id);
END;

-- What the team learns later than a token did holds, until the forge has shown the token the thread again.
CREATE VIEW token_doubts AS SELECT 0 AS person_id, 0 AS repo_id;
CREATE TRIGGER token_doubted INSTEAD OF INSERT ON token_doubts BEGIN
    UPDATE token_threads SET doubted_at = 1 WHERE thread_id IS NOT NULL AND (token_id, forge_id) IN (
        SELECT k.id, r.forge_id FROM forge_tokens k CROSS JOIN repos r ON r.id = NEW.repo_id WHERE k.person_id = NEW.person_id
    );
END;

CREATE TRIGGER grant_deleted AFTER DELETE ON grants BEGIN
    INSERT INTO token_doubts VALUES (OLD.person_id, OLD.repo_id);
END;

CREATE TRIGGER grant_narrowed AFTER UPDATE ON grants WHEN OLD.kinds & ~NEW.kinds OR OLD.has_confidential > NEW.has_confidential BEGIN
    INSERT INTO token_doubts VALUES (OLD.person_id, OLD.repo_id);
END;

CREATE TRIGGER org_admin_deleted AFTER DELETE ON org_admins BEGIN
    INSERT INTO token_doubts SELECT OLD.person_id, id FROM repos WHERE org_id = OLD.org_id;
END;

CREATE TRIGGER repo_narrowed AFTER UPDATE OF public_kinds ON repos WHEN OLD.public_kinds & ~NEW.public_kinds AND NOT NEW.is_personal BEGIN
    INSERT INTO token_doubts SELECT person_id, NEW.id FROM forge_tokens WHERE connection_id = NEW.connection_id;
END;

CREATE TRIGGER thread_narrowed AFTER UPDATE OF is_confidential ON threads WHEN NEW.is_confidential > OLD.is_confidential BEGIN
    UPDATE token_threads SET doubted_at = 1 WHERE thread_id = NEW.id;
END;
-- +goose StatementEnd

-- Administrators have no access of their own to what is personal. In a repository that the team has too, a token
-- gives access only while it works and is not in doubt, since the team's news would go on coming without it.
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
        ELSE coalesce((SELECT g.permission FROM grants g WHERE g.repo_id = r.id AND g.person_id = p.id), r.public_kinds <> 0)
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
            ELSE EXISTS (SELECT 1 FROM grants g WHERE g.repo_id = r.id AND g.person_id = p.id AND g.kinds & iif(t.kind < 8, t.kind, iif(t.kind = 8, 1, 2)))
                OR EXISTS (SELECT 1 FROM org_admins oa WHERE oa.org_id = r.org_id AND oa.person_id = p.id)
        END
    )
END, 1, EXISTS (
    SELECT 1 FROM token_threads tt CROSS JOIN forge_tokens k ON k.id = tt.token_id
    WHERE tt.thread_id = t.id AND tt.user_id = u.id AND (r.is_personal OR NOT k.is_refused AND tt.doubted_at IS NULL)
));

DROP VIEW org_administrators;
CREATE VIEW org_administrators AS
SELECT o.id AS org_id, u.id AS user_id
FROM orgs o JOIN users u ON u.suspended_at IS NULL
WHERE NOT o.is_personal AND (u.is_admin OR EXISTS (
    SELECT 1 FROM people p JOIN org_admins oa ON oa.person_id = p.id WHERE p.user_id = u.id AND oa.org_id = o.id
));

DROP VIEW readable_notices;
CREATE VIEW readable_notices AS
SELECT n.id, n.user_id, n.topic, n.message, n.path, n.created_at, n.dismissed_at
FROM notices n JOIN users u ON u.id = n.user_id AND u.suspended_at IS NULL
WHERE u.is_admin OR n.token_id IS NOT NULL
    OR EXISTS (SELECT 1 FROM webhook_administrators wa WHERE wa.webhook_id = n.webhook_id AND wa.user_id = n.user_id);
