-- +goose Up
-- Only deliveries that have failed are in this index, so one that succeeds at once never writes to it.
DROP INDEX webhook_deliveries_tried;
CREATE INDEX webhook_deliveries_tried ON webhook_deliveries (webhook_id, attempts) WHERE due_at IS NOT NULL AND attempts > 0;

-- An event wrote a page of this index for each of its webhooks. Deliveries now enter it as they end, many at a time.
DROP INDEX webhook_deliveries_event;
CREATE INDEX webhook_deliveries_event ON webhook_deliveries (event COLLATE NOCASE, webhook_id) WHERE finished_at IS NOT NULL;

-- A search reads this index for the repositories that are in the inbox. While it began with the state, SQLite started other joins with every open thread.
DROP INDEX threads_searched;
CREATE INDEX threads_searched ON threads (repo_id, title, kind, ref, state, is_draft, author_id, base_branch, labels);
