-- +goose Up
-- The forge whose webhooks a relay passes on. A relay with no organization and no repository is the whole connection's.
ALTER TABLE webhooks ADD COLUMN connection_id INTEGER REFERENCES connections ON DELETE CASCADE;
CREATE INDEX webhooks_connection ON webhooks (connection_id, org_id, repo_id);

-- The slug of the repository or organization that a relay is for, while Belfry has yet to hear of it.
-- Until then the relay belongs to its organization or its connection.
ALTER TABLE webhooks ADD COLUMN awaited_slug TEXT NOT NULL DEFAULT '' COLLATE NOCASE;

ALTER TABLE webhooks ADD COLUMN sealed_headers BLOB; -- a JSON object
ALTER TABLE webhooks ADD COLUMN is_ordered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE webhook_deliveries ADD COLUMN is_skipped INTEGER NOT NULL DEFAULT 0;

-- SQLite has no statement that changes a CHECK. Its manual gives this way for a change that leaves the rows as they are.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql,
    'CHECK ((org_id IS NULL) <> (repo_id IS NULL))',
    'CHECK ((org_id IS NULL OR repo_id IS NULL) AND coalesce(org_id, repo_id, connection_id) IS NOT NULL)')
WHERE type = 'table' AND name = 'webhooks';
PRAGMA writable_schema = RESET;

CREATE INDEX webhooks_awaited ON webhooks (awaited_slug) WHERE awaited_slug <> '';

DROP VIEW webhook_administrators;
CREATE VIEW webhook_administrators AS
SELECT w.id AS webhook_id, u.id AS user_id
FROM webhooks w JOIN users u
WHERE EXISTS (SELECT 1 FROM org_administrators oa WHERE oa.org_id = w.org_id AND oa.user_id = u.id)
    OR EXISTS (SELECT 1 FROM repo_permissions rp WHERE rp.repo_id = w.repo_id AND rp.user_id = u.id AND rp.permission = 3)
    OR (w.org_id IS NULL AND w.repo_id IS NULL AND u.is_admin AND u.suspended_at IS NULL);

-- The length of a payload's body in relayed_parts. It is 0 for an envelope.
ALTER TABLE webhook_payloads ADD COLUMN relayed_size INTEGER NOT NULL DEFAULT 0;

-- A forge's webhook, once for all the relays that pass it on.
CREATE TABLE relayed_payloads (
    payload_id     INTEGER PRIMARY KEY REFERENCES webhook_payloads ON DELETE CASCADE,
    fingerprint    BLOB, -- the same for a repeat; none if the forge gave no delivery id
    forge_delivery TEXT NOT NULL,
    headers        TEXT NOT NULL -- a JSON object, without the forge's signature or token
) STRICT;
CREATE INDEX relayed_payloads_fingerprint ON relayed_payloads (fingerprint) WHERE fingerprint IS NOT NULL;

-- Its body. SQLite and its driver each copy a value whole, so a large body is in several parts, each sealed by itself.
CREATE TABLE relayed_parts (
    id         INTEGER PRIMARY KEY,
    payload_id INTEGER NOT NULL REFERENCES relayed_payloads ON DELETE CASCADE,
    sealed     BLOB NOT NULL
) STRICT;
CREATE INDEX relayed_parts_payload ON relayed_parts (payload_id);

-- A relay passes to its repository or organization when the team's webhook or sync first brings that.
-- +goose StatementBegin
CREATE TRIGGER relays_of_new_repo AFTER INSERT ON repos WHEN NOT NEW.is_personal BEGIN
    UPDATE webhooks SET repo_id = NEW.id, org_id = NULL, awaited_slug = ''
    WHERE awaited_slug <> '' AND awaited_slug = NEW.slug AND connection_id = NEW.connection_id AND coalesce(org_id, NEW.org_id) = NEW.org_id;
END;

CREATE TRIGGER relays_of_changed_repo AFTER UPDATE OF slug, is_personal ON repos WHEN NOT NEW.is_personal BEGIN
    UPDATE webhooks SET repo_id = NEW.id, org_id = NULL, awaited_slug = ''
    WHERE awaited_slug <> '' AND awaited_slug = NEW.slug AND connection_id = NEW.connection_id AND coalesce(org_id, NEW.org_id) = NEW.org_id;
END;

CREATE TRIGGER relays_of_new_org AFTER INSERT ON orgs WHEN NOT NEW.is_personal BEGIN
    UPDATE webhooks SET org_id = NEW.id, awaited_slug = iif(awaited_slug LIKE '%/%', NEW.slug || substr(awaited_slug, instr(awaited_slug, '/')), '')
    WHERE connection_id = NEW.connection_id AND awaited_slug <> ''
      AND coalesce(org_id = NEW.id, substr(awaited_slug, 1, instr(awaited_slug || '/', '/') - 1) = NEW.slug COLLATE NOCASE);
END;

CREATE TRIGGER relays_of_changed_org AFTER UPDATE OF slug, is_personal ON orgs WHEN NOT NEW.is_personal BEGIN
    UPDATE webhooks SET org_id = NEW.id, awaited_slug = iif(awaited_slug LIKE '%/%', NEW.slug || substr(awaited_slug, instr(awaited_slug, '/')), '')
    WHERE connection_id = NEW.connection_id AND awaited_slug <> ''
      AND coalesce(org_id = NEW.id, substr(awaited_slug, 1, instr(awaited_slug || '/', '/') - 1) = NEW.slug COLLATE NOCASE);
END;
-- +goose StatementEnd
