-- +goose Up
-- What a chat service needs beside its URL.
ALTER TABLE webhooks ADD COLUMN sealed_token BLOB;
ALTER TABLE webhooks ADD COLUMN room TEXT NOT NULL DEFAULT '';
ALTER TABLE webhooks ADD COLUMN is_private_shown INTEGER NOT NULL DEFAULT 0;

-- When the whole burst of the service's rate limit is free again.
ALTER TABLE webhooks ADD COLUMN burst_free_at INTEGER;
-- When the message that has failed is tried again. Those behind it wait until then, to stay in order.
ALTER TABLE webhooks ADD COLUMN hold_ends_at INTEGER;

-- The reminder. There is none while it has no days.
ALTER TABLE webhooks ADD COLUMN reminder_days INTEGER NOT NULL DEFAULT 0;
ALTER TABLE webhooks ADD COLUMN reminder_minute INTEGER NOT NULL DEFAULT 0;
ALTER TABLE webhooks ADD COLUMN reminder_timezone TEXT NOT NULL DEFAULT '';
ALTER TABLE webhooks ADD COLUMN reminder_age_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE webhooks ADD COLUMN reminder_due_at INTEGER;
CREATE INDEX webhooks_reminder ON webhooks (reminder_due_at) WHERE reminder_due_at IS NOT NULL;

-- Set on a reminder that was dropped before it could be delivered.
ALTER TABLE webhook_deliveries ADD COLUMN is_outdated INTEGER NOT NULL DEFAULT 0;

-- The message for a place that anyone can read. It is empty if the message itself may be shown there.
ALTER TABLE webhook_payloads ADD COLUMN discreet_message TEXT NOT NULL DEFAULT '';
ALTER TABLE webhook_waits ADD COLUMN discreet_message TEXT NOT NULL DEFAULT '';
