-- +goose Up
-- Only deliveries that have failed are in this index, so one that succeeds at once never writes to it.
DROP INDEX webhook_deliveries_tried;
CREATE INDEX webhook_deliveries_tried ON webhook_deliveries (webhook_id, attempts) WHERE due_at IS NOT NULL AND attempts > 0;
