-- +goose Up

-- When a delivery fell due, once it has been tried. Each attempt moves due_at.
ALTER TABLE deliveries ADD COLUMN queued_at INTEGER;
UPDATE deliveries SET queued_at = coalesce(failed_at, due_at) - failing_ms WHERE due_at IS NOT NULL AND cause IN ('retry', 'outage');

-- A channel has a row while its latest attempt has failed.
CREATE TABLE channel_faults (
    channel    TEXT PRIMARY KEY,
    failures   INTEGER NOT NULL, -- in a row
    problem    TEXT NOT NULL,    -- of the latest
    failed_at  INTEGER NOT NULL, -- the latest
    down_since INTEGER           -- set while the fault is its server's
) STRICT, WITHOUT ROWID;
