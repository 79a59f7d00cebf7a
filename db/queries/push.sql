-- name: PushSubscriptions :many
SELECT * FROM push_subscriptions WHERE user_id = ? ORDER BY id DESC;

-- name: PushSubscription :one
SELECT * FROM push_subscriptions WHERE id = ? AND user_id = ?;

-- name: SetPushSubscription :one
INSERT INTO push_subscriptions (user_id, endpoint, p256dh, auth, label, created_at) VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT (endpoint) DO UPDATE
SET user_id = excluded.user_id, p256dh = excluded.p256dh, auth = excluded.auth, label = excluded.label, created_at = excluded.created_at
RETURNING *;

-- name: CountPushSubscriptions :one
SELECT count(*) FROM push_subscriptions WHERE user_id = ?;

-- name: DeletePushSubscription :execrows
DELETE FROM push_subscriptions WHERE id = ? AND user_id = ?;

-- name: PushReceipts :many
SELECT s.id FROM push_subscriptions s JOIN push_receipts r ON r.subscription_id = s.id WHERE s.user_id = ? AND r.message_id = ?;

-- name: SetPushReceipt :exec
INSERT OR REPLACE INTO push_receipts (subscription_id, message_id, touched_at)
SELECT s.id, @message_id, @touched_at FROM push_subscriptions s WHERE s.id = @subscription_id;

-- name: PrunePushReceipts :execrows
DELETE FROM push_receipts WHERE push_receipts.touched_at IN (
    SELECT old.touched_at FROM push_receipts old WHERE old.touched_at < @before ORDER BY old.touched_at LIMIT @size
);
