-- +goose Up
-- Only for those who have changed something. With no days there is no schedule.
CREATE TABLE notification_settings (
    user_id         INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    days            INTEGER NOT NULL, -- a sum: 1 Sunday, 2 Monday, … 64 Saturday
    start_minute    INTEGER NOT NULL,
    end_minute      INTEGER NOT NULL,
    break_through   TEXT NOT NULL,    -- topics, with spaces between
    dnd_ends_at     INTEGER,
    away_ends_at    INTEGER,
    has_digest      INTEGER NOT NULL,
    digest_minute   INTEGER NOT NULL,
    remind_after_ms INTEGER NOT NULL,
    remind_at       INTEGER           -- when to look for old review requests next
) STRICT;
CREATE INDEX notification_settings_reminders ON notification_settings (remind_at) WHERE remind_at IS NOT NULL;

-- Only departures from the defaults.
CREATE TABLE preferences (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    topic   TEXT NOT NULL,
    channel TEXT NOT NULL,
    mode    TEXT NOT NULL,
    PRIMARY KEY (user_id, topic, channel)
) STRICT, WITHOUT ROWID;

CREATE TABLE push_subscriptions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    endpoint   TEXT NOT NULL UNIQUE,
    p256dh     TEXT NOT NULL,
    auth       TEXT NOT NULL,
    label      TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX push_subscriptions_user ON push_subscriptions (user_id);

-- The browsers that have a message which another browser of the person still
-- waits for, so that its retry does not alert them again.
CREATE TABLE push_receipts (
    subscription_id INTEGER NOT NULL REFERENCES push_subscriptions ON DELETE CASCADE,
    message_id      TEXT NOT NULL,
    touched_at      INTEGER NOT NULL,
    PRIMARY KEY (subscription_id, message_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX push_receipts_age ON push_receipts (touched_at);

-- One notification on one channel: both the work to do and its log. A row waits while it has a due_at.
CREATE TABLE deliveries (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id        INTEGER REFERENCES users ON DELETE SET NULL,
    thread_id      INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    event_id       INTEGER, -- none in the reminder of a request that Belfry never announced
    channel        TEXT NOT NULL,
    reason         INTEGER NOT NULL,
    is_addressed   INTEGER NOT NULL,
    team           TEXT NOT NULL,
    is_reminder    INTEGER NOT NULL,
    status         TEXT NOT NULL,
    cause          TEXT NOT NULL,
    detail         TEXT NOT NULL,
    created_at     INTEGER NOT NULL,
    due_at         INTEGER,
    finished_at    INTEGER,
    message_id     TEXT NOT NULL DEFAULT '',
    address        TEXT NOT NULL DEFAULT '',
    is_burst_start INTEGER NOT NULL DEFAULT 0, -- a comment that left at once; those right after it are batched
    attempts       INTEGER NOT NULL DEFAULT 0,
    failed_at      INTEGER,                    -- the last failure, unless it was held since
    failing_ms     INTEGER NOT NULL DEFAULT 0, -- the time spent on retries before that
    CHECK ((due_at IS NULL) <> (finished_at IS NULL))
) STRICT;
-- One index serves a person's log and their lanes, because each such index costs a fan-out a page per person.
CREATE INDEX deliveries_user ON deliveries (user_id, due_at);
CREATE INDEX deliveries_thread ON deliveries (thread_id, user_id);
CREATE INDEX deliveries_due ON deliveries (channel, due_at, user_id) WHERE due_at IS NOT NULL;
CREATE INDEX deliveries_finished ON deliveries (finished_at) WHERE finished_at IS NOT NULL;

-- Single mails that are not about a thread. A row goes when it has left or is given up.
CREATE TABLE letters (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    content    BLOB NOT NULL, -- sealed, since it may hold a link that signs in
    created_at INTEGER NOT NULL,
    due_at     INTEGER NOT NULL,
    attempts   INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX letters_due ON letters (due_at);
