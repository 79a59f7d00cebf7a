-- name: InsertNotice :one
-- InsertNotice gives no row if the user has a notice on the topic.
INSERT INTO notices (user_id, topic, message, path, webhook_id, connection_id, about_user_id, token_id, destination_id, created_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id;

-- name: DeleteNotices :exec
DELETE FROM notices WHERE topic = ?;

-- name: StandingNotices :many
SELECT id, topic, message, path, created_at FROM readable_notices WHERE user_id = ? AND dismissed_at IS NULL ORDER BY id DESC;

-- name: IsNoticeReadable :one
SELECT CAST(EXISTS (SELECT 1 FROM readable_notices WHERE id = ?) AS BOOLEAN);

-- name: DismissNotice :execrows
UPDATE notices SET dismissed_at = ? WHERE id = ? AND user_id = ?;

-- name: WebhookOwnAdmins :many
-- WebhookOwnAdmins administer a webhook's repository or organization themselves, and not just as Belfry's administrators.
SELECT DISTINCT p.user_id FROM people p
WHERE p.id IN (
    SELECT oa.person_id FROM webhooks w LEFT JOIN repos r ON r.id = w.repo_id JOIN org_admins oa ON oa.org_id = coalesce(w.org_id, r.org_id)
    WHERE w.id = @id
    UNION SELECT g.person_id FROM repo_grants g WHERE g.repo_id = (SELECT w.repo_id FROM webhooks w WHERE w.id = @id) AND g.permission = 3
) AND EXISTS (SELECT 1 FROM webhook_administrators wa WHERE wa.webhook_id = @id AND wa.user_id = p.user_id);
