-- +goose Up
-- What is deleted is first hidden and marked, and its rows then go in slices. A repository or a
-- webhook is moved to an organization that is made for the purpose, and goes with that.
ALTER TABLE connections ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE users ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE orgs ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE webhooks ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0;
CREATE INDEX users_deleted ON users (is_deleted) WHERE is_deleted = 1;
CREATE INDEX orgs_deleted ON orgs (is_deleted) WHERE is_deleted = 1;

-- A sync, a poll or a webhook that was under way must not bring a deleted connection's repositories back.
-- +goose StatementBegin
CREATE TRIGGER org_of_deleted_connection BEFORE INSERT ON orgs WHEN (SELECT is_deleted FROM connections WHERE id = NEW.connection_id) BEGIN
    SELECT RAISE(ABORT, 'the connection has been deleted');
END;

-- As before, but a token that a deletion has stopped is left to its purge, since it may hold very many threads.
DROP TRIGGER person_unlinked;
CREATE TRIGGER person_unlinked AFTER UPDATE OF user_id ON people WHEN NEW.user_id IS NOT OLD.user_id BEGIN
    DELETE FROM forge_tokens WHERE person_id = NEW.id AND length(secret) > 0;
END;
-- +goose StatementEnd

-- As before, but nobody reads a thread of a deleted repository. That is one which is personal and has no connection.
DROP VIEW thread_readers;
CREATE VIEW thread_readers AS
SELECT t.id AS thread_id, u.id AS user_id
FROM threads t JOIN repos r ON r.id = t.repo_id AND (r.connection_id IS NOT NULL OR NOT r.is_personal)
JOIN users u ON u.suspended_at IS NULL
WHERE iif(CASE
    WHEN t.is_personal THEN 0
    WHEN u.is_admin THEN 1
    WHEN t.kind = 64 THEN EXISTS (SELECT 1 FROM repo_permissions rp WHERE rp.repo_id = r.id AND rp.user_id = u.id AND rp.permission = 3)
    WHEN t.is_confidential THEN EXISTS (SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = t.id AND tc.user_id = u.id)
    WHEN r.connection_id IS NULL AND r.public_kinds & iif(t.kind < 8, t.kind, iif(t.kind = 8, 1, 2)) THEN 1
    ELSE EXISTS (
        SELECT 1 FROM people p
        WHERE p.user_id = u.id AND p.connection_id IS r.connection_id AND CASE
            WHEN r.public_kinds & iif(t.kind < 8, t.kind, iif(t.kind = 8, 1, 2)) THEN 1
            WHEN EXISTS (SELECT 1 FROM connections c WHERE c.id = r.connection_id AND c.token IS NULL)
                THEN EXISTS (SELECT 1 FROM participants pa WHERE pa.thread_id = t.id AND pa.person_id = p.id AND pa.reasons & 39)
            ELSE EXISTS (SELECT 1 FROM repo_grants g WHERE g.repo_id = r.id AND g.person_id = p.id AND g.kinds & iif(t.kind < 8, t.kind, iif(t.kind = 8, 1, 2)))
                OR EXISTS (SELECT 1 FROM org_admins oa WHERE oa.org_id = r.org_id AND oa.person_id = p.id)
        END
    )
END, 1, EXISTS (
    SELECT 1 FROM token_threads tt CROSS JOIN forge_tokens k ON k.id = tt.token_id
    WHERE tt.thread_id = t.id AND tt.user_id = u.id AND (r.is_personal OR NOT k.is_refused AND tt.doubted_at IS NULL)
));
