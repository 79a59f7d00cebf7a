-- name: HasFutureDates :one
SELECT CAST(EXISTS (SELECT 1 FROM future_dates WHERE connection_id = ? AND forge_id = ?) AS BOOLEAN);

-- name: FirstFutureDateBetween :one
SELECT * FROM future_dates WHERE connection_id = @connection_id AND forge_id = @forge_id AND claimed_at >= @from_at AND claimed_at <= @to_at
ORDER BY claimed_at LIMIT 1;

-- name: LastFutureDateBetween :one
SELECT * FROM future_dates WHERE connection_id = @connection_id AND forge_id = @forge_id AND claimed_at >= @from_at AND claimed_at <= @to_at
ORDER BY claimed_at DESC LIMIT 1;

-- name: SaveFutureDate :exec
REPLACE INTO future_dates (connection_id, forge_id, claimed_at, corrected_at, expires_at) VALUES (?, ?, ?, ?, ?);

-- name: PruneFutureDates :exec
DELETE FROM future_dates WHERE expires_at <= @now;
