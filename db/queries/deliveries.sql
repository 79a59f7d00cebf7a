-- name: WaitingDeliveries :many
-- WaitingDeliveries reads the rows of some threads, given as a JSON array.
SELECT sqlc.embed(d), CAST(coalesce(n.team, d.team) AS TEXT) AS current_team,
    CAST(coalesce(n.is_read, 1) AS BOOLEAN) AS is_read,
    CAST(EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = d.thread_id AND tr.user_id = d.user_id) AS BOOLEAN) AS can_read,
    CAST(EXISTS (SELECT 1 FROM unsubscribes un WHERE un.thread_id = d.thread_id AND un.user_id = d.user_id) AS BOOLEAN) AS is_unsubscribed,
    CAST(EXISTS (SELECT 1 FROM threads t JOIN gone_repos g ON g.repo_id = t.repo_id WHERE t.id = d.thread_id) AS BOOLEAN) AS is_repo_gone
FROM deliveries d INDEXED BY deliveries_thread
LEFT JOIN notifications n ON n.thread_id = d.thread_id AND n.user_id = d.user_id AND n.event_id = d.event_id
WHERE d.thread_id IN (SELECT value FROM json_each(CAST(@threads AS TEXT))) AND d.user_id IS @user_id AND d.channel = @channel AND d.destination_id IS @destination_id
  AND d.due_at IS NOT NULL;

-- name: ThreadsOfChannel :many
-- ThreadsOfChannel gives the thread of each row that is due by a time, the longest due first.
-- The plus takes away the cast's affinity, with which SQLite would not use the index's expression.
SELECT thread_id FROM deliveries INDEXED BY deliveries_user
WHERE user_id IS @user_id AND iif(due_at IS NULL, '', channel) = +CAST(@channel AS TEXT) AND due_at <= @due_by ORDER BY due_at, id LIMIT @size;

-- name: MayReadInternalNotes :one
SELECT CAST(EXISTS (SELECT 1 FROM thread_confidants WHERE thread_id = ? AND user_id = ?) AS BOOLEAN);

-- name: RequestStateOf :one
-- RequestStateOf is where the person's review stands: open if any request to them or their teams is.
SELECT rr.state FROM review_requests rr
WHERE rr.thread_id = @thread_id AND EXISTS (
    SELECT 1 FROM people p WHERE p.user_id = @user_id AND (
        p.id = rr.person_id OR EXISTS (SELECT 1 FROM team_members m WHERE m.team_id = rr.team_id AND m.person_id = p.id)
    )
)
ORDER BY rr.state = 'open' DESC, rr.changed_at DESC LIMIT 1;

-- name: IsToldAgain :one
-- IsToldAgain looks for a later delivery of the same kind of event.
SELECT CAST(EXISTS (
    SELECT 1 FROM deliveries d INDEXED BY deliveries_thread CROSS JOIN events e
    WHERE d.thread_id = @thread_id AND d.user_id = @user_id AND d.channel = @channel AND d.destination_id IS @destination_id AND d.id > @id
      AND NOT d.is_reminder AND d.status <> 'skipped' AND e.id = d.event_id AND e.kind = @kind
) AS BOOLEAN);

-- name: BurstStart :one
-- BurstStart keeps the failures of each commit apart.
SELECT d.created_at FROM deliveries d INDEXED BY deliveries_thread CROSS JOIN events e
WHERE d.thread_id = @thread_id AND d.user_id = @user_id AND d.channel = @channel AND d.destination_id IS @destination_id AND d.is_burst_start
  AND e.id = d.event_id AND e.kind = @kind AND coalesce(json_extract(e.details, '$.sha'), '') = CAST(@sha AS TEXT)
ORDER BY d.id DESC LIMIT 1;

-- name: SetDeliveryDecision :exec
-- SetDeliveryDecision also takes the delivery out of its message, and stops the clock of its retries.
UPDATE deliveries SET status = ?, cause = ?, detail = ?, due_at = ?, finished_at = ?, message_id = '', failed_at = NULL, queued_at = NULL WHERE id = ?;

-- name: ReviseDelivery :exec
-- ReviseDelivery is SetDeliveryDecision, unless the row has changed since it was read.
UPDATE deliveries SET status = @status, cause = @cause, detail = @detail, due_at = @due_at, finished_at = @finished_at, message_id = '', failed_at = NULL, queued_at = NULL
WHERE id = @id AND due_at = @was_due_at AND cause = @was_cause AND detail = @was_detail;

-- name: SetDeliveryMessage :exec
UPDATE deliveries SET message_id = @message_id, address = @address, due_at = min(due_at, @due_at), queued_at = coalesce(queued_at, min(due_at, @due_at)),
    is_burst_start = is_burst_start OR CAST(@starts_burst AS BOOLEAN)
WHERE id = @id;

-- name: SetDeliveryAttempt :exec
UPDATE deliveries SET status = ?, cause = ?, detail = ?, due_at = ?, finished_at = ?, attempts = ?, failed_at = ?, failing_ms = ? WHERE id = ?;

-- name: DueDeliveryLanes :many
-- DueDeliveryLanes gives no user for the deliveries of deleted accounts, which share one lane.
SELECT DISTINCT user_id FROM deliveries INDEXED BY deliveries_due WHERE channel = ? AND due_at <= ? LIMIT ?;

-- name: NextDeliveryDue :one
SELECT due_at FROM deliveries WHERE channel = ? AND due_at > ? ORDER BY due_at LIMIT 1;

-- name: ChannelDue :one
SELECT due_at FROM deliveries INDEXED BY deliveries_user WHERE user_id IS @user_id AND iif(due_at IS NULL, '', channel) = +CAST(@channel AS TEXT) ORDER BY due_at LIMIT 1;

-- name: DeliveryLog :many
-- DeliveryLog merges the finished rows, which the index has in order, with the few that wait.
SELECT d.* FROM deliveries d
JOIN thread_readers tr ON tr.thread_id = d.thread_id AND tr.user_id = d.user_id
WHERE d.user_id = @user_id AND iif(d.due_at IS NULL, '', d.channel) = '' AND d.due_at IS NULL AND d.id < @before
UNION ALL
SELECT d.* FROM deliveries d
JOIN thread_readers tr ON tr.thread_id = d.thread_id AND tr.user_id = d.user_id
WHERE d.user_id = @user_id AND iif(d.due_at IS NULL, '', d.channel) > '' AND d.id < @before
ORDER BY 1 DESC LIMIT @size;

-- name: ThreadDeliveryLog :many
SELECT d.* FROM deliveries d
JOIN thread_readers tr ON tr.thread_id = d.thread_id AND tr.user_id = d.user_id
WHERE d.thread_id = @thread_id AND d.user_id = @user_id AND d.id < @before
ORDER BY d.id DESC LIMIT @size;

-- name: PruneDeliveries :execrows
DELETE FROM deliveries WHERE id IN (SELECT old.id FROM deliveries old WHERE old.finished_at < ? LIMIT ?);

-- name: DeliveryRetries :one
SELECT failed_at, failing_ms FROM deliveries WHERE id = ?;

-- name: LatestAttemptedDelivery :one
SELECT status, detail FROM deliveries INDEXED BY deliveries_user
WHERE user_id = ? AND iif(due_at IS NULL, '', channel) = '' AND due_at IS NULL AND channel = ? AND status <> 'skipped' ORDER BY id DESC LIMIT 1;

-- name: HoldDeliveriesOf :exec
UPDATE deliveries SET status = 'held', cause = @cause, detail = @detail, due_at = @due_at
WHERE thread_id = @thread_id AND user_id = @user_id AND event_id = @event_id AND status = 'pending' AND due_at < @due_at;

-- name: AddRetime :exec
REPLACE INTO retimes (user_id, channel, destination_id) VALUES (?, ?, ?);

-- name: RetimeOfLane :one
SELECT id FROM retimes WHERE user_id = @user_id AND channel = @channel AND destination_id IS @destination_id;

-- name: LanesToRetime :many
SELECT CAST(coalesce(destination_id, user_id) AS INTEGER) FROM retimes WHERE channel = ? LIMIT ?;

-- name: DeleteRetime :exec
DELETE FROM retimes WHERE id = ?;

-- name: SkipEventlessDeliveries :exec
UPDATE deliveries SET status = 'skipped', cause = @cause, detail = @detail, due_at = NULL, finished_at = @finished_at
WHERE deliveries.thread_id = @thread_id AND deliveries.due_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM events e WHERE e.id = deliveries.event_id);
