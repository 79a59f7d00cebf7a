-- +goose Up
-- Set while a connection is read through its GitHub App. Its token then only says that the sync decides
-- who may read, and is sent nowhere.
ALTER TABLE connections ADD COLUMN has_app INTEGER NOT NULL DEFAULT 0;

-- A connection's GitHub App. It has a row from its creation on, and is put to use once it is installed.
CREATE TABLE github_apps (
    connection_id   INTEGER PRIMARY KEY REFERENCES connections ON DELETE CASCADE,
    forge_id        INTEGER NOT NULL,
    name            TEXT NOT NULL,
    page_path       TEXT NOT NULL, -- of its page on GitHub
    org_forge_id    INTEGER NOT NULL, -- of the organization that owns it
    org_name        TEXT NOT NULL,
    private_key     BLOB NOT NULL, -- sealed
    webhook_secret  BLOB NOT NULL, -- sealed
    client_id       TEXT NOT NULL,
    client_secret   BLOB NOT NULL, -- sealed

    -- What the last check found.
    installation_id INTEGER NOT NULL DEFAULT 0, -- 0 while it is not installed
    is_suspended    INTEGER NOT NULL DEFAULT 0,
    has_all_repos   INTEGER NOT NULL DEFAULT 0,
    lacks           TEXT NOT NULL DEFAULT '', -- permissions and events, one to a line
    hook_fault      TEXT NOT NULL DEFAULT '',
    error           TEXT NOT NULL DEFAULT '',

    check_at        INTEGER NOT NULL,
    unlimited_at    INTEGER, -- the end of a rate limit, which holds back the check
    mended_at       INTEGER, -- when Belfry last set the webhook's address and secret
    log_read_at     INTEGER, -- by GitHub's clock: how far the delivery log has been read
    redeliveries    INTEGER NOT NULL DEFAULT 0 -- how many Belfry has asked for
) STRICT;

-- The webhooks of an App that did not arrive, until Belfry has asked for them again.
CREATE TABLE missed_webhooks (
    connection_id INTEGER NOT NULL REFERENCES github_apps ON DELETE CASCADE,
    guid          TEXT NOT NULL,    -- the same for every attempt at one webhook
    forge_id      INTEGER NOT NULL, -- of the attempt that failed
    failed_at     INTEGER NOT NULL, -- by GitHub's clock
    PRIMARY KEY (connection_id, guid)
) STRICT, WITHOUT ROWID;
CREATE INDEX missed_webhooks_age ON missed_webhooks (connection_id, failed_at, forge_id);
