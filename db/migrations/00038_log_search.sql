-- +goose Up
-- The thread that a payload is about, as people write it: acme/api and #12, !12 or v1.2.0. It is text, since a relay
-- passes on webhooks about threads that Belfry does not store.
ALTER TABLE webhook_payloads ADD COLUMN repo_name TEXT NOT NULL DEFAULT '' COLLATE NOCASE;
ALTER TABLE webhook_payloads ADD COLUMN thread_ref TEXT NOT NULL DEFAULT '' COLLATE NOCASE;

-- A thread may have been deleted or moved since, so the envelope is asked first wherever it can tell.
UPDATE webhook_payloads AS p SET (repo_name, thread_ref) = (
    SELECT coalesce((SELECT r.full_name FROM repos r WHERE r.id = e.json ->> '$.repository.id'), e.json ->> '$.repository.full_name', ''),
        coalesce(CASE
            WHEN e.json ->> '$.subject.forge_url' LIKE '%/merge_requests/' || (e.json ->> '$.subject.number') THEN '!' || (e.json ->> '$.subject.number')
            WHEN e.json ->> '$.subject.type' IN ('issue', 'pull_request', 'discussion') THEN '#' || (e.json ->> '$.subject.number')
            ELSE coalesce(e.json ->> '$.details.tag_name', (SELECT t.ref FROM threads t WHERE t.id = e.json ->> '$.subject.id'))
        END, '')
    FROM (SELECT CAST(p.body AS TEXT) AS json) e
) WHERE json_valid(CAST(p.body AS TEXT));

CREATE INDEX webhook_payloads_thread ON webhook_payloads (thread_ref, repo_name) WHERE thread_ref <> '';
CREATE INDEX webhook_payloads_name ON webhook_payloads (name COLLATE NOCASE);
CREATE INDEX relayed_payloads_delivery ON relayed_payloads (forge_delivery COLLATE NOCASE);
-- Without the status, so that an attempt does not write to it. The event comes first, so that only a search by event chooses it.
CREATE INDEX webhook_deliveries_event ON webhook_deliveries (event COLLATE NOCASE, webhook_id);
