-- +goose Up

-- A notice goes with what it is about. One about a webhook is for those who administer
-- that, and any other is for Belfry's administrators.
ALTER TABLE notices ADD COLUMN webhook_id INTEGER REFERENCES webhooks ON DELETE CASCADE;
ALTER TABLE notices ADD COLUMN connection_id INTEGER REFERENCES connections ON DELETE CASCADE;
ALTER TABLE notices ADD COLUMN about_user_id INTEGER REFERENCES users ON DELETE CASCADE;
CREATE INDEX notices_webhook ON notices (webhook_id);
CREATE INDEX notices_connection ON notices (connection_id);
CREATE INDEX notices_about_user ON notices (about_user_id);

UPDATE notices SET
    webhook_id = (SELECT w.id FROM webhooks w WHERE topic = 'webhook:' || w.id),
    connection_id = (SELECT c.id FROM connections c WHERE topic LIKE 'sync ' || c.id || ' %'),
    about_user_id = (SELECT u.id FROM users u WHERE topic = 'leaver ' || u.id);
DELETE FROM notices WHERE coalesce(webhook_id, connection_id, about_user_id) IS NULL AND topic NOT LIKE 'outage:%';

-- The mail that tells of a notice leaves only while its recipient may read the notice.
ALTER TABLE system_mails ADD COLUMN notice_id INTEGER REFERENCES notices ON DELETE CASCADE;
CREATE INDEX system_mails_notice ON system_mails (notice_id);

-- The login outlives the account, so that a notice can still name it.
ALTER TABLE webhooks ADD COLUMN creator_login TEXT NOT NULL DEFAULT '';
UPDATE webhooks SET creator_login = coalesce((SELECT u.login FROM users u WHERE u.id = creator_user_id), '');
-- The administrators have been told that the webhook is on and its creator no longer administers it.
ALTER TABLE webhooks ADD COLUMN is_orphaned INTEGER NOT NULL DEFAULT 0;

CREATE VIEW webhook_administrators AS
SELECT w.id AS webhook_id, u.id AS user_id
FROM webhooks w JOIN users u
WHERE EXISTS (SELECT 1 FROM org_administrators oa WHERE oa.org_id = w.org_id AND oa.user_id = u.id)
    OR EXISTS (SELECT 1 FROM repo_permissions rp WHERE rp.repo_id = w.repo_id AND rp.user_id = u.id AND rp.permission = 3);

CREATE VIEW readable_notices AS
SELECT n.id, n.user_id, n.topic, n.message, n.path, n.created_at, n.dismissed_at
FROM notices n JOIN users u ON u.id = n.user_id AND u.suspended_at IS NULL
WHERE u.is_admin OR EXISTS (SELECT 1 FROM webhook_administrators wa WHERE wa.webhook_id = n.webhook_id AND wa.user_id = n.user_id);
