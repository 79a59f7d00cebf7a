-- +goose Up
-- A listener is a webhook whose deliveries `belfry listen` fetches, on the machine of this name. Belfry never connects to its URL.
ALTER TABLE webhooks ADD COLUMN listener_machine TEXT NOT NULL DEFAULT '';
-- Names the one running command that may fetch them. It is empty once that has stopped.
ALTER TABLE webhooks ADD COLUMN listener_run TEXT NOT NULL DEFAULT '';
ALTER TABLE webhooks ADD COLUMN listener_seen_at INTEGER;
-- The same bytes as sealed_secret, while that is one that Belfry made for the command to print.
ALTER TABLE webhooks ADD COLUMN listener_secret BLOB;
CREATE INDEX webhooks_listeners ON webhooks (listener_seen_at) WHERE listener_seen_at IS NOT NULL;
