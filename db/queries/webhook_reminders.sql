-- name: DueWebhookReminders :many
SELECT id FROM webhooks WHERE reminder_due_at <= ? AND NOT is_deleted;

-- name: NextWebhookReminder :one
SELECT reminder_due_at FROM webhooks WHERE reminder_due_at > ? AND NOT is_deleted ORDER BY reminder_due_at LIMIT 1;

-- name: PullsAwaitingReview :many
-- PullsAwaitingReview leaves out what no webhook may send.
SELECT sqlc.embed(t), sqlc.embed(r)
FROM repos r JOIN threads t ON t.repo_id = r.id
WHERE (r.org_id = @org_id OR r.id = @repo_id) AND NOT EXISTS (SELECT 1 FROM gone_repos g WHERE g.repo_id = r.id)
  AND t.state = 'open' AND t.kind = 2 AND t.is_draft = 0 AND NOT t.is_confidential AND NOT t.is_personal
  AND EXISTS (SELECT 1 FROM review_requests rr WHERE rr.thread_id = t.id AND rr.state = 'open' AND rr.changed_at <= @asked_by);

-- name: AwayTeamMembers :many
SELECT p.login, s.away_ends_at
FROM team_members m JOIN people p ON p.id = m.person_id JOIN notification_settings s ON s.user_id = p.user_id
WHERE m.team_id = @team_id AND m.person_id IS NOT @author_id AND s.away_ends_at > @now ORDER BY p.login;

-- name: DropWebhookReminders :execrows
UPDATE webhook_deliveries SET status = 'failed', is_outdated = 1, due_at = NULL, finished_at = @now
WHERE webhook_id = @webhook_id AND status = 'pending' AND event = 'reminder' AND created_at <= @created_at;
