-- +goose Up
CREATE TABLE webhooks (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    org_id            INTEGER REFERENCES orgs ON DELETE CASCADE,
    repo_id           INTEGER REFERENCES repos ON DELETE CASCADE,
    sealed_url        BLOB NOT NULL, -- a URL may hold a password or a token
    is_path_secret    INTEGER NOT NULL,
    sealed_secret     BLOB NOT NULL,
    sealed_old_secret BLOB,
    rotated_at        INTEGER,
    events            TEXT NOT NULL, -- separated by spaces; * is all
    format            TEXT NOT NULL,
    is_insecure       INTEGER NOT NULL,
    is_active         INTEGER NOT NULL,
    disabled_because  TEXT NOT NULL DEFAULT '', -- set when it was Belfry that switched it off
    failures          INTEGER NOT NULL DEFAULT 0, -- in a row
    first_failed_at   INTEGER,
    problem           TEXT NOT NULL DEFAULT '', -- of the latest failure
    probe_at          INTEGER, -- set while the breaker is open
    creator_user_id   INTEGER REFERENCES users ON DELETE SET NULL,
    created_at        INTEGER NOT NULL,
    CHECK ((org_id IS NULL) <> (repo_id IS NULL))
) STRICT;
CREATE INDEX webhooks_creator ON webhooks (creator_user_id);
CREATE INDEX webhooks_org ON webhooks (org_id);
CREATE INDEX webhooks_repo ON webhooks (repo_id);

-- One per event, however many webhooks, retries and redeliveries send it.
CREATE TABLE webhook_payloads (
    id      INTEGER PRIMARY KEY,
    name    TEXT NOT NULL, -- the envelope's id
    message TEXT NOT NULL,
    body    BLOB NOT NULL
) STRICT;

CREATE TABLE webhook_deliveries (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    webhook_id      INTEGER NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    payload_id      INTEGER NOT NULL REFERENCES webhook_payloads,
    event           TEXT NOT NULL,
    status          TEXT NOT NULL, -- pending, delivered or failed
    attempts        INTEGER NOT NULL DEFAULT 0,
    problem         TEXT NOT NULL DEFAULT '', -- of the latest attempt
    is_redelivery   INTEGER NOT NULL,
    has_redelivery  INTEGER NOT NULL DEFAULT 0,
    due_at          INTEGER, -- set while pending
    first_failed_at INTEGER,
    created_at      INTEGER NOT NULL,
    finished_at     INTEGER
) STRICT;
CREATE INDEX webhook_deliveries_log ON webhook_deliveries (webhook_id, status);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (webhook_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX webhook_deliveries_tried ON webhook_deliveries (webhook_id, attempts) WHERE due_at IS NOT NULL;
CREATE INDEX webhook_deliveries_payload ON webhook_deliveries (payload_id);
CREATE INDEX webhook_deliveries_finished ON webhook_deliveries (finished_at) WHERE finished_at IS NOT NULL;

-- A payload goes with its last delivery, whether that is pruned or deleted with its owner.
-- +goose StatementBegin
CREATE TRIGGER webhook_payloads_release AFTER DELETE ON webhook_deliveries
BEGIN
    DELETE FROM webhook_payloads
    WHERE id = old.payload_id AND NOT EXISTS (SELECT 1 FROM webhook_deliveries WHERE payload_id = old.payload_id);
END;
-- +goose StatementEnd

CREATE TABLE webhook_attempts (
    id           INTEGER PRIMARY KEY,
    delivery_id  INTEGER NOT NULL REFERENCES webhook_deliveries ON DELETE CASCADE,
    number       INTEGER NOT NULL,
    started_at   INTEGER NOT NULL,
    microseconds INTEGER NOT NULL,
    url          TEXT NOT NULL,
    headers      TEXT NOT NULL,
    status       INTEGER NOT NULL,
    reply        TEXT NOT NULL,
    fault        TEXT NOT NULL,
    detail       TEXT NOT NULL
) STRICT;
CREATE INDEX webhook_attempts_delivery ON webhook_attempts (delivery_id);

-- Attempts counted by the quarter of an hour, which every zone's midnight falls on.
CREATE TABLE webhook_tallies (
    webhook_id INTEGER NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    began_at   INTEGER NOT NULL,
    succeeded  INTEGER NOT NULL,
    failed     INTEGER NOT NULL,
    PRIMARY KEY (webhook_id, began_at)
) STRICT, WITHOUT ROWID;
CREATE INDEX webhook_tallies_age ON webhook_tallies (began_at);
